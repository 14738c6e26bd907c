package session

import (
	"cmp"
	"slices"

	"github.com/acpbot/acpbot/acpclient"
	"github.com/acpbot/acpbot/internal/event"
	"github.com/acpbot/acpbot/internal/policy"
	"github.com/acpbot/acpbot/internal/store"
)

// reported takes note of the harness's settings. One that asks less stands only if an admin is behind it.
func (a *actor) reported(s acpclient.Settings) {
	a.changed, a.news.Changed = true, true
	if a.link.session == nil {
		a.row.Settings = s
		return
	}
	trusted := a.turn != nil && a.turn.trusted
	if mode := (acpclient.Override{Option: modeKey, Value: s.Mode}); s.Mode != a.row.Settings.Mode && !a.wanted(mode) {
		if !trusted && !a.harmless(acpclient.Option{ID: modeKey}, s.Mode) {
			a.undoLoosening(s.Mode)
			return
		}
		a.row.Options.Mode = s.Mode
	}
	for _, now := range s.Options {
		before, known := a.row.Settings.Option(now.ID)
		turnedOn := known && policy.StopsAsking(now) && !policy.StopsAsking(before)
		// An option may go with a looser mode, which has been let through by now.
		if turnedOn && !trusted && !a.wanted(acpclient.Override{Option: now.ID, Value: now.Value}) && a.harmless(acpclient.Option{ID: modeKey}, s.Mode) {
			a.row.Options.Overrides = with(a.row.Options.Overrides, acpclient.Override{Option: now.ID, Value: before.Value})
			a.undoLoosening(now.ID + "=" + now.Value)
			return
		}
	}
	a.row.Settings = s
}

// wanted reports whether a person has asked for a setting, even if a later change follows.
func (a *actor) wanted(o acpclient.Override) bool {
	return o.Option == modeKey && o.Value == cmp.Or(a.row.Options.Mode, a.row.BaseMode) ||
		slices.Contains(a.row.Options.Overrides, o) ||
		slices.ContainsFunc(a.link.changes, func(c change) bool { return c.Override == o })
}

// undoLoosening lets go of the harness. Opening the session anew restores its settings.
func (a *actor) undoLoosening(setting string) {
	a.unlink()
	a.batch.Audit(a.audience.From.Person, store.AuditLoosening, a.row.ID, setting)
	if a.turn != nil && a.turn.sent {
		a.endTurn(event.TurnEnded{Stop: event.StopLoosened})
	}
}

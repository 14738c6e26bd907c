package session

import (
	"slices"
	"time"

	"github.com/acpbot/acpbot/acpclient"
	"github.com/acpbot/acpbot/internal/config"
	"github.com/acpbot/acpbot/internal/event"
	"github.com/acpbot/acpbot/internal/host"
	"github.com/acpbot/acpbot/internal/locale"
	"github.com/acpbot/acpbot/internal/policy"
	"github.com/acpbot/acpbot/internal/store"
)

// A change is an option that is stored, but that the open harness has yet to take. No prompt overtakes it.
type change struct {
	acpclient.Override
	// tell is who hears how it went. Nobody hears of success if it is quiet.
	tell  event.Origin
	quiet bool
	undo  func()
}

// SetPermissions changes which of a session's requests ask. Only an admin may loosen that.
func (m *Manager) SetPermissions(b *store.Batch, id event.SessionID, by event.Origin, mode config.PermissionMode) error {
	return m.setOwn(b, id, by, "permissions="+string(mode), func(a *actor) error {
		if !by.Admin && policy.Looser(mode, a.policy().Mode) {
			return locale.LooseningNeedsAdmin
		}
		a.row.Options.Permissions = mode
		return nil
	})
}

// SetTimeout limits how long each of a session's turns may work. Zero lifts the limit.
func (m *Manager) SetTimeout(b *store.Batch, id event.SessionID, by event.Origin, limit time.Duration) error {
	return m.setOwn(b, id, by, "timeout="+limit.String(), func(a *actor) error {
		a.row.Options.Timeout = limit
		return nil
	})
}

// SetProgress changes how much of a session's work is shown.
func (m *Manager) SetProgress(b *store.Batch, id event.SessionID, by event.Origin, level config.Progress) error {
	return m.setOwn(b, id, by, "progress="+string(level), func(a *actor) error {
		a.row.Options.Progress = level
		return nil
	})
}

// setOwn makes and logs a change to one of acpbot's own options.
func (m *Manager) setOwn(b *store.Batch, id event.SessionID, by event.Origin, what string, edit func(*actor) error) error {
	return m.do(b, id, func(a *actor) error {
		if err := edit(a); err != nil {
			return err
		}
		a.changed = true
		a.restrainChildren()
		a.batch.Audit(by.From.Person, store.AuditOption, id, what)
		return nil
	})
}

// SetOption sets one of the harness's options, by ID or category. An event tells how it went.
func (m *Manager) SetOption(b *store.Batch, id event.SessionID, by event.Origin, key, value string) error {
	return m.do(b, id, func(a *actor) error {
		if a.row.Starting {
			return locale.StillStarting
		}
		return a.setOption(by, key, value, false)
	})
}

func (a *actor) setOption(by event.Origin, key, typed string, quiet bool) error {
	option, err := FindOption(a.row.Settings, key)
	if err != nil {
		return err
	}
	value, err := pickChoice(option.Choices, typed)
	if err != nil {
		return err
	}
	if !by.Admin && !a.harmless(option, value) {
		return locale.LooseningNeedsAdmin
	}
	before := a.row.Options
	c := change{Override: acpclient.Override{Option: option.ID, Value: value}, tell: by, quiet: quiet}
	if option.ID == modeKey {
		a.row.Options.Mode = value
		c.undo = func() {
			if a.row.Options.Mode == value {
				a.row.Options.Mode = before.Mode
			}
		}
	} else {
		if !slices.ContainsFunc(before.Originals, func(o acpclient.Override) bool { return o.Option == option.ID }) {
			a.row.Options.Originals = with(before.Originals, acpclient.Override{Option: option.ID, Value: option.Value})
		}
		a.row.Options.Overrides = with(before.Overrides, c.Override)
		c.undo = func() { a.row.Options.Overrides = reverted(a.row.Options.Overrides, c.Override, before.Overrides) }
	}
	a.batch.Audit(by.From.Person, store.AuditOption, a.row.ID, option.ID+"="+value)
	a.request(c)
	return nil
}

// with returns a copy of list in which o is the only entry for its option, and the last.
func with(list []acpclient.Override, o acpclient.Override) []acpclient.Override {
	return append(slices.DeleteFunc(slices.Clone(list), func(old acpclient.Override) bool { return old.Option == o.Option }), o)
}

// reverted returns a copy of list in which o has given way to what its option had before. Later changes stay.
func reverted(list []acpclient.Override, o acpclient.Override, before []acpclient.Override) []acpclient.Override {
	i := slices.Index(list, o)
	if i < 0 {
		return list
	}
	old := slices.DeleteFunc(slices.Clone(before), func(b acpclient.Override) bool { return b.Option != o.Option })
	return slices.Concat(list[:i], old, list[i+1:])
}

// harmless reports whether anyone may give an option that value.
func (a *actor) harmless(option acpclient.Option, value string) bool {
	agent, _ := host.FindAgent(a.host, a.row.Agent)
	if option.ID == modeKey {
		base := a.row.BaseMode
		if slices.Contains(agent.Harness.SafeModes, a.row.Settings.Mode) {
			base = a.row.Settings.Mode // a looser mode at the start is no reason to leave a safe one
		}
		return policy.MayUseMode(agent.Harness, base, value)
	}
	return policy.MaySetOption(agent.Harness, option)
}

// ResetOptions drops a session's overrides. It reports whether stricter permissions were kept for want of an admin.
func (m *Manager) ResetOptions(b *store.Batch, id event.SessionID, by event.Origin) (kept bool, err error) {
	err = m.setOwn(b, id, by, "reset", func(a *actor) error {
		old := a.row.Options
		a.row.Options = store.Options{}
		if kept = !by.Admin && old.Permissions != "" && policy.Looser(a.policy().Mode, old.Permissions); kept {
			a.row.Options.Permissions = old.Permissions
		}
		for _, original := range old.Originals {
			option, err := FindOption(a.row.Settings, original.Option)
			if i := slices.IndexFunc(old.Overrides, func(o acpclient.Override) bool { return o.Option == original.Option }); i >= 0 && err == nil && !by.Admin && !a.harmless(option, original.Value) {
				kept = true
				a.row.Options.Overrides = with(a.row.Options.Overrides, old.Overrides[i])
				a.row.Options.Originals = with(a.row.Options.Originals, original)
				continue
			}
			a.request(change{Override: original, tell: by, quiet: true})
		}
		switch {
		case old.Mode == "" || a.row.BaseMode == "":
		case !by.Admin && !a.harmless(acpclient.Option{ID: modeKey}, a.row.BaseMode):
			kept, a.row.Options.Mode = true, old.Mode
		default:
			a.request(change{Override: acpclient.Override{Option: modeKey, Value: a.row.BaseMode}, tell: by, quiet: true})
		}
		return nil
	})
	return kept, err
}

// request has the harness take a change: now if it is open, and else when it next opens.
func (a *actor) request(c change) {
	a.changed = true
	if a.link == nil {
		a.applied(c, nil)
		return
	}
	a.link.changes = append(a.link.changes, c)
}

// apply passes the oldest change to the harness, in the background.
func (a *actor) apply() {
	l := a.link
	if l.applying {
		return
	}
	l.applying = true
	c := l.changes[0]
	go func() {
		var err error
		if c.Option == modeKey {
			err = l.session.SetMode(l.ctx, c.Value)
		} else {
			err = l.session.SetOption(l.ctx, c.Option, c.Value)
		}
		a.post(func() {
			if a.link == l {
				l.applying, l.changes = false, l.changes[1:]
				a.applied(c, a.failureOf(err))
			}
		})
	}()
}

func (a *actor) applied(c change, failure *acpclient.Failure) {
	a.changed, a.news.Changed = true, true
	switch {
	case failure == nil:
		a.row.Settings = showing(a.row.Settings, c.Override)
	case c.undo != nil:
		c.undo()
	}
	if failure != nil || !c.quiet {
		a.emit(event.Configured{Origin: c.tell, Override: c.Override, Failure: failure})
	}
}

// showing returns settings as they are once the harness has taken o.
func showing(s acpclient.Settings, o acpclient.Override) acpclient.Settings {
	s.Options = slices.Clone(s.Options)
	for i, option := range s.Options {
		if option.ID == o.Option || o.Option == modeKey && option.Category == modeKey {
			s.Options[i].Value = o.Value
		}
	}
	if o.Option == modeKey {
		s.Mode = o.Value
	}
	return s
}

package commands

import (
	"strconv"
	"strings"

	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/internal/checkout"
	"github.com/acpbot/acpbot/internal/event"
	"github.com/acpbot/acpbot/internal/locale"
	"github.com/acpbot/acpbot/internal/present"
	"github.com/acpbot/acpbot/internal/session"
	"github.com/acpbot/acpbot/internal/store"
)

// maxInlinePatch is how much of a diff a page shows in place, in UTF-16 units.
const maxInlinePatch = 200_000

func (c *call) diff() error {
	s, err := c.workedOn(c.word(0))
	if err != nil {
		return err
	}
	lacksTurn := c.atWork(s) && !c.has(flagChange)
	span, name, err := c.spanOf(s)
	if err != nil {
		return err
	}
	difference, err := c.hostOf(s).Compare(c.ctx, span)
	if err != nil {
		return err
	}
	patch, err := c.hostOf(s).Diff(c.ctx, span)
	if err != nil {
		return err
	}
	if c.say(tally(difference)); len(patch.Withheld) > 0 {
		c.say(locale.DiffWithheld.With(present.Paths(patch.Withheld)))
	}
	if lacksTurn {
		c.say(locale.DiffLacksTurn)
	}
	switch block, fits := present.Patch(patch.Text, c.roomForPatch()); {
	case len(patch.Text) == 0:
	case fits:
		c.reply.Block = block
	default:
		c.reply.File = &chat.File{Name: name + ".diff", Data: patch.Text}
	}
	return nil
}

// workedOn is controlled for the commands on a session's files. They outlast the session, and so do their answers a click.
func (c *call) workedOn(word string) (store.Session, error) {
	s, err := c.controlledOrClosed(word)
	if err == nil {
		err = c.Hosts.Admit(s.Host, c.caller.Person)
	}
	if c.reply.Lasting = err == nil; err == nil {
		c.Sessions.AwaitReview(c.ctx, s.ID)
	}
	return s, err
}

// atWork reports whether a session is in a turn, whose answer may show while its changes are not yet recorded.
func (c *call) atWork(s store.Session) bool {
	state := c.Sessions.State(s.ID)
	return state == session.Running || state == session.Asking
}

func (c *call) roomForPatch() int {
	switch c.Origin.Via {
	case "":
		return c.Outbox.Limits(c.Origin.Conversation.Platform).Text
	case event.Terminal, event.Editor:
		return 0 // they get replies as plain text, and a file keeps the exact bytes
	default:
		return maxInlinePatch
	}
}

// spanOf returns what the command asks about, and a name for its file.
func (c *call) spanOf(s store.Session) (_ checkout.Span, name string, err error) {
	if c.has(flagAll) && c.has(flagChange) {
		return checkout.Span{}, "", locale.FlagsClash.With("--"+flagAll.Name, "--"+flagChange.Name)
	}
	change, err := c.change(s, c.Store.LastChange)
	if err != nil || !c.has(flagAll) {
		return change.Span, "change-" + strconv.Itoa(change.Number), err
	}
	first, err := c.Store.FirstChange(s.ID, change.Span.Before.Root)
	return checkout.Span{Before: first.Span.Before, After: change.Span.After}, "session-" + s.ID.Short(), err
}

// change returns the one that --change names, or else the usual one.
func (c *call) change(s store.Session, usual func(event.SessionID) (store.Change, error)) (change store.Change, err error) {
	if typed := c.value(flagChange); typed != "" {
		number, _ := strconv.Atoi(strings.TrimPrefix(fold(typed), "#")) // none has the number zero
		if change, err = c.Store.Change(s.ID, number); err == nil && change.Number == 0 {
			err = locale.NoSuchChange.With(brief(typed))
		}
		return change, err
	}
	atWork := c.atWork(s) // first, since its turn may end at any moment
	if change, err = usual(s.ID); err != nil || change.Number > 0 {
		return change, err
	}
	switch now, err := c.hostOf(s).Snapshot(c.ctx, s.Dir, string(s.ID)); {
	case err != nil:
		return change, locale.NoSnapshot.With(locale.Of(err))
	case now.IsZero():
		return change, locale.NoCheckout.With(s.Dir)
	case atWork:
		return change, locale.NoChangesYet.With(locale.NoChanges)
	default:
		return change, locale.NoChanges
	}
}

func tally(d checkout.Difference) locale.Phrase {
	added, removed := d.Lines()
	return present.Tally(len(d.Files), added, removed)
}

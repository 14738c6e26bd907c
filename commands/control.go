package commands

import (
	"strconv"

	"github.com/acpbot/acpbot/internal/event"
	"github.com/acpbot/acpbot/internal/locale"
	"github.com/acpbot/acpbot/internal/session"
	"github.com/acpbot/acpbot/internal/store"
)

func (c *call) cancel() error {
	s, err := c.target(c.word(0))
	if err != nil {
		return err
	}
	told, err := c.Sessions.Cancel(c.Batch, s.ID, session.Cancellation{By: c.caller.User, All: c.has(flagAll)})
	if err == nil && (c.direct() || told != c.Origin.Conversation) {
		c.say(locale.DidCancel.With(nameOf(s)))
	}
	return err
}

// stop is the Stop button, which must not hit a later turn than its own.
func (c *call) stop() error {
	turn, err := strconv.ParseInt(c.word(1), 10, 64)
	if err != nil || turn <= 0 || c.Sessions.State(event.SessionID(c.word(0))) == session.Suspended {
		return locale.TurnOver
	}
	s, err := c.target(c.word(0))
	if err != nil {
		return err
	}
	_, err = c.Sessions.Cancel(c.Batch, s.ID, session.Cancellation{By: c.caller.User, Turn: event.Seq(turn)})
	return err
}

func (c *call) close() error {
	s, err := c.controlled(c.word(0))
	if err != nil {
		return err
	}
	c.say(locale.DidClose.With(nameOf(s)))
	if err := c.Sessions.Close(c.Batch, s.ID, c.caller.User); err != nil {
		return err
	}
	if s.Worktree { // it may have got its worktree just now
		s, err = c.Store.Session(s.ID)
		c.tidy(s, false)
	}
	return err
}

func (c *call) renew() error {
	s, err := c.controlled(c.word(0))
	if err != nil {
		return err
	}
	return c.refresh(s, s.Dir)
}

func (c *call) refresh(s store.Session, dir string) error {
	c.say(locale.Refreshed.With(nameOf(s), dir))
	return c.Sessions.Refresh(c.Batch, s.ID, c.caller.User, dir)
}

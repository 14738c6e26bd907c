package commands

import (
	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/internal/locale"
	"github.com/acpbot/acpbot/internal/store"
)

func (c *call) bind() error {
	if c.Origin.Conversation.IsZero() {
		return locale.NeedsConversation
	}
	if c.word(0) == "" && !c.has(flagSession) {
		sessions, err := c.recentSessions(maxPicks)
		var picks []store.Invocation
		for _, s := range sessions {
			picks = append(picks, store.Invocation{Label: nameOf(s) + " · " + s.Agent, Command: "bind", Words: []string{string(s.ID)}})
		}
		if err == nil && picks == nil {
			return locale.NoSessions
		}
		c.say(locale.PickSession)
		c.picker(picks)
		return err
	}
	s, err := c.controlled(c.word(0))
	if err != nil {
		return err
	}
	where := c.Origin.Conversation
	old := c.Sessions.Bound(where)
	if c.awaitsStanding(where) {
		return locale.StandingStays
	}
	if old != "" && old != s.ID {
		if _, err := c.detachable(); err != nil {
			return err
		}
	}
	c.Batch.ListenFrom(chat.Place{Conversation: where, Direct: c.Origin.Direct}, c.At)
	c.say(locale.ReachBound.With(nameOf(s)))
	return c.Sessions.Bind(c.Batch, s.ID, where, old, c.caller.Person)
}

func (c *call) unbind() error {
	if c.Origin.Conversation.IsZero() {
		return locale.NeedsConversation
	}
	s, err := c.detachable()
	if err != nil {
		return err
	}
	c.Sessions.Unbind(c.Batch, s.ID, c.Origin.Conversation)
	c.Batch.Audit(c.caller.Person, store.AuditUnbind, s.ID, c.Origin.Conversation.String())
	c.say(locale.DidUnbind.With(nameOf(s), "/acp bind "+s.ID.Short()))
	return nil
}

// detachable returns the session that is bound to this very conversation, if the caller may take it away.
func (c *call) detachable() (store.Session, error) {
	if c.Sessions.Bound(c.Origin.Conversation) == "" {
		return store.Session{}, locale.NothingBound
	}
	s, err := c.controlled("")
	if err == nil && s.Standing != "" && s.Bind == c.Origin.Conversation {
		err = locale.StandingStays
	}
	return s, err
}

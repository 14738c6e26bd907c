package commands

import (
	"github.com/acpbot/acpbot/internal/locale"
	"github.com/acpbot/acpbot/internal/policy"
)

// turnAway gives a stranger their ID once in private, and nothing in a group.
func (c *call) turnAway() error {
	if c.Clicked != nil {
		return locale.NotPermitted
	}
	if !c.Origin.Direct {
		return nil
	}
	first, err := c.Store.FirstContact(c.caller.Person)
	if err == nil && first {
		c.say(locale.Stranger.With(c.caller.ID))
	}
	return nil
}

// discreetly returns err, unless it would be a word to a stranger in a group.
func (c *call) discreetly(err error) error {
	if c.caller.Role == policy.Stranger && !c.Origin.Direct {
		return nil
	}
	return err
}

func (c *call) pair() error {
	if c.text == "" {
		return c.discreetly(locale.PairNeedsCode)
	}
	if err := c.Roster.Pair(c.Batch, c.caller.Person, fold(c.text)); err != nil {
		return c.discreetly(err)
	}
	c.say(locale.Paired)
	return nil
}

func (c *call) whoami() error {
	c.say(locale.Whoami.With(c.caller.ID, roleName(c.caller.Role)))
	if where := c.Origin.Conversation; !where.IsZero() {
		c.say(locale.WhereAmI.With(where))
	}
	return nil
}

func roleName(role policy.Role) locale.Phrase {
	if role == policy.Admin {
		return locale.RoleAdmin
	}
	return locale.RoleUser
}

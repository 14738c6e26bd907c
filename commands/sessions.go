package commands

import (
	"github.com/acpbot/acpbot/internal/locale"
	"github.com/acpbot/acpbot/internal/policy"
	"github.com/acpbot/acpbot/internal/store"
)

// maxListed is how many sessions a list shows.
const maxListed = 25

func (c *call) sessions() error {
	list, err := c.recentSessions(maxListed + 1)
	if len(list) == 0 {
		c.say(locale.NoSessions)
	}
	here := c.boundHere()
	for _, s := range atMost(list, maxListed) {
		line := locale.SessionLine.With(nameOf(s), s.Agent, states[c.Sessions.State(s.ID)], s.Dir, ownerOf(s))
		if s.ID == here {
			line = locale.SessionHere.With(line)
		}
		c.say(line)
		c.concerns(s.ID)
	}
	if len(list) > maxListed {
		c.say(locale.MoreSessions.With(maxListed))
	}
	return err
}

// recentSessions returns up to limit of the sessions that the caller controls.
func (c *call) recentSessions(limit int) ([]store.Session, error) {
	if c.caller.Role == policy.Admin {
		return c.Store.RecentSessions(limit)
	}
	return c.Store.RecentSessionsOf(c.caller.Person, limit)
}

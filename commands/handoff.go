package commands

import (
	"fmt"
	"strings"

	"github.com/acpbot/acpbot/internal/event"
	"github.com/acpbot/acpbot/internal/locale"
	"github.com/acpbot/acpbot/internal/present"
	"github.com/acpbot/acpbot/internal/store"
)

// maxHandoff is how much of a transcript's end the next agent gets, in bytes: some 40,000 tokens.
const maxHandoff = 160 << 10

func (c *call) handoff() error {
	s, err := c.controlled(c.word(1))
	if err != nil {
		return err
	}
	agent, err := c.agent(s.Host, c.word(0))
	switch {
	case err != nil:
		return err
	case s.Standing != "":
		return locale.StandingStays
	case agent.Name == s.Agent:
		return locale.SameAgent.With(agent.Name)
	case !agent.Installed:
		return notInstalled(c.hostOf(s), agent)
	}
	// A turn that ended while the transcript is read would be missing from it.
	if status, err := c.Sessions.Status(s.ID); err != nil {
		return err
	} else if status.Turn != 0 {
		return locale.SessionBusy
	}
	c.Sessions.AwaitReview(c.ctx, s.ID)
	briefing, whole, err := c.briefing(s)
	if err != nil {
		return err
	}
	if c.say(locale.HandedTo.With(agent.Name), agent.Unasked(agent.Mode)); !whole {
		c.say(locale.HandoffCut.With(maxHandoff >> 10))
	}
	return c.Sessions.HandOff(c.Batch, s.ID, c.caller.User, agent.Name, briefing)
}

// briefing returns what has been said since a session's context was last emptied, for another agent to read.
func (c *call) briefing(s store.Session) (text string, whole bool, err error) {
	transcript := present.NewTranscript(s.Key(), locale.English)
	err = c.Store.EachEvent(s.ID, 1, func(r event.Record) {
		if _, emptied := r.Event.(event.Refreshed); emptied {
			transcript = present.NewTranscript(s.Key(), locale.English)
		} else {
			transcript.Add(r)
		}
	})
	all := transcript.Finish()
	tail := strings.ToValidUTF8(string(all[max(0, len(all)-maxHandoff):]), "")
	const frame = "You take over this conversation from the agent %s, in the same directory. People may have changed or undone its edits since. " +
		"The user's next message follows its transcript.\n\n<transcript>\n%s</transcript>\n\n"
	return fmt.Sprintf(frame, s.Agent, strings.ReplaceAll(tail, "</transcript>", `<\/transcript>`)), len(all) <= maxHandoff, err
}

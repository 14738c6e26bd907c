package commands

import (
	"cmp"
	"errors"
	"strings"
	"sync"

	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/internal/event"
	"github.com/acpbot/acpbot/internal/locale"
	"github.com/acpbot/acpbot/internal/present"
	"github.com/acpbot/acpbot/internal/schedule"
	"github.com/acpbot/acpbot/internal/store"
)

const runLayout = "Mon 2006-01-02 15:04 MST"

var (
	flagZone  = Flag{Name: "tz", Value: "ZONE"}
	flagDelay = Flag{Name: "in", Value: "DELAY"}
)

// scheduler is what schedules keep in memory.
type scheduler struct {
	clock schedule.Clock
	// creating keeps a model's parallel calls from passing the limit together.
	creating sync.Mutex
}

func (c *call) schedule() error {
	switch action, err := keyword(cmp.Or(c.word(0), "list"), "add", "list", "remove"); {
	case err != nil:
		return err
	case action == "add":
		return c.addSchedule()
	case c.has(flagZone) || c.has(flagDelay):
		return locale.FlagsClash.With(action, "--tz, --in")
	case action == "remove":
		return c.removeSchedule()
	case c.text != "":
		return locale.ExtraArgument.With(brief(c.text))
	}
	return c.showSchedules()
}

// home returns the conversation that a session is bound to, which is the caller's if it can be, or zero.
func (c *call) home(id event.SessionID) chat.Conversation {
	if c.Bound(c.Origin.Conversation) == id {
		return c.Origin.Conversation
	}
	if bound := c.Sessions.Bindings(id); len(bound) > 0 {
		return bound[0]
	}
	return chat.Conversation{}
}

func (c *call) unscheduleButton(s store.Schedule) chat.Button {
	return chat.Button{Label: locale.ButtonUnschedule.With(s.ID).Plain(c.Origin.Language), Action: chat.Action("schedule remove " + s.ID)}
}

func (c *call) removeSchedule() error {
	if c.text == "" {
		return locale.WithUsage.With(locale.MissingArgument, "/acp schedule remove ID")
	}
	s, err := c.Store.Schedule(scheduleID(c.text))
	switch {
	case errors.Is(err, store.ErrNotFound):
		return locale.UnknownSchedule.With(brief(c.text))
	case err != nil:
		return err
	case !c.caller.Controls(s.Owner()):
		return locale.NotYourSchedule.With(s.ID, present.Name(s.Origin.From))
	}
	c.Batch.DropSchedule(s.ID)
	if !c.direct() && !c.Origin.Direct && s.Origin.Conversation != c.Origin.Conversation {
		s.Prompt = "…" // it was not written for this group
	}
	c.say(locale.ScheduleRemoved.With(s.ID, brief(s.Prompt)))
	c.reply.Lasting = true
	return nil
}

// scheduleID reads an ID amid the marks that get copied with it.
func scheduleID(typed string) store.ScheduleID {
	return store.ScheduleID(strings.Trim(fold(typed), "`\"'. "))
}

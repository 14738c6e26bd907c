package commands

import (
	"slices"

	"github.com/acpbot/acpbot/internal/locale"
	"github.com/acpbot/acpbot/internal/policy"
	"github.com/acpbot/acpbot/internal/present"
	"github.com/acpbot/acpbot/internal/schedule"
	"github.com/acpbot/acpbot/internal/store"
)

func (c *call) showSchedules() error {
	all, err := c.visibleSchedules()
	if err != nil {
		return err
	}
	// The caller's own come first, so that others' cannot crowd them out.
	var own, others []store.Schedule
	for _, s := range all {
		if s.Owner() == c.caller.Person {
			own = append(own, s)
		} else {
			others = append(others, s)
		}
	}
	all = slices.Concat(own, others)
	shown := atMost(all, maxPicks)
	for _, s := range shown {
		c.reply.Buttons = append(c.reply.Buttons, c.unscheduleButton(s))
	}
	if c.direct() {
		shown = all
	}
	c.say(scheduleLines(shown, maxEcho)...)
	if more := len(all) - len(shown); more > 0 {
		c.say(locale.MoreSchedules.With(more))
	}
	return nil
}

// visibleSchedules returns those of the session named, or else of this conversation and, in private, all the caller's.
func (c *call) visibleSchedules() ([]store.Schedule, error) {
	switch here := c.Origin.Conversation; {
	case c.has(flagSession) || c.Session != "":
		target, err := c.controlled("")
		if err != nil {
			return nil, err
		}
		named, err := c.Store.SchedulesFor(target.ID)
		if home := c.home(target.ID); err == nil && !home.IsZero() {
			there, err := c.Store.SchedulesIn(home)
			return append(named, slices.DeleteFunc(there, func(s store.Schedule) bool { return s.Session != "" })...), err
		}
		return named, err
	case here.IsZero() && c.caller.Role == policy.Admin:
		return c.Store.Schedules()
	case here.IsZero():
		return c.Store.SchedulesBy(c.caller.Person)
	}
	found, err := c.Store.SchedulesIn(c.Origin.Conversation)
	if err != nil || !c.Origin.Direct {
		return found, err
	}
	own, err := c.Store.SchedulesBy(c.caller.Person)
	return append(found, slices.DeleteFunc(own, func(s store.Schedule) bool { return s.Origin.Conversation == c.Origin.Conversation })...), err
}

// scheduleLines describes schedules, with as much of each prompt as there is room for.
func scheduleLines(all []store.Schedule, room int) (lines []locale.Phrase) {
	if len(all) == 0 {
		return []locale.Phrase{locale.NoSchedules}
	}
	for _, s := range all {
		when, due := locale.ScheduleOnce, s.Due
		if s.Cron != "" {
			when = locale.ScheduleRepeats.With(s.Cron, s.Zone)
		}
		if zone, ok := schedule.Zone(s.Zone); ok {
			due = due.In(zone)
		}
		lines = append(lines, locale.ScheduleLine.With(s.ID, when, due.Format(runLayout), present.Name(s.Origin.From), present.Brief(s.Prompt, room)))
	}
	return lines
}

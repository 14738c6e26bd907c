package commands

import (
	"errors"
	"strings"
	"time"

	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/internal/event"
	"github.com/acpbot/acpbot/internal/locale"
	"github.com/acpbot/acpbot/internal/policy"
	"github.com/acpbot/acpbot/internal/present"
	"github.com/acpbot/acpbot/internal/schedule"
	"github.com/acpbot/acpbot/internal/store"
)

const (
	// maxSchedules is how many one person may have: as many as one message has buttons for.
	maxSchedules       = maxPicks
	maxScheduledPrompt = 16 << 10
	// minAgentGap is the least time between the runs of a schedule that a model wrote.
	minAgentGap = 5 * time.Minute
	shownRuns   = 3
)

// A scheduling is a wish for a schedule. It has either cron or delay.
type scheduling struct {
	origin                    event.Origin
	session                   event.SessionID
	cron, delay, zone, prompt string
	byModel                   bool
}

func (c *call) addSchedule() error {
	wish, err := c.scanScheduling()
	if err != nil {
		return err
	}
	wish.origin, wish.byModel = c.Origin, c.Origin.Via == event.MCP
	if c.has(flagSession) || c.Session != "" || c.Origin.Conversation.IsZero() {
		target, err := c.target("")
		if err != nil {
			return err
		}
		if wish.session = target.ID; wish.origin.Conversation.IsZero() {
			wish.origin.Conversation = c.home(target.ID)
		}
	}
	s, lines, err := c.plan(wish)
	if errors.Is(err, locale.ScheduleNeedsTime) || errors.Is(err, locale.ScheduleNeedsPrompt) {
		c.say(locale.Of(err), locale.ScheduleExamples)
		c.reply.Failed = true
		return nil
	}
	if err != nil {
		return err
	}
	c.say(lines...)
	c.reply.Buttons = []chat.Button{c.unscheduleButton(s)}
	return nil
}

// plan checks a wish and adds its schedule to the batch. It returns the lines that confirm it.
func (c *call) plan(wish scheduling) (s store.Schedule, lines []locale.Phrase, err error) {
	zone, ok := schedule.Zone(wish.zone)
	if !ok {
		return s, nil, locale.BadZone.With(brief(wish.zone))
	}
	runs, err := wish.firstRuns(time.Now().In(zone))
	switch {
	case err != nil:
		return s, nil, err
	case isBlank(wish.prompt):
		return s, nil, locale.ScheduleNeedsPrompt
	case len(wish.prompt) > maxScheduledPrompt:
		return s, nil, locale.ScheduleTooLong.With(maxScheduledPrompt >> 10)
	case policy.LoosensHarness(wish.prompt):
		return s, nil, locale.ScheduleLoosens
	}
	switch own, err := c.Store.SchedulesBy(c.caller.Person); {
	case err != nil:
		return s, nil, err
	case len(own) >= maxSchedules:
		return s, nil, locale.TooManySchedules.With(maxSchedules)
	}

	s = store.Schedule{
		ID: store.NewScheduleID(), Session: wish.session, Due: runs[0], Origin: wish.origin.Detached(event.Scheduled),
		Prompt: wish.prompt, Cron: strings.Join(strings.Fields(wish.cron), " "), Zone: zone.String(),
	}
	s.Origin.Task, s.Origin.Root, s.Origin.Ref = "", "", "schedule:"+string(s.ID)
	s.Origin.Unattended = s.Origin.Conversation.IsZero()
	c.Batch.AddSchedule(s)
	c.Batch.After(func() { c.scheduler.clock.Expect(runs[0]) })

	var shown []string
	for _, run := range runs {
		shown = append(shown, run.Format(runLayout))
	}
	when := locale.ScheduleRuns.With(s.Cron, s.Zone, strings.Join(shown, ", "))
	if s.Cron == "" {
		when = locale.ScheduleRunsAt.With(shown[0], s.Zone)
	}
	return s, []locale.Phrase{locale.ScheduleAdded.With(s.ID, brief(s.Prompt)), when}, nil
}

// firstRuns returns the only run of a delay, or the first few of a cron expression, in now's zone.
func (wish scheduling) firstRuns(now time.Time) (runs []time.Time, err error) {
	if isBlank(wish.cron) == isBlank(wish.delay) {
		return nil, locale.ScheduleNeedsTime
	}
	if isBlank(wish.cron) {
		delay, ok := schedule.ParseDelay(fold(wish.delay))
		if !ok {
			return nil, locale.BadDelay.With(brief(wish.delay), present.Duration(schedule.MaxDelay))
		}
		return []time.Time{now.Add(delay)}, nil
	}
	cron, err := schedule.ParseCron(wish.cron, now.Location())
	if err != nil {
		return nil, locale.BadCron.With(brief(wish.cron), present.Brief(err.Error(), 2*maxEcho))
	}
	for run := cron.Next(now); !run.IsZero() && len(runs) < shownRuns; run = cron.Next(run) {
		runs = append(runs, run)
	}
	switch {
	case len(runs) == 0:
		return nil, locale.CronNeverFires.With(brief(wish.cron))
	case wish.byModel && cron.Within(minAgentGap, now):
		return nil, locale.CronTooOften.With(brief(wish.cron), present.Duration(minAgentGap))
	}
	return runs, nil
}

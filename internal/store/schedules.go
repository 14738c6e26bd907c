package store

import (
	"time"

	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/internal/event"
)

// A ScheduleID names a schedule, and is short enough to type.
type ScheduleID string

// NewScheduleID returns an ID that no other schedule has.
func NewScheduleID() ScheduleID { return ScheduleID(event.NewRequestID()) }

// A Schedule is a prompt that runs on a clock.
type Schedule struct {
	ID ScheduleID `json:"-"`
	// Session is empty if the prompt goes wherever a message in its conversation would.
	Session event.SessionID `json:"-"`
	Due     time.Time       `json:"-"`
	// RanIn is the session that took its last run.
	RanIn event.SessionID `json:"-"`
	// Obstacle is why it has not run since, as its conversation has been told.
	Obstacle string `json:"-"`

	// Origin's sender made it, and its conversation, if it has one, hears of its runs.
	Origin event.Origin `json:"origin"`
	Prompt string       `json:"prompt"`
	// Cron is empty if it runs once.
	Cron string `json:"cron,omitempty"`
	Zone string `json:"zone"`
}

// Owner returns who made the schedule.
func (s Schedule) Owner() chat.Person { return s.Origin.From.Person }

// AddSchedule stores a new schedule.
func (b *Batch) AddSchedule(s Schedule) {
	c := s.Origin.Conversation
	s.Origin.Conversation = chat.Conversation{} // it may move, so only the columns hold it
	b.exec(`INSERT INTO schedules VALUES (?, ?, ?, ?, ?, ?, ?, '', '', ?)`,
		s.ID, s.Owner().String(), c.Platform, c.Chat, c.Thread, s.Session, s.Due.UnixMilli(), asJSON(s))
}

// AdvanceSchedule stores what a run changes. A schedule that was removed meanwhile stays so.
func (b *Batch) AdvanceSchedule(s Schedule) {
	b.exec(`UPDATE schedules SET due = ?, ran_in = ?, obstacle = ? WHERE id = ?`, s.Due.UnixMilli(), s.RanIn, s.Obstacle, s.ID)
}

// DropSchedule removes a schedule.
func (b *Batch) DropSchedule(id ScheduleID) { b.exec(`DELETE FROM schedules WHERE id = ?`, id) }

// MoveSchedules carries the schedules of a chat and its threads over to the chat's new ID.
func (b *Batch) MoveSchedules(from chat.Conversation, to chat.ChatID) {
	b.exec(`UPDATE schedules SET chat = ? WHERE platform = ? AND chat = ?`, to, from.Platform, from.Chat)
}

// DropSchedulesIn removes the schedules of a thread, or of a chat and its threads.
func (b *Batch) DropSchedulesIn(c chat.Conversation) {
	b.exec(`DELETE FROM schedules WHERE platform = ? AND chat = ? AND ? IN ('', thread)`, c.Platform, c.Chat, c.Thread)
}

// Schedule returns one schedule, or [ErrNotFound].
func (s *Store) Schedule(id ScheduleID) (Schedule, error) { return first(s.schedules(`id = ?`, id)) }

// Schedules returns every schedule, the soonest first, as do the other lists.
func (s *Store) Schedules() ([]Schedule, error) { return s.schedules(`TRUE`) }

// SchedulesBy returns the schedules that a person made.
func (s *Store) SchedulesBy(p chat.Person) ([]Schedule, error) {
	return s.schedules(`owner = ?`, p.String())
}

// SchedulesIn returns the schedules of a conversation, without those of its threads.
func (s *Store) SchedulesIn(c chat.Conversation) ([]Schedule, error) {
	return s.schedules(`platform = ? AND chat = ? AND thread = ?`, c.Platform, c.Chat, c.Thread)
}

// SchedulesFor returns the schedules that name a session.
func (s *Store) SchedulesFor(id event.SessionID) ([]Schedule, error) {
	return s.schedules(`session = ?`, id)
}

// SchedulesDue returns the schedules whose time has come.
func (s *Store) SchedulesDue(now time.Time) ([]Schedule, error) {
	return s.schedules(`due <= ?`, now.UnixMilli())
}

// NextDue returns when a schedule is first due after now, or zero.
func (s *Store) NextDue(now time.Time) (next time.Time, err error) {
	err = s.db.QueryRow(`SELECT min(due) FROM schedules WHERE due > ?`, now.UnixMilli()).Scan(fromMillis{&next})
	return next, err
}

func (s *Store) schedules(where string, args ...any) ([]Schedule, error) {
	return list(s.db, func(s *Schedule) []any {
		c := &s.Origin.Conversation
		return []any{fromJSON{s}, &s.ID, &c.Platform, &c.Chat, &c.Thread, &s.Session, fromMillis{&s.Due}, &s.RanIn, &s.Obstacle}
	}, `SELECT details, id, platform, chat, thread, session, due, ran_in, obstacle FROM schedules WHERE `+where+` ORDER BY due, rowid`, args...)
}

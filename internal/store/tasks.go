package store

import (
	"time"

	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/internal/event"
)

// A Task is work that was handed to a session.
type Task struct {
	ID      event.TaskID    `json:"-"`
	Session event.SessionID `json:"-"`
	// Parent is the session that gets the result, if any does.
	Parent  event.SessionID `json:"-"`
	Created time.Time       `json:"-"`
	State   event.TaskState `json:"-"`
	// Report is what the parent has yet to be told.
	Report string `json:"-"`

	// Origin is where it was asked for, and where its result goes.
	Origin event.Origin `json:"origin"`
	Agent  string       `json:"agent"`
	Title  string       `json:"title"`
}

// SaveTask stores a new or changed task.
func (b *Batch) SaveTask(t Task) {
	b.exec(`INSERT OR REPLACE INTO tasks VALUES (?, ?, ?, ?, ?, ?, ?, ?)`,
		t.ID, t.Session, t.Parent, t.Origin.From.String(), t.Created.UnixMilli(), t.State, t.Report, asJSON(t))
}

// Told notes that a task's parent has its report.
func (b *Batch) Told(id event.TaskID) { b.exec(`UPDATE tasks SET report = '' WHERE id = ?`, id) }

func (s *Store) tasks(where string, args ...any) ([]Task, error) {
	return list(s.db, func(t *Task) []any {
		return []any{&t.ID, &t.Session, &t.Parent, fromMillis{&t.Created}, &t.State, &t.Report, fromJSON{t}}
	}, `SELECT id, session, parent, created, state, report, details FROM tasks WHERE `+where, args...)
}

// Task returns one task, or [ErrNotFound].
func (s *Store) Task(id event.TaskID) (Task, error) { return first(s.tasks(`id = ?`, id)) }

// TasksIn returns the tasks that a session has yet to finish.
func (s *Store) TasksIn(session event.SessionID) ([]Task, error) {
	return s.tasks(`session = ? AND state = ? ORDER BY created`, session, event.TaskRunning)
}

// TasksAwaited returns a parent's tasks whose results it does not have yet.
func (s *Store) TasksAwaited(parent event.SessionID) ([]Task, error) {
	return s.tasks(`parent = ? AND (state = ? OR report != '')`, parent, event.TaskRunning)
}

// TasksOwed returns the finished tasks whose parents have yet to be told, oldest first.
func (s *Store) TasksOwed() ([]Task, error) { return s.tasks(`report != '' ORDER BY created`) }

// RecentTasks returns up to limit of a parent's tasks and of a person's, those that run first, and then the newest.
// Either may be zero.
func (s *Store) RecentTasks(parent event.SessionID, of chat.Person, limit int) ([]Task, error) {
	return s.tasks(`(parent = ?1 AND ?1 != '' OR owner = ?2) ORDER BY state != ?3, created DESC LIMIT ?4`, parent, of.String(), event.TaskRunning, limit)
}

// Children returns the sessions that were spawned for a session's tasks, the open ones first.
func (s *Store) Children(parent event.SessionID) ([]Session, error) {
	return s.sessions(`id IN (SELECT session FROM tasks WHERE parent = ?) ORDER BY closed, active_at DESC`, parent)
}

// Orphans returns the open sessions whose parents have closed.
func (s *Store) Orphans() ([]event.SessionID, error) {
	return list(s.db, only[event.SessionID], `SELECT DISTINCT child.id FROM tasks
		JOIN sessions child ON child.id = tasks.session JOIN sessions parent ON parent.id = tasks.parent WHERE parent.closed AND NOT child.closed`)
}

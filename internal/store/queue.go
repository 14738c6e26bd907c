package store

import "github.com/acpbot/acpbot/internal/event"

// Waiting is a prompt in a session's queue.
type Waiting struct {
	ID     ID
	Prompt event.Prompt
}

// Enqueue stores a prompt that cannot run yet.
func (b *Batch) Enqueue(session event.SessionID, w Waiting) {
	b.exec(`INSERT INTO queue VALUES (?, ?, ?)`, w.ID, session, asJSON(w.Prompt))
}

// Dequeue removes a prompt whose turn has come, or that was discarded.
func (b *Batch) Dequeue(id ID) { b.exec(`DELETE FROM queue WHERE id = ?`, id) }

// Queue returns a session's waiting prompts in order.
func (s *Store) Queue(session event.SessionID) ([]Waiting, error) {
	return list(s.db, func(w *Waiting) []any { return []any{&w.ID, fromJSON{&w.Prompt}} },
		`SELECT id, prompt FROM queue WHERE session = ? ORDER BY CAST(prompt AS TEXT) ->> 'ahead' IS NULL, id`, session)
}

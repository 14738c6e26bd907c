package store

import (
	"time"

	"github.com/acpbot/acpbot/chat"
)

// Incoming is an event in the inbox.
type Incoming struct {
	ID    ID
	Event chat.Event
}

const markSeen = `INSERT OR IGNORE INTO seen VALUES (?, ?, ?)`

// Receive stores the events that were not seen before, and returns them.
func (s *Store) Receive(events []chat.Event) ([]Incoming, error) {
	var b Batch
	var fresh []Incoming
	for _, e := range events {
		in := Incoming{s.NewID(), e}
		b.exec(markSeen, e.Conversation.Platform, e.ID, time.Now().UnixMilli())
		stored := b.try(`INSERT INTO inbox SELECT ?, ? WHERE changes() = 1`, in.ID, asJSON(e))
		b.After(func() {
			if *stored {
				fresh = append(fresh, in)
			}
		})
	}
	err := s.Commit(&b)
	return fresh, err
}

// Unhandled returns the inbox, oldest first.
func (s *Store) Unhandled() ([]Incoming, error) {
	return list(s.db, func(in *Incoming) []any { return []any{&in.ID, fromJSON{&in.Event}} },
		`SELECT id, event FROM inbox ORDER BY id`)
}

// Handled takes an event out of the inbox. Committed with the event's effects, it makes them happen once.
func (b *Batch) Handled(id ID) { b.exec(`DELETE FROM inbox WHERE id = ?`, id) }

// FirstContact notes that a stranger has written, and reports whether that is news.
func (s *Store) FirstContact(p chat.Person) (bool, error) {
	var b Batch
	first := b.try(markSeen, p.Platform, "stranger "+p.ID, time.Now().UnixMilli())
	err := s.Commit(&b)
	return *first, err
}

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

// Receive stores the events that were not seen before, and returns once they are on disk.
// It hands them over a moment sooner, so that they and their effects can share one sync.
// handOver must not wait for the store.
func (s *Store) Receive(events []chat.Event, handOver func([]Incoming)) error {
	if len(events) == 0 {
		return nil
	}
	var b Batch
	all, stored := make([]Incoming, len(events)), make([]*bool, len(events))
	for i, e := range events {
		all[i] = Incoming{s.NewID(), e}
		b.exec(markSeen, e.Conversation.Platform, e.ID, time.Now().UnixMilli())
		stored[i] = b.try(`INSERT INTO inbox SELECT ?, ? WHERE changes() = 1`, all[i].ID, asJSON(e))
	}
	return s.writer.submit(b.writes, func() {
		var fresh []Incoming
		for i, in := range all {
			if *stored[i] {
				fresh = append(fresh, in)
			}
		}
		handOver(fresh)
	})()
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
	isNew := b.try(markSeen, p.Platform, "stranger "+p.ID, time.Now().UnixMilli())
	err := s.Commit(&b)
	return *isNew, err
}

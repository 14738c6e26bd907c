package store

import (
	"fmt"

	"github.com/acpbot/acpbot/internal/event"
)

// AppendEvents adds one or more records to a session's transcript.
func (b *Batch) AppendEvents(session event.SessionID, records []event.Record) {
	data, err := event.Encode(records)
	b.exec(`INSERT INTO events VALUES (?, ?, ?)`, session, records[len(records)-1].Seq, encoded{data, err})
}

// LastEvent returns the number of a session's latest event, or zero.
func (s *Store) LastEvent(session event.SessionID) (last event.Seq, err error) {
	err = s.db.QueryRow(`SELECT coalesce(max(last), 0) FROM events WHERE session = ?`, session).Scan(&last)
	return last, err
}

// Events returns a session's transcript from the given number on.
func (s *Store) Events(session event.SessionID, from event.Seq) (all []event.Record, err error) {
	err = s.EachEvent(session, from, func(r event.Record) { all = append(all, r) })
	return all, err
}

// eventPage is how many rows are read at once, so that a long transcript holds neither memory nor a connection.
const eventPage = 64

// EachEvent is Events for a transcript of any length.
func (s *Store) EachEvent(session event.SessionID, from event.Seq, visit func(event.Record)) error {
	for {
		rows, err := list(s.db, only[[]byte],
			`SELECT records FROM events WHERE session = ? AND last >= ? ORDER BY last LIMIT ?`, session, from, eventPage)
		if err != nil {
			return err
		}
		for _, data := range rows {
			records, err := event.Decode(data)
			if err != nil {
				return fmt.Errorf("transcript of session %s: %w", session, err)
			}
			for _, r := range records {
				if r.Seq >= from {
					visit(r)
					from = r.Seq + 1
				}
			}
		}
		if len(rows) < eventPage {
			return nil
		}
	}
}

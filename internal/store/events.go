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
func (s *Store) Events(session event.SessionID, from event.Seq) ([]event.Record, error) {
	rows, err := list(s.db, only[[]byte], `SELECT records FROM events WHERE session = ? AND last >= ? ORDER BY last`, session, from)
	if err != nil {
		return nil, err
	}
	var all []event.Record
	for _, data := range rows {
		records, err := event.Decode(data)
		if err != nil {
			return nil, fmt.Errorf("transcript of session %s: %w", session, err)
		}
		for _, r := range records {
			if r.Seq >= from {
				all = append(all, r)
			}
		}
	}
	return all, nil
}

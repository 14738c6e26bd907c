package store

import (
	"errors"

	"github.com/acpbot/acpbot/acpclient"
	"github.com/acpbot/acpbot/internal/event"
)

// SaveCommands stores the slash commands that a session's harness offers.
func (b *Batch) SaveCommands(session event.SessionID, list []acpclient.Command) {
	b.exec(`INSERT OR REPLACE INTO harness_commands VALUES (?, ?)`, session, asJSON(list))
}

// Commands returns them, if the harness has named any.
func (s *Store) Commands(session event.SessionID) (list []acpclient.Command, err error) {
	err = s.db.QueryRow(`SELECT list FROM harness_commands WHERE session = ?`, session).Scan(fromJSON{&list})
	if errors.Is(err, ErrNotFound) {
		return nil, nil
	}
	return list, err
}

package store

import (
	"slices"
	"time"

	"github.com/acpbot/acpbot/chat"
)

// Outgoing is one version of a message.
type Outgoing struct {
	ID   ID                `json:"-"`
	Key  string            `json:"key"`
	To   chat.Conversation `json:"to"`
	View chat.View         `json:"view"`
	// Open is set if another version may follow.
	Open bool `json:"open,omitempty"`
	// Replaces is a message on the platform that this one is written over.
	Replaces chat.MessageID `json:"replaces,omitempty"`
}

// Shown is what a platform has of a message.
type Shown struct {
	Key  string      `json:"-"`
	Text []ShownPart `json:"text,omitempty"`
	// Files counts the uploads that are done.
	Files int `json:"files,omitempty"`
}

// A ShownPart is one platform message.
type ShownPart struct {
	ID chat.MessageID `json:"id"`
	// Sum is a hash of the text and buttons.
	Sum       uint64 `json:"sum"`
	Streaming bool   `json:"streaming,omitempty"`
	// Instead names the deleted message whose place this part takes, while it has no ID.
	Instead string `json:"instead,omitempty"`
}

// filePiece is how much of a file goes in one row. SQLite makes several copies of a row as it writes it.
const filePiece = 256 << 10

// AddOutgoing stores a version until it is [Batch.Delivered]. Its file must not change before the commit.
func (b *Batch) AddOutgoing(m Outgoing) {
	var data []byte
	if m.View.File != nil {
		file := *m.View.File
		data, file.Data, m.View.File = file.Data, nil, &file
	}
	b.exec(`INSERT INTO outbox VALUES (?, ?)`, m.ID, asJSON(m))
	for piece := range slices.Chunk(data, filePiece) {
		b.exec(`INSERT INTO outbox_pieces VALUES (?, ?)`, m.ID, piece)
	}
}

// Delivered drops a version that is shown, or outdated by one that is.
func (b *Batch) Delivered(id ID) { b.exec(`DELETE FROM outbox WHERE id = ?`, id) }

// Undelivered returns the outbox, oldest first.
func (s *Store) Undelivered() ([]Outgoing, error) {
	all, err := list(s.db, func(m *Outgoing) []any { return []any{&m.ID, fromJSON{m}} }, `SELECT id, message FROM outbox ORDER BY id`)
	if err != nil {
		return nil, err
	}
	for _, m := range all {
		if file := m.View.File; file != nil {
			pieces, err := list(s.db, only[[]byte], `SELECT data FROM outbox_pieces WHERE message = ? ORDER BY rowid`, m.ID)
			if err != nil {
				return nil, err
			}
			file.Data = slices.Concat(pieces...)
		}
	}
	return all, nil
}

// SaveShown records what the platform has, so that a restart edits it rather than sends it again.
func (b *Batch) SaveShown(shown Shown) {
	b.exec(`INSERT OR REPLACE INTO shown VALUES (?, ?, ?)`, shown.Key, asJSON(shown), time.Now().UnixMilli())
}

// ForgetShown drops the record of a message that will not change again.
func (b *Batch) ForgetShown(key string) { b.exec(`DELETE FROM shown WHERE key = ?`, key) }

// AllShown returns the messages that may still change.
func (s *Store) AllShown() ([]Shown, error) {
	return list(s.db, func(shown *Shown) []any { return []any{&shown.Key, fromJSON{shown}} }, `SELECT key, parts FROM shown`)
}

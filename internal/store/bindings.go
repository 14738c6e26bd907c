package store

import (
	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/internal/event"
)

// A Binding sends a conversation's messages to a session.
type Binding struct {
	Conversation chat.Conversation
	Session      event.SessionID
}

// Bind stores a binding in place of the conversation's previous one.
func (b *Batch) Bind(c chat.Conversation, session event.SessionID) {
	b.exec(`INSERT OR REPLACE INTO bindings VALUES (?, ?, ?, ?)`, c.Platform, c.Chat, c.Thread, session)
}

// Unbind removes a binding, unless the conversation has been bound to another session meanwhile.
func (b *Batch) Unbind(c chat.Conversation, session event.SessionID) {
	b.exec(`DELETE FROM bindings WHERE platform = ? AND chat = ? AND thread = ? AND session = ?`, c.Platform, c.Chat, c.Thread, session)
}

// Bindings returns every binding.
func (s *Store) Bindings() ([]Binding, error) {
	return list(s.db, func(b *Binding) []any {
		return []any{&b.Conversation.Platform, &b.Conversation.Chat, &b.Conversation.Thread, &b.Session}
	}, `SELECT platform, chat, thread, session FROM bindings`)
}

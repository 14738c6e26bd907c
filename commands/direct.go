package commands

import (
	"strings"

	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/internal/locale"
	"github.com/acpbot/acpbot/internal/store"
)

// A request is direct if it comes through the gateway. Its reply is returned, and not posted.
func (c *call) direct() bool { return c.Origin.Via != "" }

// Controlled returns the session with a name, if the user owns it or is an admin. A closed one needs its whole ID.
func (e *Env) Controlled(user chat.User, name string) (store.Session, error) {
	return e.as(user).controlledOrClosed(name)
}

// Recent returns up to limit of the open sessions that a user controls.
func (e *Env) Recent(user chat.User, limit int) ([]store.Session, error) {
	return e.as(user).recentSessions(limit)
}

// ParseConversation reads a conversation as whoami shows it.
func (e *Env) ParseConversation(text string) (chat.Conversation, error) {
	c, ok := chat.ParseConversation(strings.TrimSpace(text))
	if !ok || !e.Outbox.Serves(c.Platform) {
		return chat.Conversation{}, locale.BadConversation.With(brief(text))
	}
	return c, nil
}

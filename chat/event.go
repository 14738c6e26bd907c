package chat

import "time"

// EventID is the same for every delivery of one event, however it arrives, and
// differs between any two events of a platform.
type EventID string

// An Event is something that happened on a platform. Exactly one of its pointers
// is set. Adapters drop what bots write, their own echoes included.
//
// Events are stored as JSON, so the tags are part of the database format.
type Event struct {
	ID           EventID      `json:"id"`
	Conversation Conversation `json:"conversation"`
	// Direct marks a private chat between one person and the bot.
	Direct bool `json:"direct,omitempty"`
	From   User `json:"from,omitzero"`
	// At is when the person acted, not when the event arrived.
	At time.Time `json:"at"`

	Message *Message `json:"message,omitempty"`
	Click   *Click   `json:"click,omitempty"`
	Moved   *Moved   `json:"moved,omitempty"`
	Deleted *Deleted `json:"deleted,omitempty"`
}

// A Message is what a person wrote.
type Message struct {
	// ID is empty for a command that left no message behind.
	ID MessageID `json:"id"`
	// Text is as it was typed: the platform's escapes are undone, code that the
	// client turned into formatting has its backticks again, and a leading mention
	// of the bot or a command's "@bot" suffix is removed.
	Text string `json:"text"`
	// Mentioned is set if the message names the bot or replies to it.
	Mentioned bool `json:"mentioned,omitempty"`
	// ForOther is set if it opens by mentioning someone else, or is a command for another bot.
	ForOther bool `json:"for_other,omitempty"`
	// Quote is the text that the message replies to.
	Quote string `json:"quote,omitempty"`
	// Partial is set if more may follow at once that belongs to the same prompt:
	// an album, or a paste so long that the client may have split it.
	Partial     bool         `json:"partial,omitempty"`
	Attachments []Attachment `json:"attachments,omitempty"`
}

// An Attachment describes a file that came with a message.
type Attachment struct {
	// Ref is what the adapter needs to download the file. It is empty for content that is no file.
	Ref  string `json:"ref"`
	Name string `json:"name,omitempty"`
	MIME string `json:"mime,omitempty"`
	// Size is in bytes, or zero if unknown.
	Size  int64 `json:"size,omitempty"`
	Voice bool  `json:"voice,omitempty"`
	// Quoted is set if it belongs to the message that is replied to.
	Quoted bool `json:"quoted,omitempty"`
}

// A Click is a press on a [Button].
type Click struct {
	// Ref is what the adapter needs to answer the click.
	Ref     string    `json:"ref"`
	Message MessageID `json:"message,omitempty"`
	Action  Action    `json:"action"`
	// Text is what was typed into a [Form].
	Text string `json:"text,omitempty"`
}

// Moved says that the event's chat has a new ID.
type Moved struct {
	To ChatID `json:"to"`
}

// Deleted says that the event's conversation is gone, or that the bot was removed from it.
type Deleted struct{}

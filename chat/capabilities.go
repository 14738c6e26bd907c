package chat

import (
	"context"
	"io"
	"time"
)

// A Threader can open a thread under a message. Adapters that cannot are bound in place.
type Threader interface {
	// OpenThread returns a [*NoThreadsError] where the chat allows none.
	// The message's ID is empty if the request was no message, such as a slash command.
	OpenThread(ctx context.Context, under MessageRef, title string) (Conversation, error)
}

// A Streamer shows growing text by the platform's own means. Elsewhere text grows by edits.
type Streamer interface {
	CanStream(to Conversation) bool
	// Stream shows the text so far. id is the result of the previous call for this
	// part, at first empty. If the result names a message, Edit ends the stream. If it
	// is empty, the text was shown as a passing draft, and Send makes it last.
	Stream(ctx context.Context, to Conversation, id MessageID, part Part) (MessageID, error)
}

// A Typer can show that the bot is at work.
type Typer interface {
	// Typing lasts for [Limits.Typing].
	Typing(ctx context.Context, in Conversation) error
}

// A Historian can fetch the messages that its connection missed. It calls [Inbox.Missed].
type Historian interface {
	// History returns the messages that people wrote in a place after a moment, oldest first, as
	// the events that the connection would have brought. For a chat, that includes the threads
	// in it, as far as the platform lists them. It follows pages, and so may make several calls.
	History(ctx context.Context, in Place, since time.Time) ([]Event, error)
}

// A Place is a conversation in which the bot listens.
type Place struct {
	Conversation Conversation
	Direct       bool
}

// An Asker can have a person type a text in answer to their click.
type Asker interface {
	// Ask answers a click in place of [Adapter.Toast], with a form. What the person
	// submits arrives as another [Click], with the form's action and the text.
	Ask(ctx context.Context, in Conversation, click Click, form Form) error
}

// A Form has one field for free text.
type Form struct {
	// Title is plain text that says what to type. Adapters shorten it if they must.
	Title  string
	Action Action
	// For is who clicked.
	For UserID
}

// A Downloader can fetch attachments.
type Downloader interface {
	// Download wraps [ErrRejected] if the platform will never hand the file over.
	// If a [locale.Phrase] is in the error's chain, the sender is shown that.
	Download(ctx context.Context, a Attachment) (io.ReadCloser, error)
}

// A Commander has a menu of commands in the platform's client. A command chosen
// there arrives as a [Message] whose text is the command as one would type it.
type Commander interface {
	// SetMenu is called once, before Run.
	SetMenu(Menu)
}

// A Menu describes the /acp commands.
type Menu struct {
	// Commands are the commonest first.
	Commands []MenuItem
	// Complete returns whole command lines that continue line, which is what follows "/acp".
	// It is quick, and offers a person only what they may see.
	Complete func(from User, in Conversation, line string) []string
}

// A MenuItem is one command.
type MenuItem struct {
	Name string
	// Args shows the arguments and flags, or is empty if the command takes none.
	Args string
	// Summary holds plain text for each of the languages "en" and "zh-CN".
	Summary map[string]string
}

package chat

import (
	"context"
	"time"
)

// An Adapter connects one platform. Its methods are safe for concurrent use, and
// work before and during Run. Calls that reach the platform make one attempt:
// the caller paces and retries them, guided by the errors of this package.
type Adapter interface {
	Platform() Platform
	Limits() Limits

	// Run feeds the inbox until ctx ends, reconnecting as often as it takes.
	Run(ctx context.Context, inbox Inbox) error

	// Render converts Markdown to the platform's dialect, in pieces that each fit
	// one message and ping no one. Blank input gives no pieces.
	Render(markdown string) []string
	Send(ctx context.Context, to Conversation, part Part) (MessageID, error)
	// Edit replaces a message's text and buttons. An edit that changes nothing succeeds.
	Edit(ctx context.Context, message MessageRef, part Part) error
	// Delete succeeds if the message is already gone.
	Delete(ctx context.Context, message MessageRef) error
	// React marks a person's message as received. It is not called for a command that left none.
	React(ctx context.Context, message MessageRef) error
	// Toast answers a click with plain text that only the clicker sees. It is
	// called once for each new click, with no text if there is nothing to say.
	Toast(ctx context.Context, in Conversation, click Click, text string) error

	// Budgets returns the rate limits that a call draws on.
	Budgets(to Conversation, call Call) []Budget
	// Check tests the credentials and settings, and reports the state of a running connection.
	Check(ctx context.Context) Health
}

// An Inbox takes events from an adapter.
type Inbox interface {
	// Put returns once the events are on disk; only then may the adapter acknowledge
	// them. Events seen before are dropped. It never waits for their handling.
	Put(ctx context.Context, events ...Event) error
	// Missed says that events may have been lost, and has the [Historian] asked for them. It is
	// called for every connection that does not resume an earlier one, once that is open
	// and before its first Put. It returns as soon as the gap is on disk.
	Missed(ctx context.Context, platform Platform) error
}

// Limits are the facts about a platform that the core plans with.
type Limits struct {
	// Text is how many UTF-16 units of Markdown surely fit one message, if most of it is fenced code.
	Text int
	// File is the size of the largest upload, in bytes.
	File int
	// Typing is how long one call of [Typer.Typing] shows.
	Typing time.Duration
	// Draft is how long a passing draft shows, or zero if there are none.
	Draft time.Duration
	// ThreadsInherit is set if an unbound thread talks to its channel's session.
	ThreadsInherit bool
}

// Call is a kind of request to a platform.
type Call int

// The calls that are paced.
const (
	CallSend Call = iota
	CallEdit
	CallDelete
	CallStream
	CallReact
	CallTyping
	CallOpenThread
	CallHistory
)

// A Budget is a token bucket, shared by all of a platform's calls that name the same key.
type Budget struct {
	Key   string
	Every time.Duration
	Burst int
}

// Health is the result of [Adapter.Check]. Each error names a cause and its fix.
type Health struct {
	// Identity is the bot's name on the platform, if it could be learned.
	Identity string
	Failures []error
	// Warnings limit what works, but leave the platform usable.
	Warnings []error
}

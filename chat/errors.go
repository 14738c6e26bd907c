package chat

import (
	"errors"
	"fmt"
	"time"
)

// Errors that a retry cannot cure. Adapters wrap them; any other error is retried.
var (
	// ErrMessageGone means that a message can no longer be edited. Its content is sent anew.
	ErrMessageGone = errors.New("message is gone")
	// ErrConversationGone means that the conversation was deleted, or the bot removed from it.
	ErrConversationGone = errors.New("conversation is gone")
	// ErrRejected means that the platform will never take this request, even in a simpler form.
	ErrRejected = errors.New("rejected by the platform")
)

// IsFinal reports whether err is one that a retry cannot cure.
func IsFinal(err error) bool {
	return errors.Is(err, ErrRejected) || errors.Is(err, ErrMessageGone) || errors.Is(err, ErrConversationGone)
}

// A RateLimitError means that the chat must get no request for a while.
type RateLimitError struct {
	RetryAfter time.Duration
}

func (e *RateLimitError) Error() string {
	return fmt.Sprintf("rate limited for %s", e.RetryAfter)
}

// A NoThreadsError means that a chat allows the bot no threads.
type NoThreadsError struct {
	// Reason is shown to the user.
	Reason error
}

func (e *NoThreadsError) Error() string { return e.Reason.Error() }

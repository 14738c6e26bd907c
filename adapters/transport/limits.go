package transport

import (
	"context"
	"errors"
	"net/http"
	"strconv"
	"sync"
	"time"

	"github.com/acpbot/acpbot/chat"
)

// Holds remembers the rate limits that reach past one chat, which is all that a [chat.RateLimitError]
// holds back. Without it, every other chat would have to be refused too, and platforms punish that.
// The zero value is ready to use.
type Holds struct {
	mu    sync.Mutex
	until map[string]time.Time
}

// Begin stops the calls in a scope for a time.
func (h *Holds) Begin(scope string, wait time.Duration) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.until == nil {
		h.until = map[string]time.Time{}
	}
	if wait > time.Until(h.until[scope]) {
		h.until[scope] = time.Now().Add(wait)
	}
}

// Check returns a [*chat.RateLimitError] while a scope is held.
func (h *Holds) Check(scope string) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	if wait := time.Until(h.until[scope]); wait > 0 {
		return &chat.RateLimitError{RetryAfter: wait}
	}
	return nil
}

// RetryAfter reads a header that counts whole seconds. It returns at least one.
func RetryAfter(header http.Header, name string) time.Duration {
	seconds, _ := strconv.Atoi(header.Get(name))
	return time.Duration(max(seconds, 1)) * time.Second
}

// Outwait repeats a call until no rate limit stops it. It is for one page of many:
// starting over would spend the same calls on the same pages, and never reach the last.
func Outwait(ctx context.Context, call func() error) error {
	for {
		err := call()
		if limit, ok := errors.AsType[*chat.RateLimitError](err); !ok || !Pause(ctx, limit.RetryAfter) {
			return err
		}
	}
}

// Pause reports false if ctx ends first.
func Pause(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}

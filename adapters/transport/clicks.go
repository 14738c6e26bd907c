package transport

import (
	"context"
	"sync"
	"time"
)

// Clicks holds back the acknowledgement of each click until the core has its answer, or
// the platform would wait no longer. A is what an acknowledgement can carry, such as
// a toast or a form. The zero value is ready to use.
type Clicks[A any] struct {
	held sync.Map // a click's Ref → func(A) error
}

// Hold has acknowledge called at most once: by [Clicks.Answer], or with the zero A once
// patience or ctx ends. Call it before Inbox.Put, since the answer may come before that
// returns. If Put fails, call drop, after which the click is not acknowledged.
func (c *Clicks[A]) Hold(ctx context.Context, ref string, patience time.Duration, acknowledge func(A) error) (drop func()) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	answer := new(func(a A) error {
		defer cancel()
		return acknowledge(a)
	})
	c.held.Store(ref, answer)
	context.AfterFunc(ctx, func() {
		if c.held.CompareAndDelete(ref, answer) {
			_ = acknowledge(*new(A)) // No one waits for this, and it cannot be tried again.
		}
	})
	return func() {
		c.held.CompareAndDelete(ref, answer)
		cancel()
	}
}

// Answer acknowledges a click with a. It reports false if the click is not held:
// it was acknowledged already, or came to an earlier run.
func (c *Clicks[A]) Answer(ref string, a A) (held bool, err error) {
	answer, held := c.held.LoadAndDelete(ref)
	if !held {
		return false, nil
	}
	return true, (*answer.(*func(A) error))(a)
}

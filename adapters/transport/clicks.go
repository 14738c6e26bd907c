package transport

import (
	"context"
	"sync"
	"time"

	"github.com/acpbot/acpbot/chat"
)

// Clicks holds back the acknowledgement of each click until the core has its answer, or
// the platform would wait no longer. A is what an acknowledgement can carry, such as
// a toast or a form. The zero value is ready to use.
type Clicks[A any] struct {
	held sync.Map // a click's Ref → func(A) error
}

// Put stores a click, and has acknowledge called at most once: by [Clicks.Answer], or with the
// zero A once patience or ctx ends. After an error it is not called.
func (c *Clicks[A]) Put(ctx context.Context, inbox chat.Inbox, click chat.Event, patience time.Duration, acknowledge func(A) error) error {
	// The hold comes first, since the answer may come before the inbox returns.
	ref := click.Click.Ref
	holding, cancel := context.WithTimeout(ctx, patience)
	answer := new(func(a A) error {
		defer cancel()
		return acknowledge(a)
	})
	c.held.Store(ref, answer)
	context.AfterFunc(holding, func() {
		if c.held.CompareAndDelete(ref, answer) {
			_ = acknowledge(*new(A)) // No one waits for this, and it cannot be tried again.
		}
	})
	err := inbox.Put(ctx, click)
	if err != nil {
		c.held.CompareAndDelete(ref, answer)
		cancel()
	}
	return err
}

// Drop leaves a click unacknowledged, since it was not stored after all.
func (c *Clicks[A]) Drop(ref string) { c.held.Delete(ref) }

// Answer acknowledges a click with a. It reports false if the click is not held:
// it was acknowledged already, or came to an earlier run.
func (c *Clicks[A]) Answer(ref string, a A) (held bool, err error) {
	answer, held := c.held.LoadAndDelete(ref)
	if !held {
		return false, nil
	}
	return true, (*answer.(*func(A) error))(a)
}

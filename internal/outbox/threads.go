package outbox

import (
	"context"
	"errors"
	"time"

	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/internal/locale"
)

// maxThreadWait bounds how long a conversation's commands wait behind a rate-limited OpenThread.
const maxThreadWait = 30 * time.Second

// OpenThread opens a thread within the rate limits.
func (o *Outbox) OpenThread(ctx context.Context, under chat.MessageRef, title string) (chat.Conversation, error) {
	p := o.platforms[under.Conversation.Platform]
	threader, ok := p.Adapter.(chat.Threader)
	if !ok {
		return chat.Conversation{}, &chat.NoThreadsError{Reason: locale.NoThreads}
	}
	ctx, cancel := context.WithTimeout(ctx, maxThreadWait)
	defer cancel()
	for {
		if wait := p.pacer.take(under.Conversation, chat.CallOpenThread, true); wait > 0 {
			select {
			case <-time.After(wait):
				continue
			case <-ctx.Done():
				return chat.Conversation{}, &chat.RateLimitError{RetryAfter: wait}
			}
		}
		thread, err := threader.OpenThread(ctx, under, o.masker.Mask(title))
		limited, ok := errors.AsType[*chat.RateLimitError](err)
		if !ok {
			return thread, err
		}
		p.pacer.hold(under.Conversation.Chat, limited.RetryAfter)
	}
}

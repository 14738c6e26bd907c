package transport

import (
	"context"
	"errors"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/internal/locale"
)

// steady is how long a connection must last to count as one that worked.
const steady = time.Minute

// A Link keeps a connection up, and remembers why it is down. The zero value is ready for use.
type Link struct {
	outage atomic.Pointer[locale.Phrase]
	worked atomic.Bool
}

// Keep calls connect until ctx ends, pausing longer each time until a connection works.
// connect serves one connection, and returns nil if the platform asked for a new one.
// diagnose names the cause of its other ends, and the fix.
func (l *Link) Keep(ctx context.Context, log *slog.Logger, diagnose func(error) locale.Phrase, connect func() error) {
	pauses := backoff.ExponentialBackOff{InitialInterval: 250 * time.Millisecond, RandomizationFactor: 0.3, Multiplier: 1.5, MaxInterval: 30 * time.Second}
	for {
		began := time.Now()
		err := connect()
		if ctx.Err() != nil {
			return
		}
		if err != nil {
			outage := diagnose(err)
			if before := l.outage.Swap(&outage); before == nil || before.Error() != outage.Error() {
				log.Warn("not receiving; retrying", "error", outage.Error())
			}
		}
		if l.worked.Swap(false) || time.Since(began) > steady {
			pauses.Reset()
		}
		pause := pauses.NextBackOff()
		if limit, ok := errors.AsType[*chat.RateLimitError](err); ok {
			pause = limit.RetryAfter
		}
		if !Pause(ctx, pause) {
			return
		}
	}
}

// Up says that events can come. That alone does not shorten the pauses, since some connections fail right after.
func (l *Link) Up() { l.outage.Store(nil) }

// Worked says that the connection has proved itself, such as by bringing an event to disk.
func (l *Link) Worked() { l.worked.Store(true) }

// Inbox wraps an inbox, so that a gap on disk calls [Link.Up], an event on disk calls
// [Link.Worked], and an error comes as notStored with its cause.
func (l *Link) Inbox(inbox chat.Inbox, notStored locale.Phrase) chat.Inbox {
	return linkedInbox{l, inbox, notStored}
}

type linkedInbox struct {
	link      *Link
	inbox     chat.Inbox
	notStored locale.Phrase
}

func (in linkedInbox) Put(ctx context.Context, events ...chat.Event) error {
	if err := in.inbox.Put(ctx, events...); err != nil {
		return in.notStored.With(err)
	}
	in.link.Worked()
	return nil
}

func (in linkedInbox) Missed(ctx context.Context, platform chat.Platform) error {
	if err := in.inbox.Missed(ctx, platform); err != nil {
		return in.notStored.With(err)
	}
	in.link.Up()
	return nil
}

// Outage returns why there is no connection, or nil.
func (l *Link) Outage() error {
	if outage := l.outage.Load(); outage != nil {
		return *outage
	}
	return nil
}

package adaptertest

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/acpbot/acpbot/chat"
)

// Patience bounds every wait. Only a failing test ever spends it.
const Patience = 30 * time.Second

const clock = "15:04:05.000"

// A signal wakes all who wait for a change. Its user supplies the lock.
type signal struct{ ch chan struct{} }

func (s *signal) next() <-chan struct{} {
	if s.ch == nil {
		s.ch = make(chan struct{})
	}
	return s.ch
}

func (s *signal) fire() {
	if s.ch != nil {
		close(s.ch)
		s.ch = nil
	}
}

// Await returns once a conversation satisfies done, or with an error that shows the
// conversation if ctx or [Patience] ends first. done runs under the record's lock:
// it must not call the simulator, and must copy any message that it keeps.
func (r *Record) Await(ctx context.Context, in chat.Conversation, done func(Chat) bool) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	room := r.room(in)
	if err := r.await(ctx, &room.changed, func() bool { return done(room.Chat) }); err != nil {
		return fmt.Errorf("%w\n%s", err, room)
	}
	return nil
}

// Wait is [Record.Await] that fails the test, saying what it waited for.
func (r *Record) Wait(tb testing.TB, in chat.Conversation, what string, done func(Chat) bool) {
	tb.Helper()
	if err := r.Await(tb.Context(), in, done); err != nil {
		tb.Fatalf("waiting for %s: %v", what, err)
	}
}

// WaitTraffic is like [Record.Wait], for a condition on requests and acknowledgements.
func (r *Record) WaitTraffic(tb testing.TB, what string, done func(Traffic) bool) {
	tb.Helper()
	r.mu.Lock()
	err := r.await(tb.Context(), &r.changed, func() bool { return done(r.traffic) })
	r.mu.Unlock()
	if err != nil {
		tb.Fatalf("waiting for %s: %v\n%s", what, err, r.Dump())
	}
}

// WaitAcknowledged waits until the bot has acknowledged every event.
func (r *Record) WaitAcknowledged(tb testing.TB) {
	tb.Helper()
	r.WaitTraffic(tb, "every event to be acknowledged", func(t Traffic) bool { return t.Unacknowledged == 0 })
}

// await is called with the lock held, and releases it while it waits.
func (r *Record) await(ctx context.Context, changed *signal, done func() bool) error {
	ctx, cancel := context.WithTimeoutCause(ctx, Patience, fmt.Errorf("still not so after %s", Patience))
	defer cancel()
	for !done() {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		next := changed.next()
		r.mu.Unlock()
		select {
		case <-next:
		case <-ctx.Done():
		}
		r.mu.Lock()
	}
	return nil
}

// Dump describes the latest conversations and requests, for a failed test.
func (r *Record) Dump() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	var b strings.Builder
	for _, room := range last(r.recent, 8) {
		b.WriteString(room.String())
	}
	fmt.Fprintf(&b, "requests (%d events unacknowledged):\n", r.traffic.Unacknowledged)
	for _, req := range last(r.traffic.Requests, 30) {
		fmt.Fprintf(&b, "  %s %s %s %s\n", req.At.Format(clock), req.Method, req.Chat, req.Refusal)
	}
	return b.String()
}

func (room *room) String() string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s %s\n", room.in, room.Title)
	for _, m := range last(room.Messages, 30) {
		fmt.Fprintf(&b, "  %s\n", m)
	}
	for _, d := range last(room.Drafts, 1) {
		fmt.Fprintf(&b, "  %s last of %d drafts: %.200q\n", d.At.Format(clock), len(room.Drafts), d.Text)
	}
	for click, text := range room.Toasts {
		fmt.Fprintf(&b, "  toast for click %s: %q\n", click, text)
	}
	return b.String()
}

func last[T any](s []T, n int) []T { return s[max(0, len(s)-n):] }

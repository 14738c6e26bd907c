package adaptertest

import (
	"context"
	"testing"
	"time"

	"github.com/acpbot/acpbot/chat"
)

// An Inbox passes on what an adapter gives it, for a platform's own tests.
type Inbox struct {
	Events chan chat.Event
	Gaps   chan struct{}
}

// Put implements [chat.Inbox].
func (in Inbox) Put(_ context.Context, events ...chat.Event) error {
	for _, e := range events {
		in.Events <- e
	}
	return nil
}

// Missed implements [chat.Inbox].
func (in Inbox) Missed(context.Context, chat.Platform) error {
	in.Gaps <- struct{}{}
	return nil
}

// Start runs an adapter until the test ends.
func Start(t *testing.T, a chat.Adapter) Inbox {
	in, ended := Inbox{make(chan chat.Event, 100), make(chan struct{}, 100)}, make(chan error)
	go func() { ended <- a.Run(t.Context(), in) }()
	t.Cleanup(func() {
		if err := <-ended; err != nil {
			t.Errorf("Run returned %v", err)
		}
	})
	return in
}

// Connect starts a [chat.Historian]'s adapter, and returns once it is connected.
func Connect(t *testing.T, a chat.Adapter) Inbox {
	t.Helper()
	in := Start(t, a)
	Next(t, in.Gaps)
	return in
}

// Next waits for a value.
func Next[T any](t *testing.T, from <-chan T) (v T) {
	t.Helper()
	select {
	case v = <-from:
	case <-time.After(Patience):
		t.Fatal("nothing came")
	}
	return v
}

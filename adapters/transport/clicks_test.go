package transport_test

import (
	"context"
	"errors"
	"io"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/acpbot/acpbot/adapters/transport"
	"github.com/acpbot/acpbot/chat"
)

type inbox struct {
	chat.Inbox
	err error
}

func (in inbox) Put(context.Context, ...chat.Event) error { return in.err }

func TestClickIsAcknowledgedAtMostOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var clicks transport.Clicks[string]
		acks := make(chan string, 10)
		for ref, stored := range map[string]error{"answered": nil, "forgotten": nil, "dropped": io.ErrShortWrite} {
			err := clicks.Put(t.Context(), inbox{err: stored}, chat.Event{Click: &chat.Click{Ref: ref}}, time.Second, func(toast string) error {
				acks <- ref + ":" + toast
				return nil
			})
			if !errors.Is(err, stored) {
				t.Errorf("Put = %v, want %v", err, stored)
			}
		}
		if held, err := clicks.Answer("answered", "done"); !held || err != nil {
			t.Errorf("Answer = %t, %v, want a held click", held, err)
		}
		time.Sleep(time.Second)
		synctest.Wait()
		for _, ref := range []string{"answered", "forgotten", "dropped"} {
			if held, _ := clicks.Answer(ref, "late"); held {
				t.Errorf("%s is still held", ref)
			}
		}
		if got, want := []string{<-acks, <-acks}, []string{"answered:done", "forgotten:"}; !slices.Equal(got, want) || len(acks) > 0 {
			t.Errorf("acknowledged %q and %d more, want %q", got, len(acks), want)
		}
	})
}

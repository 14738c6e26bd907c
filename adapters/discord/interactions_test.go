package discord

import (
	"context"
	"testing"
	"time"

	"github.com/acpbot/acpbot/adapters/adaptertest"
	"github.com/acpbot/acpbot/chat"
)

func TestAClickThatIsDeliveredAgainIsAnsweredOnce(t *testing.T) {
	a, sim := simulated(t)
	in, dm := adaptertest.Connect(t, a), sim.DM(adaptertest.User)
	sim.Click(adaptertest.User, chat.MessageRef{Conversation: dm, ID: "1"}, "first")
	check(t, a.Toast(t.Context(), dm, *adaptertest.Next(t, in.Events).Click, ""))

	sim.Redeliver()
	sim.Click(adaptertest.User, chat.MessageRef{Conversation: dm, ID: "1"}, "second")
	next := *adaptertest.Next(t, in.Events).Click
	if next.Action != "second" {
		t.Errorf("got the click %q again", next.Action)
	}
	check(t, a.Toast(t.Context(), dm, next, ""))
}

// A slowInbox hands over each write, and takes as long as that does.
type slowInbox struct {
	adaptertest.Inbox
	writes chan []chat.Event
}

func (in slowInbox) Put(ctx context.Context, events ...chat.Event) error {
	select {
	case in.writes <- events:
	case <-ctx.Done():
	}
	return nil
}

func TestAClickBehindABurstWaitsForFewWrites(t *testing.T) {
	a, sim := simulated(t)
	sim.SetHeartbeat(1000 * time.Hour)
	in, ended := slowInbox{adaptertest.Inbox{Gaps: make(chan struct{}, 1)}, make(chan []chat.Event)}, make(chan error)
	go func() { ended <- a.Run(t.Context(), in) }()
	t.Cleanup(func() { check(t, <-ended) })
	adaptertest.Next(t, in.Gaps)

	const burst = 100
	dm := sim.DM(adaptertest.User)
	for range burst {
		sim.Say(adaptertest.Post{From: adaptertest.User, In: dm, Text: "hello"})
	}
	sim.Click(adaptertest.User, chat.MessageRef{Conversation: dm, ID: "1"}, "allow")
	// The answer to this shows that all before it has been read.
	sim.AskForHeartbeat()
	for tick, began := time.Tick(time.Millisecond), time.Now(); sim.Counts().Heartbeats == 0; <-tick {
		if time.Since(began) > adaptertest.Patience {
			t.Fatal("nothing is read during a write")
		}
	}

	events := adaptertest.Next(t, in.writes)
	if len(events) <= burst {
		events = append(events, adaptertest.Next(t, in.writes)...)
	}
	if len(events) != burst+1 || events[burst].Click == nil {
		t.Errorf("two writes hold %d events, want the burst and then the click", len(events))
	}
}

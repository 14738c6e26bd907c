package slack

import (
	"errors"
	"testing"
	"time"

	"github.com/acpbot/acpbot/adapters/adaptertest"
	"github.com/acpbot/acpbot/chat"
)

func TestAllChannelsShareEachMethodsMinute(t *testing.T) {
	a, sim := simulated(t)
	one, other := sim.Thread(sim.Forum()), sim.Thread(sim.Forum())
	for call, most := range map[chat.Call]int{chat.CallEdit: 50, chat.CallDelete: 50, chat.CallReact: 50, chat.CallHistory: 50, chat.CallStream: 20} {
		b := a.Budgets(one, call)[0]
		if b != a.Budgets(other, call)[0] || b.Burst+int(time.Minute/b.Every) > most {
			t.Errorf("budget %+v is not shared, or allows more than %d a minute", b, most)
		}
	}
}

func TestRateLimitPausesItsMethodInAllChannels(t *testing.T) {
	a, sim := simulated(t)
	limited := func(err error) bool { return errors.As(err, new(*chat.RateLimitError)) }
	sim.Inject(adaptertest.Fault{Failure: adaptertest.RateLimit, RetryAfter: time.Hour, Call: adaptertest.CallSend, Times: 1})
	sim.Inject(adaptertest.Fault{Failure: adaptertest.RateLimit, RetryAfter: time.Hour, Call: adaptertest.CallEdit, Times: 1})
	if _, err := a.Send(t.Context(), sim.Forum(), chat.Part{Text: "a"}); !limited(err) {
		t.Fatalf("error = %v, want a rate limit", err)
	}
	for _, in := range []chat.Conversation{sim.Forum(), sim.Forum()} {
		id, err := a.Send(t.Context(), in, chat.Part{Text: "posts are limited by the channel"})
		check(t, err)
		if err := a.Edit(t.Context(), chat.MessageRef{Conversation: in, ID: id}, chat.Part{Text: "b"}); !limited(err) {
			t.Errorf("error = %v, want a rate limit", err)
		}
	}
	if edits := sim.Traffic().Of(adaptertest.CallEdit); len(edits) != 1 {
		t.Errorf("edits = %v, want only the one that was refused", edits)
	}
}

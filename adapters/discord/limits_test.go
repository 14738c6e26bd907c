package discord

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/acpbot/acpbot/adapters/adaptertest"
	"github.com/acpbot/acpbot/chat"
)

func TestMenuOfAnySizeIsRegistered(t *testing.T) {
	a, _ := simulated(t)
	var menu chat.Menu
	long := strings.Repeat("long ", 50)
	for i := range 60 {
		menu.Commands = append(menu.Commands, chat.MenuItem{Name: fmt.Sprintf("c%031d", i), Args: long, Summary: map[string]string{"en": long, "zh-CN": long}})
	}
	a.SetMenu(menu)
	check(t, a.register(t.Context()))
}

func TestRateLimitThatComesAsAPageIsWaitedOut(t *testing.T) {
	edge := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", "600")
		http.Error(w, "error code: 1015", http.StatusTooManyRequests)
	}))
	defer edge.Close()
	a, sim := simulated(t)
	a.api.base = edge.URL
	_, err := a.Send(t.Context(), sim.Group(), chat.Part{Text: "a"})
	if limit, ok := errors.AsType[*chat.RateLimitError](err); !ok || limit.RetryAfter != 10*time.Minute {
		t.Errorf("error = %v", err)
	}
	a.api.base = sim.URL
	if err := a.Typing(t.Context(), sim.Group()); !errors.As(err, new(*chat.RateLimitError)) {
		t.Errorf("another channel gives %v", err)
	}
}

func TestOnlyAGlobalRateLimitPausesOtherChannels(t *testing.T) {
	for _, global := range []bool{false, true} {
		a, sim := simulated(t)
		in, other := adaptertest.Connect(t, a), sim.Group()
		card, err := a.Send(t.Context(), other, chat.Part{Text: "May I?"})
		check(t, err)
		sim.Inject(adaptertest.Fault{Failure: adaptertest.RateLimit, RetryAfter: time.Hour, Global: global, Call: adaptertest.CallSend, Times: 1})
		if _, err := a.Send(t.Context(), sim.Group(), chat.Part{Text: "a"}); !errors.As(err, new(*chat.RateLimitError)) {
			t.Fatalf("error = %v, want a rate limit", err)
		}
		err = a.Typing(t.Context(), other)
		if calls := sim.Traffic().Of(adaptertest.CallTyping); errors.As(err, new(*chat.RateLimitError)) != global || (len(calls) == 0) != global {
			t.Errorf("global = %t, and another channel gives %v after the calls %v", global, err, calls)
		}
		sim.Click(adaptertest.User, chat.MessageRef{Conversation: other, ID: card}, "yes")
		check(t, a.Toast(t.Context(), other, *adaptertest.Next(t, in.Events).Click, "clicks are exempt"))
	}
}

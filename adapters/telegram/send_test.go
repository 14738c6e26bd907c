package telegram

import (
	"errors"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-telegram/bot/models"
	"golang.org/x/time/rate"

	"github.com/acpbot/acpbot/adapters/adaptertest"
	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/internal/locale"
)

func TestFallsBackToPlainText(t *testing.T) {
	a, sim := simulated(t)
	dm := sim.DM(adaptertest.User)
	id, err := a.Send(t.Context(), dm, chat.Part{Text: `<b>Vec&lt;T&gt; <code>@someone /start</code> <a href="https://b.c">here</a>`})
	if violations := sim.TakeViolations(); err != nil || len(violations) != 1 {
		t.Fatalf("got %v after %q", err, violations)
	}
	seen, _ := sim.Message(chat.MessageRef{Conversation: dm, ID: id})
	if seen.Text != "Vec<T> ＠someone ／start here (https://b.c)" || len(seen.Pings)+len(seen.Previews) > 0 {
		t.Errorf("got %+v", seen.Content)
	}
}

func TestAGatewaysPageLeaksNoToken(t *testing.T) {
	a := canned(t, func(_ string, r *http.Request) string { return "<h1>Cannot reach " + r.URL.Path })
	err := a.Typing(t.Context(), chat.Conversation{Chat: "2"})
	if err == nil || strings.Contains(err.Error(), "hunter2") || errors.Is(err, chat.ErrRejected) {
		t.Errorf("got %v", err)
	}
}

func TestRefusesAnEmptyFile(t *testing.T) {
	a, sim := simulated(t)
	if _, err := a.Send(t.Context(), sim.DM(adaptertest.User), chat.Part{File: &chat.File{Name: "a"}}); !errors.Is(err, chat.ErrRejected) {
		t.Errorf("got %v", err)
	}
}

func TestSaysWhyItOpensNoTopic(t *testing.T) {
	a, sim := simulated(t)
	forum := sim.Forum()
	sim.ForbidTopics(forum)
	for in, want := range map[chat.Conversation]error{sim.Group(): locale.TelegramNoTopics, forum: locale.TelegramNoTopicRight} {
		_, err := a.OpenThread(t.Context(), chat.MessageRef{Conversation: in}, "title")
		wantOnly(t, []error{err}, want)
	}
}

func TestLongLabelsGetARowEach(t *testing.T) {
	buttons := []chat.Button{{Label: "Allow"}, {Label: "Deny"}, {Label: "Always allow edits in src/"}, {Label: "Stop"}}
	var got []int
	for _, row := range keyboard(buttons).(*models.InlineKeyboardMarkup).InlineKeyboard {
		got = append(got, len(row))
	}
	if !slices.Equal(got, []int{2, 1, 1}) {
		t.Errorf("rows of %v", got)
	}
}

func TestBudgetsFitTelegramsWindows(t *testing.T) {
	limits := []struct {
		calls  int
		window time.Duration
	}{{1, time.Second}, {30, time.Second}, {20, time.Minute}}
	budgets := new(adapter).Budgets(chat.Conversation{Chat: "-5"}, chat.CallEdit)
	for i, limit := range limits {
		bucket, now := rate.NewLimiter(rate.Every(budgets[i].Every), budgets[i].Burst), time.Now()
		for range limit.calls {
			bucket.ReserveN(now, 1)
		}
		if wait := bucket.ReserveN(now, 1).DelayFrom(now); wait < limit.window {
			t.Errorf("%s allows call %d after %s", budgets[i].Key, limit.calls+1, wait)
		}
	}
}

// BenchmarkSend includes the work of a server that only answers.
func BenchmarkSend(b *testing.B) {
	a := canned(b, func(string, *http.Request) string {
		return `{"ok":true,"result":{"message_id":5,"date":1,"chat":{"id":2,"type":"private"},"text":"Done."}}`
	})
	b.ReportAllocs()
	for b.Loop() {
		if _, err := a.Send(b.Context(), chat.Conversation{Chat: "2"}, chat.Part{Text: "Done."}); err != nil {
			b.Fatal(err)
		}
	}
}

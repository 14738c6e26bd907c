package router_test

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/commands"
	"github.com/acpbot/acpbot/internal/access"
	"github.com/acpbot/acpbot/internal/config"
	"github.com/acpbot/acpbot/internal/outbox"
	"github.com/acpbot/acpbot/internal/policy"
	"github.com/acpbot/acpbot/internal/router"
	"github.com/acpbot/acpbot/internal/secret"
	"github.com/acpbot/acpbot/internal/store"
)

const (
	platform = "fake"
	// overdue stands for the notice that ends a wait.
	overdue chat.MessageID = "overdue"
)

var errDown = errors.New("502")

// A world is a router on a platform whose history can fail, under a fake clock.
// Its messages are commands that are answered at once, so the replies show the order of handling.
type world struct {
	chat.Adapter
	t      *testing.T
	env    *commands.Env
	router *router.Router

	mu       sync.Mutex
	written  []chat.Event
	failing  map[chat.Conversation]error
	fetched  []chat.Conversation
	answered []chat.MessageID
}

func place(name string) chat.Conversation {
	id, thread, _ := strings.Cut(name, "/")
	return chat.Conversation{Platform: platform, Chat: chat.ChatID(id), Thread: chat.ThreadID(thread)}
}

// inWorld runs a story with places that have used the bot, the most recent first.
func inWorld(t *testing.T, places []string, story func(*world)) {
	synctest.Test(t, func(t *testing.T) {
		w := &world{t: t, failing: map[chat.Conversation]error{}}
		log := slog.New(slog.DiscardHandler)
		db, err := store.Open(t.Context(), t.TempDir(), log)
		w.check(err)
		defer db.Close()
		roster, err := access.Load(db, nil)
		w.check(err)
		var b store.Batch
		_, err = roster.Add(&b, chat.Person{}, chat.Person{Platform: platform, ID: "user"}, policy.User)
		w.check(err)
		for _, name := range slices.Backward(places) {
			b.Listen(chat.Place{Conversation: place(name)}, time.Now())
			w.pass(time.Second)
		}
		w.check(db.Commit(&b))
		w.env = &commands.Env{
			Config: config.Fixed(&config.Config{}), Store: db, Roster: roster, Log: log,
			Outbox: outbox.New(db, []outbox.Platform{{Adapter: w}}, secret.NewMasker(nil), log),
		}
		w.check(w.env.Outbox.Start(func(chat.Conversation) {}))
		defer w.env.Outbox.Stop(t.Context())
		w.start()
		defer func() { w.router.Stop() }()
		story(w)
	})
}

func (w *world) check(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

func (w *world) start() {
	var err error
	w.router, err = router.Start(w.env)
	w.check(err)
}

func (w *world) connect() { w.check(w.router.Missed(w.t.Context(), platform)) }

func (w *world) pass(d time.Duration) {
	<-time.After(d)
	synctest.Wait()
}

// fail makes a place's history fail with err, or work again.
func (w *world) fail(name string, err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.failing[place(name)] = err
}

// miss writes a message that only the history has. One named "help…" needs no order.
func (w *world) miss(in string, id chat.MessageID) chat.Event {
	w.pass(time.Millisecond)
	text := "/acp users list" // refused, but only in its turn
	if strings.HasPrefix(string(id), "help") {
		text = "/acp help help"
	}
	e := chat.Event{
		ID: chat.EventID(id), Conversation: place(in), At: time.Now(), Message: &chat.Message{ID: id, Text: text},
		From: chat.User{Person: chat.Person{Platform: platform, ID: "user"}},
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.written = append(w.written, e)
	return e
}

func (w *world) say(in string, id chat.MessageID) {
	w.check(w.router.Put(w.t.Context(), w.miss(in, id)))
}

// want lets time pass, and checks what has been answered since the last call.
func (w *world) want(within time.Duration, ids ...chat.MessageID) {
	w.t.Helper()
	w.pass(within)
	w.mu.Lock()
	defer w.mu.Unlock()
	if !slices.Equal(w.answered, ids) {
		w.t.Errorf("answered %q, want %q", w.answered, ids)
	}
	w.answered = nil
}

func (*world) Platform() chat.Platform         { return platform }
func (*world) Limits() chat.Limits             { return chat.Limits{Text: 4000} }
func (*world) Render(markdown string) []string { return []string{markdown} }

func (w *world) Send(_ context.Context, _ chat.Conversation, part chat.Part) (chat.MessageID, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if strings.Contains(part.Text, "out of order") {
		part.ReplyTo = overdue
	}
	w.answered = append(w.answered, part.ReplyTo)
	return "reply", nil
}

// History takes a tenth of a second.
func (w *world) History(_ context.Context, in chat.Place, _ time.Time) ([]chat.Event, error) {
	<-time.After(100 * time.Millisecond)
	w.mu.Lock()
	defer w.mu.Unlock()
	w.fetched = append(w.fetched, in.Conversation)
	if err := w.failing[in.Conversation]; err != nil {
		return nil, err
	}
	return slices.DeleteFunc(slices.Clone(w.written), func(e chat.Event) bool {
		return e.Conversation != in.Conversation && e.Conversation.Parent() != in.Conversation
	}), nil
}

const moment = 20 * time.Millisecond

func TestNewMessagesWaitForAHistoryThatFails(t *testing.T) {
	for name, meanwhile := range map[string]func(*world){
		"and nothing else":     func(*world) {},
		"over a reconnection":  (*world).connect,
		"over a restart":       func(w *world) { w.router.Stop(); w.start(); w.connect() },
		"before it reconnects": func(w *world) { w.router.Stop(); w.start() },
	} {
		for _, err := range []error{errDown, &chat.RateLimitError{RetryAfter: time.Second}} {
			t.Run(fmt.Sprint(name, ", ", err), func(t *testing.T) {
				inWorld(t, []string{"a"}, func(w *world) {
					w.fail("a", err)
					w.miss("a", "missed")
					w.connect()
					w.say("a", "new")
					w.want(time.Minute)
					meanwhile(w)
					w.want(2 * time.Minute)
					w.fail("a", nil)
					w.want(15*time.Second, "missed", "new")
				})
			})
		}
	}
}

func TestOnlyWhatNeedsTheOrderWaits(t *testing.T) {
	inWorld(t, []string{"a", "b"}, func(w *world) {
		w.fail("a", errDown)
		w.miss("a", "missed")
		w.miss("a", "help, missed")
		w.miss("b", "missed elsewhere")
		w.connect()
		w.want(time.Second, "missed elsewhere")
		w.say("a", "new")
		w.say("a", "help")
		w.want(moment, "help")
		w.say("b", "elsewhere")
		w.want(moment, "elsewhere")
		w.fail("a", nil)
		w.want(15*time.Second, "missed", "help, missed", "new")
	})
}

func TestNothingPassesAHistoryThatWorks(t *testing.T) {
	inWorld(t, []string{"a"}, func(w *world) {
		w.miss("a", "missed")
		w.connect()
		w.say("a", "help")
		w.want(100*time.Millisecond+moment, "missed", "help")
	})
}

func TestAThreadThatIsNewWaitsForItsChatsHistory(t *testing.T) {
	inWorld(t, []string{"a"}, func(w *world) {
		w.miss("a/thread", "missed")
		w.connect()
		w.say("a/thread", "new")
		w.want(time.Second, "missed", "new")
	})
}

func TestAConversationWithLiveMessagesIsFetchedFirst(t *testing.T) {
	inWorld(t, []string{"a", "b", "c", "d"}, func(w *world) {
		w.miss("d", "missed")
		w.connect()
		w.say("d", "new")
		w.want(100*time.Millisecond+moment, "missed", "new")
		w.pass(time.Minute)
		if want := []chat.Conversation{place("a"), place("d"), place("b"), place("c")}; !slices.Equal(w.fetched, want) {
			t.Errorf("fetched %v, want %v", w.fetched, want)
		}
	})
}

func TestAnEndlessRateLimitKeepsNoOtherPlaceFromBeingFetched(t *testing.T) {
	inWorld(t, []string{"limited", "b"}, func(w *world) {
		w.fail("limited", &chat.RateLimitError{RetryAfter: time.Hour})
		w.miss("b", "missed")
		w.connect()
		w.want(6*time.Second, "missed")
	})
}

func TestARefusalEndsTheWaitAtOnce(t *testing.T) {
	inWorld(t, []string{"a"}, func(w *world) {
		w.fail("a", chat.ErrRejected)
		w.connect()
		w.say("a", "new")
		w.want(100*time.Millisecond+moment, "new")
	})
}

func TestAnEndlessFailureEndsTheWaitWithANotice(t *testing.T) {
	inWorld(t, []string{"a"}, func(w *world) {
		w.fail("a", errDown)
		w.miss("a", "missed")
		w.connect()
		w.say("a", "new")
		w.want(2 * time.Minute)
		w.connect()
		w.want(2*time.Minute - time.Second)
		w.want(2*time.Second, overdue, "new")
		w.say("a", "newer")
		w.want(moment, "newer")
		w.fail("a", nil)
		w.want(15*time.Second, "missed")
	})
}

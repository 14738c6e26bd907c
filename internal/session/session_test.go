package session_test

import (
	"context"
	"log/slog"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/acpbot/acpbot/acpclient"
	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/commands"
	"github.com/acpbot/acpbot/internal/checkout"
	"github.com/acpbot/acpbot/internal/config"
	"github.com/acpbot/acpbot/internal/event"
	"github.com/acpbot/acpbot/internal/host"
	"github.com/acpbot/acpbot/internal/outbox"
	"github.com/acpbot/acpbot/internal/outbox/outboxtest"
	"github.com/acpbot/acpbot/internal/present"
	"github.com/acpbot/acpbot/internal/secret"
	"github.com/acpbot/acpbot/internal/session"
	"github.com/acpbot/acpbot/internal/store"
)

// A harness is a host with one session, whose updates the test writes.
type harness struct {
	host.Host
	host.Session
	listener host.Listener
	refusal  error
	prompts  []string
}

func (*harness) Agents() []host.Agent { return []host.Agent{{Name: "other", Installed: true}} }
func (*harness) Isolation() error     { return nil }
func (*harness) Opened() host.Opened  { return host.Opened{ID: "context"} }
func (h *harness) Prompt(p acpclient.Prompt) error {
	h.prompts = append(h.prompts, p.Text)
	return h.refusal
}

func (*harness) Snapshot(context.Context, string, string) (checkout.Snapshot, error) {
	return checkout.Snapshot{}, nil
}

func (*harness) Cancel() {}
func (*harness) Idle()   {}
func (*harness) Close()  {}

func (h *harness) Open(_ context.Context, _ host.OpenRequest, l host.Listener) (host.Session, error) {
	h.listener = l
	return h, nil
}

type fixture struct {
	harness
	chat   outboxtest.Adapter
	cancel func()
	env    *commands.Env
	id     event.SessionID
	origin event.Origin
	// storing, if set, gets each event after the chat has, and before the disk does.
	storing func(event.Event)
}

type watcher struct {
	session.Watcher
	f *fixture
}

func (w watcher) Observe(b *store.Batch, r event.Record) {
	if w.Watcher.Observe(b, r); w.f.storing != nil {
		w.f.storing(r.Event)
	}
}

// run starts a turn, and then the test. If refusal is set, the harness takes no prompt.
func run(t *testing.T, refusal error, test func(*testing.T, *fixture)) {
	synctest.Test(t, func(t *testing.T) {
		check := func(err error) {
			t.Helper()
			if err != nil {
				t.Fatal(err)
			}
		}
		f, log, masker := &fixture{harness: harness{refusal: refusal}}, slog.New(slog.DiscardHandler), secret.NewMasker(nil)
		cfg := &config.Config{IdleTimeout: time.Hour, Permissions: config.Permissions{Mode: config.Ask, Timeout: 8 * time.Hour}}
		db, err := store.Open(t.Context(), t.TempDir(), log)
		check(err)
		defer db.Close()
		out := outbox.New(db, []outbox.Platform{{Adapter: &f.chat}}, masker, log)
		defer out.Stop(t.Context())
		hosts := host.Hosts{Local: f, Fleet: host.NoFleet{}}
		p := &present.Presenter{Config: config.Fixed(cfg), Hosts: hosts, Outbox: out, Masker: masker}
		m, err := session.NewManager(p.Config, db, hosts, func(s *store.Session) session.Watcher { return watcher{p.Watch(s), f} }, log)
		check(err)
		defer m.Stop()
		origin := event.Origin{Conversation: outboxtest.DM, From: chat.User{Person: chat.Person{Platform: outboxtest.DM.Platform, ID: "asker"}}}
		id, err := m.Spawn(nil, store.Spec{Agent: "fake", Origin: origin}, event.Prompt{Origin: origin, Text: "work"})
		check(err)
		f.id, f.origin = id, origin
		f.env = &commands.Env{Config: p.Config, Store: db, Hosts: hosts, Sessions: m, Outbox: out, Log: log}
		f.cancel = func() {
			_, err := m.Cancel(nil, id, session.Cancellation{})
			check(err)
		}
		synctest.Wait()
		test(t, f)
	})
}

func (f *fixture) report(u acpclient.Update, then time.Duration) {
	f.listener.Update(u)
	time.Sleep(then)
	synctest.Wait()
}

func (f *fixture) find(text string) (chat.Part, bool) {
	for _, part := range f.chat.Shown() {
		if strings.Contains(part.Text, text) {
			return part, true
		}
	}
	return chat.Part{}, false
}

func (f *fixture) everSilent() bool {
	return slices.ContainsFunc(f.chat.Calls(), func(c outboxtest.Call) bool { return strings.Contains(c.Part.Text, "silent") })
}

func TestSilenceIsNoticedUntilItEnds(t *testing.T) {
	run(t, nil, func(t *testing.T, f *fixture) {
		time.Sleep(11 * time.Minute)
		if notice, _ := f.find("silent for 10m"); len(notice.Buttons) != 1 {
			t.Errorf("want a notice with Stop, got %v", f.chat.Shown())
		}
		f.report(acpclient.Text{Text: "back"}, 0)
		if _, shown := f.find("silent"); shown {
			t.Error("the notice stayed")
		}
	})
}

func TestLongSteadyTurnOnlyNotifiesAtItsEnd(t *testing.T) {
	run(t, nil, func(t *testing.T, f *fixture) {
		for range 9 {
			f.report(acpclient.Text{Text: "more "}, 5*time.Minute)
		}
		f.report(acpclient.TurnEnded{Reason: acpclient.EndTurn}, 0)
		if end, _ := f.find("Finished after 45m"); end.Notify != "asker" || f.everSilent() {
			t.Errorf("want only a notification, got %v", f.chat.Shown())
		}
		calls := len(f.chat.Calls())
		time.Sleep(time.Minute)
		if more := f.chat.Calls()[calls:]; len(more) > 0 {
			t.Errorf("calls after the end: %v", more)
		}
	})
}

func TestWaitingForApprovalIsNoSilence(t *testing.T) {
	run(t, nil, func(t *testing.T, f *fixture) {
		f.report(acpclient.Permission{Call: acpclient.ToolCall{Command: "make"}}, 45*time.Minute)
		if _, asked := f.find("wants to run"); !asked || f.everSilent() {
			t.Errorf("want only a card, got %v", f.chat.Shown())
		}
	})
}

func TestToolCallsDoNotHoldBackTextBetweenTurns(t *testing.T) {
	run(t, nil, func(t *testing.T, f *fixture) {
		f.report(acpclient.TurnEnded{Reason: acpclient.EndTurn}, 30*time.Second)
		f.report(acpclient.Text{Text: "build passed"}, 0)
		for range 4 {
			f.report(acpclient.ToolCall{ID: "busy"}, 500*time.Millisecond)
		}
		if _, shown := f.find("build passed"); !shown {
			t.Errorf("got %v", f.chat.Shown())
		}
	})
}

func TestHarnessThatDiesBeforeEachPromptIsGivenUp(t *testing.T) {
	run(t, host.ErrSessionGone, func(t *testing.T, f *fixture) {
		if notice, _ := f.find("exited"); len(notice.Buttons) != 1 {
			t.Errorf("want a notice with Retry, got %v", f.chat.Shown())
		}
	})
}

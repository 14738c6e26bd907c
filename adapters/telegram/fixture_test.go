package telegram

import (
	"context"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"path"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/acpbot/acpbot/adapters/adaptertest"
	"github.com/acpbot/acpbot/adapters/telegram/telegramtest"
	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/internal/config"
)

func open(tb testing.TB, url, token string) *adapter {
	tb.Helper()
	settings := Config{Platform: config.Platform{APIURL: url}, Token: config.Secret(token)}
	opened, err := settings.Open(slog.New(slog.DiscardHandler))
	if err != nil {
		tb.Fatal(err)
	}
	return opened.(*adapter)
}

func simulated(tb testing.TB) (*adapter, *telegramtest.Server) {
	tb.Helper()
	sim := telegramtest.New(tb)
	tb.Cleanup(func() {
		if violations := sim.TakeViolations(); len(violations) > 0 {
			tb.Errorf("violations: %q", violations)
		}
	})
	return open(tb, sim.URL, sim.Token), sim
}

const cannedToken = "1:hunter2"

// canned returns an adapter whose server gives answers that the simulator never would.
func canned(tb testing.TB, answer func(method string, r *http.Request) string) *adapter {
	tb.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.WriteString(w, answer(path.Base(r.URL.Path), r))
	}))
	tb.Cleanup(server.Close)
	return open(tb, server.URL, cannedToken)
}

type inbox chan chat.Event

func (in inbox) Put(_ context.Context, events ...chat.Event) error {
	for _, event := range events {
		in <- event
	}
	return nil
}

func (in inbox) next(t *testing.T) chat.Event {
	t.Helper()
	select {
	case event := <-in:
		return event
	case <-time.After(adaptertest.Patience):
		t.Fatal("no event came")
		return chat.Event{}
	}
}

func run(t *testing.T, a *adapter) inbox {
	in := make(inbox, 100)
	var running sync.WaitGroup
	running.Go(func() {
		if err := a.Run(t.Context(), in); err != nil {
			t.Error(err)
		}
	})
	t.Cleanup(running.Wait)
	return in
}

func wantOnly(t *testing.T, got []error, want error) {
	t.Helper()
	if len(got) != 1 || !strings.Contains(got[0].Error(), want.Error()) {
		t.Errorf("got %q, want only %q", got, want)
	}
}

func (inbox) Missed(context.Context, chat.Platform) error { return nil }

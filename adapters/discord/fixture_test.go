package discord

import (
	"context"
	"log/slog"
	"testing"
	"time"

	"github.com/acpbot/acpbot/adapters/adaptertest"
	"github.com/acpbot/acpbot/adapters/discord/discordtest"
	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/internal/config"
)

func open(s *discordtest.Server, log *slog.Logger) (chat.Adapter, error) {
	settings := Config{Platform: config.Platform{APIURL: s.URL}, Token: config.Secret(s.Token)}
	return settings.Open(log)
}

func simulated(t *testing.T) (*adapter, *discordtest.Server) {
	t.Helper()
	sim := discordtest.New(t)
	a, err := open(sim, slog.New(slog.DiscardHandler))
	check(t, err)
	t.Cleanup(func() {
		if violations := sim.TakeViolations(); len(violations) > 0 {
			t.Errorf("broken rules: %q", violations)
		}
	})
	return a.(*adapter), sim
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

type inbox struct {
	events chan chat.Event
	gaps   chan struct{}
}

func (in inbox) Put(_ context.Context, events ...chat.Event) error {
	for _, e := range events {
		in.events <- e
	}
	return nil
}

func (in inbox) Missed(context.Context, chat.Platform) error {
	in.gaps <- struct{}{}
	return nil
}

// run returns once the adapter is connected.
func run(t *testing.T, a *adapter) inbox {
	t.Helper()
	in, ended := inbox{make(chan chat.Event, 100), make(chan struct{}, 100)}, make(chan error)
	go func() { ended <- a.Run(t.Context(), in) }()
	t.Cleanup(func() {
		if err := <-ended; err != nil {
			t.Errorf("Run returned %v", err)
		}
	})
	next(t, in.gaps)
	return in
}

func next[T any](t *testing.T, from <-chan T) (v T) {
	t.Helper()
	select {
	case v = <-from:
	case <-time.After(adaptertest.Patience):
		t.Fatal("nothing came")
	}
	return v
}

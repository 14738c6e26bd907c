package discord

import (
	"log/slog"
	"testing"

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
	sim.ForbidViolations(t)
	return a.(*adapter), sim
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

package slack

import (
	"log/slog"
	"testing"

	"github.com/acpbot/acpbot/adapters/slack/slacktest"
	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/internal/config"
)

func open(s *slacktest.Server, log *slog.Logger) (chat.Adapter, error) {
	settings := Config{Platform: config.Platform{APIURL: s.URL}, BotToken: config.Secret(s.BotToken), AppToken: config.Secret(s.AppToken)}
	return settings.Open(log)
}

func simulated(t *testing.T) (*adapter, *slacktest.Server) {
	t.Helper()
	sim := slacktest.New(t)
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

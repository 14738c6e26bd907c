package telegram_test

import (
	"log/slog"
	"testing"

	"github.com/acpbot/acpbot/adapters/adaptertest"
	"github.com/acpbot/acpbot/adapters/telegram"
	"github.com/acpbot/acpbot/adapters/telegram/telegramtest"
	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/internal/config"
)

func TestContract(t *testing.T) {
	adaptertest.Run(t, telegramtest.New, func(s *telegramtest.Server, log *slog.Logger) (chat.Adapter, error) {
		settings := telegram.Config{Platform: config.Platform{APIURL: s.URL}, Token: config.Secret(s.Token)}
		return settings.Open(log)
	})
}

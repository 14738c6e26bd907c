package telegram

import (
	"context"

	"github.com/go-telegram/bot"
	"github.com/go-telegram/bot/models"

	"github.com/acpbot/acpbot/internal/locale"
)

// registerCommand puts /acp in the clients' menu. The command works without that.
func (a *adapter) registerCommand(ctx context.Context) {
	for code, language := range map[string]locale.Language{"": locale.English, "zh": locale.Chinese} {
		_, err := a.api.SetMyCommands(ctx, &bot.SetMyCommandsParams{
			Commands:     []models.BotCommand{{Command: "acp", Description: locale.TelegramMenu.Plain(language)}},
			LanguageCode: code,
		})
		if err != nil && ctx.Err() == nil {
			a.log.Warn("cannot add /acp to Telegram's menu", "error", a.translate(err))
		}
	}
}

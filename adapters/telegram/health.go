package telegram

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/go-telegram/bot"

	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/internal/locale"
)

// rivalMemory is how long a rival is reported. Two pollers take turns, so one good poll proves nothing.
const rivalMemory = time.Minute

func (a *adapter) Check(ctx context.Context) chat.Health {
	var health chat.Health
	me, err := a.api.GetMe(ctx)
	if err != nil {
		health.Failures = []error{diagnose(a.translate(err))}
		return health
	}
	health.Identity = "@" + me.Username
	if !me.CanReadAllGroupMessages {
		health.Warnings = append(health.Warnings, locale.TelegramPrivacy)
	}
	if webhook, err := a.api.GetWebhookInfo(ctx); err != nil {
		health.Failures = append(health.Failures, diagnose(a.translate(err)))
	} else if webhook.URL != "" {
		health.Failures = append(health.Failures, locale.TelegramWebhook)
	}
	if outage := a.link.Outage(); outage != nil {
		health.Failures = append(health.Failures, outage)
	} else if time.Since(time.Unix(a.rivalSeen.Load(), 0)) < rivalMemory {
		health.Warnings = append(health.Warnings, locale.TelegramRival)
	}
	health.Failures = slices.CompactFunc(health.Failures, func(a, b error) bool { return a.Error() == b.Error() })
	return health
}

// diagnose names the cause of a failure, and its fix.
func diagnose(err error) locale.Phrase {
	switch phrase, ok := errors.AsType[locale.Phrase](err); {
	case ok:
		return phrase
	case errors.Is(err, bot.ErrorUnauthorized):
		return locale.TelegramBadToken
	case isRival(err):
		return locale.TelegramRival
	case errors.Is(err, bot.ErrorConflict):
		return locale.TelegramWebhook
	}
	return locale.TelegramUnreachable.With(err)
}

func isRival(err error) bool {
	return errors.Is(err, bot.ErrorConflict) && !strings.Contains(strings.ToLower(err.Error()), "webhook")
}

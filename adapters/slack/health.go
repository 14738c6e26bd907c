package slack

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/internal/locale"
)

// scopes are those of manifest.yaml.
var scopes = []string{
	"app_mentions:read", "channels:history", "chat:write", "commands", "files:read", "files:write",
	"groups:history", "im:history", "mpim:history", "reactions:write", "users:read",
}

func (a *adapter) Check(ctx context.Context) chat.Health {
	var health chat.Health
	me, err := a.api.AuthTestContext(ctx)
	if err != nil {
		health.Failures = []error{diagnose(err)}
		return health
	}
	health.Identity = "@" + me.User
	granted := strings.Split(strings.ReplaceAll(me.Header.Get("X-OAuth-Scopes"), " ", ""), ",")
	missing := slices.DeleteFunc(slices.Clone(scopes), func(scope string) bool { return slices.Contains(granted, scope) })
	if len(missing) > 0 {
		health.Failures = append(health.Failures, locale.SlackMissingScopes.With(strings.Join(missing, ", ")))
	}
	switch outage, n := a.link.Outage(), a.connections.Load(); {
	case outage != nil:
		health.Failures = append(health.Failures, outage)
	case n > 1:
		health.Warnings = append(health.Warnings, locale.SlackRival.With(n))
	case n == 0:
		// Asking for an address tests the app token. Connecting would take events from a running bot.
		_, err := a.socketAddress(ctx)
		if _, limited := errors.AsType[*chat.RateLimitError](err); err != nil && !limited {
			health.Failures = append(health.Failures, diagnose(err))
		}
	}
	return health
}

// diagnose names the cause of a failure, and its fix.
func diagnose(err error) locale.Phrase {
	if phrase, ok := errors.AsType[locale.Phrase](err); ok {
		return phrase
	}
	if isBadToken(err) {
		return locale.SlackBadBotToken
	}
	return locale.SlackUnreachable.With(err)
}

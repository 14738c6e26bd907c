package discord

import (
	"context"
	"errors"
	"net/http"

	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/internal/locale"
)

// contentFlags say that the Message Content intent is on, for a verified application or another.
const contentFlags = 1<<18 | 1<<19

type application struct {
	ID       string `json:"id"`
	Flags    int64  `json:"flags"`
	Endpoint string `json:"interactions_endpoint_url"`
}

func (a *adapter) application(ctx context.Context) (app application, err error) {
	err = a.api.get(ctx, "/applications/@me", &app)
	return app, err
}

// Check opens no connection, which would cost an Identify.
func (a *adapter) Check(ctx context.Context) chat.Health {
	app, err := a.application(ctx)
	var me user
	if err == nil {
		me, err = a.identity(ctx)
	}
	if err != nil {
		return chat.Health{Failures: []error{diagnose(err)}}
	}
	health := chat.Health{Identity: "@" + me.Username}
	if app.Flags&contentFlags == 0 {
		health.Failures = []error{locale.DiscordIntentOff}
	} else if outage := a.link.Outage(); outage != nil {
		health.Failures = []error{outage}
	}
	if app.Endpoint != "" {
		health.Failures = append(health.Failures, locale.DiscordEndpointSet)
	}
	// The calls above have shown what else could make this one fail.
	if entry, err := a.entrance(ctx); err == nil && entry.Allowance.wait() > 0 {
		health.Warnings = []error{entry.Allowance.warning()}
	}
	return health
}

// diagnose names the cause of a failure, and its fix.
func diagnose(err error) locale.Phrase {
	switch phrase, ok := errors.AsType[locale.Phrase](err); {
	case ok:
		return phrase
	case statusOf(err) == http.StatusUnauthorized, closedWith(err, closeBadToken):
		return locale.DiscordBadToken
	case closedWith(err, closeIntentOff):
		return locale.DiscordIntentOff
	}
	return locale.DiscordUnreachable.With(err)
}

package feishu

import (
	"context"
	"errors"
	"net/http"
	"slices"

	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/internal/locale"
)

type bot struct {
	ID   chat.UserID `json:"open_id"`
	Name string      `json:"app_name"`
}

// identity returns who the bot is, and asks only once.
func (a *adapter) identity(ctx context.Context) (*bot, error) {
	if known := a.bot.Load(); known != nil {
		return known, nil
	}
	var info struct{ Bot bot }
	err := a.api.authorized(ctx, func(token string) error {
		return a.api.request(ctx, token, http.MethodGet, "/open-apis/bot/v3/info", nil, &info)
	})
	if err != nil {
		return nil, err
	}
	a.bot.Store(&info.Bot)
	return &info.Bot, nil
}

func (a *adapter) Check(ctx context.Context) chat.Health {
	me, err := a.identity(ctx)
	if err == nil {
		// This shows a wrong domain, and opens no connection that would take events.
		_, err = a.discover(ctx)
	}
	if err != nil {
		return chat.Health{Failures: []error{diagnose(err)}}
	}
	health := a.checkScopes(ctx)
	health.Identity = me.Name
	if outage := a.link.Outage(); outage != nil {
		health.Failures = append(health.Failures, outage)
	}
	return health
}

func (a *adapter) checkScopes(ctx context.Context) (health chat.Health) {
	type scope struct {
		Name   string `json:"scope_name"`
		Status int    `json:"grant_status"`
	}
	var list struct{ Scopes []scope }
	if err := a.api.call(ctx, http.MethodGet, "application/v6/scopes", nil, &list); err != nil {
		return chat.Health{Warnings: []error{locale.FeishuScopesUnknown.With(err.Error())}}
	}
	has := func(names ...string) bool {
		const granted = 1
		return slices.ContainsFunc(list.Scopes, func(s scope) bool { return s.Status == granted && slices.Contains(names, s.Name) })
	}
	// need takes a scope, and then the broader ones that include it.
	need := func(complaints *[]error, names ...string) {
		if !has(names...) {
			*complaints = append(*complaints, locale.FeishuMissingScope.With(names[0]))
		}
	}
	need(&health.Failures, "im:message:send_as_bot", "im:message")
	need(&health.Failures, "im:message:update", "im:message")
	need(&health.Failures, "im:message:readonly", "im:message")
	need(&health.Failures, "im:message.p2p_msg:readonly", "im:message.p2p_msg")
	need(&health.Warnings, "im:message.group_at_msg:readonly", "im:message.group_at_msg", "im:message.group_msg")
	need(&health.Warnings, "im:message.reactions:write_only", "im:message")
	need(&health.Warnings, "im:chat:read", "im:chat:readonly", "im:chat")
	need(&health.Warnings, "im:resource")
	need(&health.Warnings, "cardkit:card:write")
	if !has("im:message.group_msg") {
		health.Warnings = append(health.Warnings, locale.FeishuMentionsOnly)
	}
	return health
}

// diagnose names the cause of a failure, and its fix.
func diagnose(err error) locale.Phrase {
	switch phrase, ok := errors.AsType[locale.Phrase](err); {
	case ok:
		return phrase
	case refused(err, codeWrongDomain):
		return locale.FeishuWrongDomain
	case refused(err, codeAuthFailed, codeForbidden):
		return locale.FeishuBadCredentials.With(err.Error())
	case refused(err, codeNoBot, codeNoBotInfo):
		return locale.FeishuNoBot
	case refused(err, codeTooManyLinks):
		return locale.FeishuRival
	}
	return locale.FeishuUnreachable.With(err.Error())
}

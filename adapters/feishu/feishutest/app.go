package feishutest

import (
	"fmt"

	"github.com/acpbot/acpbot/adapters/adaptertest"
	"github.com/acpbot/acpbot/chat"
)

const platform chat.Platform = "feishu"

// Platform implements [adaptertest.Simulator].
func (*Server) Platform() chat.Platform { return platform }

// Section implements [adaptertest.Simulator].
func (s *Server) Section() string {
	return fmt.Sprintf("app_id: %s\napp_secret: %s\napi_url: %s\n", AppID, AppSecret, s.URL)
}

// Secrets implements [adaptertest.Simulator].
func (*Server) Secrets() []string { return []string{AppSecret} }

// Revoke implements [adaptertest.Simulator].
func (s *Server) Revoke() { s.locked(func() { s.revoked = true }) }

// ExpireToken ends the life of the access token.
func (s *Server) ExpireToken() { s.locked(func() { s.token = s.newID("t-") }) }

// MoveToLark makes the app one of the other domain.
func (s *Server) MoveToLark() { s.locked(func() { s.lark = true }) }

// WithdrawScope takes a scope from the app.
func (s *Server) WithdrawScope(scope string) { s.locked(func() { s.lacking[scope] = true }) }

func (s *Server) grant(r *request) (any, *refusal) {
	if s.revoked || r.ID != AppID || r.Secret != AppSecret {
		return nil, refuse(10014, "app secret invalid")
	}
	return whole{"code": 0, "tenant_access_token": s.token, "expire": 7200}, nil
}

func (s *Server) botInfo(*request) (any, *refusal) {
	return whole{"code": 0, "bot": object{"app_name": adaptertest.Bot, "open_id": s.UserID(adaptertest.Bot)}}, nil
}

func (s *Server) listScopes(*request) (any, *refusal) {
	var scopes []object
	for _, name := range []string{
		"im:message:send_as_bot", "im:message.p2p_msg:readonly", "im:message.group_at_msg:readonly", "im:message.group_msg", "im:chat:read",
		"im:message:readonly", "im:message:update", "im:message.reactions:write_only", "im:resource", "cardkit:card:write",
	} {
		if !s.lacking[name] {
			scopes = append(scopes, object{"scope_name": name, "grant_status": 1})
		}
	}
	return object{"scopes": scopes}, nil
}

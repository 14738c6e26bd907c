package acpclient

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/coder/acp-go-sdk"
)

// loginMethods returns the ways to sign in that the harness carries out itself.
// Any other type, known or not, needs the client to do something first.
func loginMethods(handshake json.RawMessage) (ids []string) {
	var result struct {
		AuthMethods []struct {
			ID, Type string
			Meta     struct {
				// Some harnesses mark a terminal method only here.
				Type     string          `json:"type"`
				Terminal json.RawMessage `json:"terminal-auth"`
			} `json:"_meta"`
		}
	}
	if json.Unmarshal(handshake, &result) != nil {
		return nil
	}
	for _, m := range result.AuthMethods {
		if (m.Type == "" || m.Type == "agent") && m.Meta.Type != "terminal" && !present(m.Meta.Terminal) {
			ids = append(ids, m.ID)
		}
	}
	return ids
}

// Authenticate asks the harness to sign in. It refuses a method that the harness did not
// offer or that needs a terminal. ACP does not say which methods open a browser.
func (c *Conn) Authenticate(ctx context.Context, method string) error {
	c.mu.Lock()
	usable := slices.Contains(c.logins, method)
	c.mu.Unlock()
	if !usable {
		return &Failure{Cause: Refused, Detail: "the harness has no such method that works without a terminal"}
	}
	return c.call(ctx, acp.AgentMethodAuthenticate, acp.AuthenticateRequest{MethodId: acp.AuthMethodId(method)}, reply.failure)
}

package feishu

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"time"

	larkcore "github.com/larksuite/oapi-sdk-go/v3/core"

	"github.com/acpbot/acpbot/adapters/transport"
	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/internal/locale"
)

// An api makes calls with the SDK's core. It keeps the token itself, since the
// SDK's cache is shared by the whole process and offers a refused token again.
type api struct {
	sdk    larkcore.Config
	client *transport.Client
	holds  transport.Holds

	// busy guards the token. Unlike with a mutex, a caller can give up waiting for a renewal that hangs.
	busy    chan struct{}
	token   string
	renewAt time.Time
}

func newAPI(server, id, secret string, client *transport.Client) *api {
	return &api{client: client, busy: make(chan struct{}, 1), sdk: larkcore.Config{
		BaseUrl: server, AppId: id, AppSecret: secret, AppType: larkcore.AppTypeSelfBuilt,
		HttpClient: client, Logger: silence{}, Serializable: compactJSON{},
	}}
}

// call makes a request as the app, and decodes the "data" of the answer into result, unless that is nil.
func (c *api) call(ctx context.Context, method, path string, body, result any) error {
	return c.authorized(ctx, func(token string) error {
		return c.request(ctx, token, method, "/open-apis/"+path, body, &struct{ Data any }{result})
	})
}

// authorized calls do with a token, and once more with a new one if Feishu has withdrawn that.
func (c *api) authorized(ctx context.Context, do func(token string) error) error {
	token, err := c.currentToken(ctx, "")
	if err != nil {
		return err
	}
	if err := do(token); !isBadToken(err) {
		return err
	}
	if token, err = c.currentToken(ctx, token); err != nil {
		return err
	}
	return do(token)
}

func (c *api) currentToken(ctx context.Context, stale string) (string, error) {
	select {
	case c.busy <- struct{}{}:
		defer func() { <-c.busy }()
	case <-ctx.Done():
		return "", ctx.Err()
	}
	if c.token != stale && time.Now().Before(c.renewAt) {
		return c.token, nil
	}
	credentials := struct {
		ID     string `json:"app_id"`
		Secret string `json:"app_secret"`
	}{c.sdk.AppId, c.sdk.AppSecret}
	var grant struct {
		Token  string `json:"tenant_access_token"`
		Expire time.Duration
	}
	err := c.request(ctx, "", http.MethodPost, "/open-apis/auth/v3/tenant_access_token/internal", credentials, &grant)
	if errors.Is(err, chat.ErrRejected) { // The call that needs the token must wait, not be dropped.
		return "", locale.FeishuBadCredentials.With(err.Error())
	} else if err != nil {
		return "", err
	}
	c.token, c.renewAt = grant.Token, time.Now().Add(grant.Expire*time.Second-5*time.Minute)
	return c.token, nil
}

// request decodes the whole answer into result. An empty token sends none.
func (c *api) request(ctx context.Context, token, method, path string, body, result any) error {
	route := routeOf(method, path)
	if err := c.holds.Check(route); err != nil {
		return err
	}
	resp, err := larkcore.Request(ctx, &larkcore.ApiReq{HttpMethod: method, ApiPath: path, Body: body}, &c.sdk, larkcore.WithTenantAccessToken(token))
	if err != nil {
		return err
	}
	if err := verdict(resp.StatusCode, resp.Header, resp.RawBody); err != nil {
		if limit, ok := errors.AsType[appLimit](err); ok {
			c.holds.Begin(route, limit.RetryAfter)
		}
		return err
	}
	return json.Unmarshal(resp.RawBody, result)
}

// routeOf names a call whatever its arguments, by leaving out each step of its path that is no plain word.
func routeOf(method, path string) string {
	path, _, _ = strings.Cut(path, "?")
	steps := strings.Split(path, "/")
	for i, step := range steps {
		if strings.ContainsAny(step, "_0123456789") {
			steps[i] = "*"
		}
	}
	return method + " " + strings.Join(steps, "/")
}

func messagePath(id chat.MessageID) string { return "im/v1/messages/" + url.PathEscape(string(id)) }

// compactJSON leaves <, > and & at one byte each, since limits count the bytes of a request.
type compactJSON struct{}

func (compactJSON) Serialize(v any) ([]byte, error) {
	var b bytes.Buffer
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(v)
	return bytes.TrimSpace(b.Bytes()), err
}

func (compactJSON) Deserialize(data []byte, v any) error { return json.Unmarshal(data, v) }

// encode returns one of this package's own structs as the JSON that Feishu wants inside a string.
func encode(v any) string {
	data, _ := compactJSON{}.Serialize(v) // They hold nothing that JSON cannot.
	return string(data)
}

// silence drops the SDK's log, which only repeats the errors that it returns.
type silence struct{}

func (silence) Debug(context.Context, ...any) {}
func (silence) Info(context.Context, ...any)  {}
func (silence) Warn(context.Context, ...any)  {}
func (silence) Error(context.Context, ...any) {}

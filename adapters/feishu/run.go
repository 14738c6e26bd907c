package feishu

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/internal/locale"
)

// An endpoint is where to connect, once. Its address holds credentials.
type endpoint struct {
	URL          string
	ClientConfig struct{ PingInterval time.Duration }
}

func (a *adapter) discover(ctx context.Context) (endpoint, error) {
	var answer struct{ Data endpoint }
	credentials := struct{ AppID, AppSecret string }{a.api.sdk.AppId, a.api.sdk.AppSecret}
	err := a.api.request(ctx, "", http.MethodPost, "/callback/ws/endpoint", credentials, &answer)
	return answer.Data, err
}

func (a *adapter) Run(ctx context.Context, inbox chat.Inbox) error {
	defer a.api.client.CloseIdleConnections()
	inbox = a.link.Inbox(inbox, locale.FeishuNotStored)
	a.link.Keep(ctx, a.log, diagnose, func() error { return a.connect(ctx, inbox) })
	return nil
}

// connect serves one connection until it fails.
func (a *adapter) connect(ctx context.Context, inbox chat.Inbox) error {
	if _, err := a.identity(ctx); err != nil {
		return err
	}
	at, err := a.discover(ctx)
	if err != nil {
		return err
	}
	address, err := url.Parse(at.URL)
	if err != nil {
		return errors.New("the address of the connection is malformed")
	}
	socket, header, err := a.api.client.Dial(ctx, at.URL)
	if err != nil && header.Get("Handshake-Autherrcode") == strconv.Itoa(codeTooManyLinks) {
		return locale.FeishuRival
	}
	if err != nil {
		return err
	}
	defer socket.Close()
	if err := inbox.Missed(ctx, platform); err != nil {
		return err
	}
	c := connection{adapter: a, inbox: inbox, socket: socket, pingEvery: cmp.Or(max(at.ClientConfig.PingInterval, 0), 120) * time.Second}
	c.service, _ = strconv.ParseUint(address.Query().Get("service_id"), 10, 31)
	return c.serve(ctx)
}

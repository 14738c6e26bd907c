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
	return a.link.keep(ctx, a.log, func(connected func()) error { return a.connect(ctx, inbox, connected) })
}

// connect serves one connection until it fails.
func (a *adapter) connect(ctx context.Context, inbox chat.Inbox, connected func()) error {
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
	socket, err := a.dial(ctx, at.URL)
	if err != nil {
		return err
	}
	defer socket.Close()
	if err := inbox.Missed(ctx, platform); err != nil {
		return locale.FeishuNotStored.With(err.Error())
	}
	connected()
	c := connection{adapter: a, inbox: inbox, socket: socket, pingEvery: cmp.Or(max(at.ClientConfig.PingInterval, 0), 120) * time.Second}
	c.service, _ = strconv.ParseUint(address.Query().Get("service_id"), 10, 31)
	return c.serve(ctx)
}

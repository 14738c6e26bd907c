package slack

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"sync/atomic"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/gorilla/websocket"

	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/internal/locale"
)

// A link remembers why there is no connection.
type link struct{ outage atomic.Pointer[locale.Phrase] }

func (l *link) Outage() error {
	if outage := l.outage.Load(); outage != nil {
		return *outage
	}
	return nil
}

func (a *adapter) Run(ctx context.Context, inbox chat.Inbox) error {
	defer a.client.CloseIdleConnections()
	pauses := backoff.ExponentialBackOff{InitialInterval: 250 * time.Millisecond, RandomizationFactor: 0.3, Multiplier: 2, MaxInterval: time.Minute}
	for {
		err := a.listen(ctx, inbox, func() {
			a.link.outage.Store(nil)
			pauses.Reset()
		})
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if err != nil {
			outage := diagnose(err)
			if before := a.link.outage.Swap(&outage); before == nil || before.Error() != outage.Error() {
				a.log.Warn("not receiving from Slack; retrying", "error", outage.Error())
			}
		}
		pause := pauses.NextBackOff()
		if limit, ok := errors.AsType[*chat.RateLimitError](err); ok {
			pause = limit.RetryAfter
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (a *adapter) dial(ctx context.Context, address string) (*websocket.Conn, error) {
	dialer := websocket.Dialer{Proxy: http.ProxyFromEnvironment, HandshakeTimeout: 10 * time.Second}
	if proxy, err := url.Parse(a.proxy); a.proxy != "" && err == nil {
		dialer.Proxy = http.ProxyURL(proxy)
	}
	conn, _, err := dialer.DialContext(ctx, address, nil) //nolint:bodyclose // the dialer has read it
	return conn, err
}

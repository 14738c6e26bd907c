package feishu

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"net/url"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/gorilla/websocket"

	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/internal/locale"
)

// A link keeps a connection up, and remembers why it is down.
type link struct {
	outage atomic.Pointer[locale.Phrase]
	// worked is set once the present connection has brought an event to disk.
	worked atomic.Bool
}

// Outage returns why there is no connection, or nil.
func (l *link) Outage() error {
	if outage := l.outage.Load(); outage != nil {
		return *outage
	}
	return nil
}

func (l *link) keep(ctx context.Context, log *slog.Logger, connect func(connected func()) error) error {
	pauses := backoff.ExponentialBackOff{InitialInterval: 250 * time.Millisecond, RandomizationFactor: 0.3, Multiplier: 2, MaxInterval: 30 * time.Second}
	for {
		began := time.Now()
		err := connect(func() { l.outage.Store(nil) })
		if ctx.Err() != nil {
			return ctx.Err()
		}
		outage := diagnose(err)
		if before := l.outage.Swap(&outage); before == nil || before.Error() != outage.Error() {
			log.Warn("not receiving from Feishu; retrying", "error", outage.Error())
		}
		if l.worked.Swap(false) || time.Since(began) > time.Minute {
			pauses.Reset()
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
	socket, resp, err := dialer.DialContext(ctx, address, nil) //nolint:bodyclose // the dialer has read it
	if err != nil && resp != nil {
		if code, _ := strconv.Atoi(resp.Header.Get("Handshake-Autherrcode")); code == codeTooManyLinks {
			return nil, locale.FeishuRival
		}
	}
	return socket, err
}

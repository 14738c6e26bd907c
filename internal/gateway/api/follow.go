package api

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/gorilla/websocket"

	"github.com/acpbot/acpbot/internal/event"
)

// PingEvery is how often the gateway pings a WebSocket. Either side gives up after three times that.
const PingEvery = 15 * time.Second

// A Following says what to follow.
type Following struct {
	Session event.SessionID
	// From is the first event wanted.
	From event.Seq
	// Patience is how long the gateway may be out of reach. Zero means for ever.
	Patience time.Duration
	// Visit gets each update once and in order, also across lost connections. It may take
	// its time, which delays nobody else. Its error ends the following.
	Visit func(Update) error
	// Lost, if set, is told when the connection breaks.
	Lost func(error)
}

// Follow passes on a session's updates until ctx ends, or, without an error, until the session has.
func (c *Client) Follow(ctx context.Context, f Following) error {
	follower := follower{Following: f, client: c}
	pauses := &backoff.ExponentialBackOff{InitialInterval: 50 * time.Millisecond, RandomizationFactor: 0.3, Multiplier: 2, MaxInterval: 2 * time.Second}
	for {
		conn, err := backoff.Retry(ctx, func() (*websocket.Conn, error) { return follower.dial(ctx) },
			backoff.WithBackOff(pauses), backoff.WithMaxElapsedTime(f.Patience))
		if err != nil {
			return err
		}
		broken, err := follower.read(ctx, conn)
		if !broken || ctx.Err() != nil {
			return cmp.Or(ctx.Err(), err)
		}
		if f.Lost != nil {
			f.Lost(err)
		}
	}
}

type follower struct {
	Following
	client *Client
	// turn is the first event of the running turn, from which the gateway learns what its notices refer to.
	turn event.Seq
}

func (f *follower) dial(ctx context.Context) (*websocket.Conn, error) {
	query := url.Values{"from": number(f.From), "turn": number(f.turn)}
	address, err := f.client.Locate()
	if err != nil {
		return nil, err
	}
	dialer := *websocket.DefaultDialer
	dialer.Proxy = address.proxy
	events := address.url(sessionPath(string(f.Session)) + "/events?" + query.Encode())
	conn, response, err := dialer.DialContext(ctx, "ws"+strings.TrimPrefix(events, "http"), f.client.header(address))
	if response == nil || err == nil {
		return conn, unreached(err)
	}
	defer response.Body.Close()
	err = refusal(response)
	// A token that has changed meanwhile was that of the daemon's previous run.
	if now, _ := f.client.Locate(); response.StatusCode < http.StatusInternalServerError && now.Token == address.Token {
		err = backoff.Permanent(err)
	}
	return nil, err
}

func (f *follower) read(ctx context.Context, conn *websocket.Conn) (broken bool, err error) {
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { conn.Close() })()
	answerPing, expect := conn.PingHandler(), func() error { return conn.SetReadDeadline(time.Now().Add(3 * PingEvery)) }
	conn.SetPingHandler(func(data string) error { return errors.Join(expect(), answerPing(data)) })
	for {
		var updates []Update
		switch err := cmp.Or(expect(), conn.ReadJSON(&updates)); {
		case websocket.IsCloseError(err, websocket.CloseNormalClosure):
			return false, nil
		case err != nil:
			return true, err
		}
		for _, u := range updates {
			f.advance(u.Record)
			if err := f.Visit(u); err != nil {
				return false, err
			}
		}
	}
}

func (f *follower) advance(r *event.Record) {
	if r == nil {
		return
	}
	f.From = r.Seq + 1
	switch r.Event.(type) {
	case event.TurnStarted:
		f.turn = r.Seq
	case event.TurnEnded:
		f.turn = 0
	}
}

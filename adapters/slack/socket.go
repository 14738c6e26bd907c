package slack

import (
	"context"
	"encoding/json"
	"slices"
	"sync"
	"time"

	"github.com/gorilla/websocket"

	"github.com/acpbot/acpbot/adapters/transport"
	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/internal/locale"
)

const (
	// silence is how long a connection may go without a ping or a message. Slack pings several times as often.
	silence = 30 * time.Second
	// clickPatience leaves half of Slack's three seconds to the network and a first look at the person's name.
	clickPatience = 1500 * time.Millisecond
	// twinMemory is how many mentions are remembered. The core drops a twin that comes later.
	twinMemory = 32
)

// An envelope is one message of Socket Mode. The SDK's client is not used for these: it cannot
// acknowledge what it fails to decode, nor tell whether an acknowledgement was written.
type envelope struct {
	Type        string          `json:"type"`
	ID          string          `json:"envelope_id"`
	Payload     json.RawMessage `json:"payload"`
	Reason      string          `json:"reason"`
	Connections int64           `json:"num_connections"`
}

// A socket is one connection. None resumes an earlier one.
type socket struct {
	*adapter
	conn     *transport.Socket
	inbox    chat.Inbox
	bot      chat.UserID
	mentions []chat.EventID
}

func (a *adapter) Run(ctx context.Context, inbox chat.Inbox) error {
	defer a.client.CloseIdleConnections()
	inbox = a.link.Inbox(inbox, locale.SlackNotStored)
	a.link.Keep(ctx, a.log, diagnose, func() error { return a.listen(ctx, inbox) })
	return nil
}

// listen serves one connection, and returns nil if Slack asks for a new one.
func (a *adapter) listen(ctx context.Context, inbox chat.Inbox) error {
	me, err := a.identity(ctx)
	if err != nil {
		return err
	}
	address, err := a.socketAddress(ctx)
	if err != nil {
		return err
	}
	conn, _, err := a.client.Dial(ctx, address)
	if err != nil {
		return err
	}
	// Until Slack hears of the end, it sends this connection a share of the events.
	hangUp := sync.OnceFunc(func() { conn.HangUp(websocket.CloseNormalClosure) })
	defer hangUp()
	defer context.AfterFunc(ctx, hangUp)()
	s := &socket{adapter: a, conn: conn, inbox: inbox, bot: chat.UserID(me.UserID)}
	return s.serve(ctx)
}

func (a *adapter) socketAddress(ctx context.Context) (string, error) {
	_, address, err := a.api.StartSocketModeContext(ctx)
	if isBadToken(err) || refused(err, "missing_scope") {
		return "", locale.SlackBadAppToken
	}
	return address, translate(err)
}

func (s *socket) serve(ctx context.Context) error {
	pong := s.conn.PingHandler()
	s.conn.SetPingHandler(func(data string) error {
		s.conn.Expect(silence)
		return pong(data)
	})
	for {
		s.conn.Expect(silence)
		_, data, err := s.conn.ReadMessage()
		if err != nil {
			return err
		}
		var e envelope
		switch err := json.Unmarshal(data, &e); {
		case err != nil:
			s.log.Warn("skipping a malformed message from Slack", "error", err)
		case e.Type == "hello":
			s.connections.Store(e.Connections)
			if err := s.inbox.Missed(ctx, platform); err != nil {
				return err
			}
		case e.Type == "disconnect" && e.Reason == "link_disabled":
			return locale.SlackSocketModeOff
		case e.Type == "disconnect":
			return nil
		case e.ID != "":
			if err := s.receive(ctx, e); err != nil {
				return err
			}
		}
	}
}

// receive stores an envelope's event, and only then acknowledges it.
func (s *socket) receive(ctx context.Context, e envelope) error {
	event, err := s.decode(ctx, s.bot, e)
	if err != nil {
		s.log.Warn("skipping a malformed event from Slack", "type", e.Type, "error", err)
	}
	if event == nil || slices.Contains(s.mentions, event.ID) {
		return s.acknowledge(e.ID)
	}
	if event.Click != nil {
		// The client's spinner turns until the click has its answer.
		return s.clicks.Put(ctx, s.inbox, *event, clickPatience, func(struct{}) error { return s.acknowledge(e.ID) })
	}
	if err := s.inbox.Put(ctx, *event); err != nil {
		return err
	}
	if event.Message != nil && event.Message.Mentioned {
		s.mentions = append(s.mentions[max(0, len(s.mentions)-twinMemory):], event.ID)
	}
	return s.acknowledge(e.ID)
}

func (s *socket) acknowledge(id string) error {
	return s.conn.SendJSON(struct {
		ID string `json:"envelope_id"`
	}{id})
}

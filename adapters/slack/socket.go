package slack

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/gorilla/websocket"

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
	conn     *websocket.Conn
	inbox    chat.Inbox
	bot      chat.UserID
	writing  sync.Mutex
	mentions []chat.EventID
}

func (a *adapter) Run(ctx context.Context, inbox chat.Inbox) error {
	defer a.client.CloseIdleConnections()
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
	hangUp := sync.OnceFunc(func() {
		// Until Slack hears of the end, it sends this connection a share of the events.
		_ = conn.WriteControl(websocket.CloseMessage, websocket.FormatCloseMessage(websocket.CloseNormalClosure, ""), time.Now().Add(time.Second))
		_ = conn.Close()
	})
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
	s.conn.SetPingHandler(func(data string) error { return errors.Join(s.expect(), pong(data)) })
	for {
		if err := s.expect(); err != nil {
			return err
		}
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
				return locale.SlackNotStored.With(err)
			}
			s.link.Up()
		case e.Type == "disconnect" && e.Reason == "link_disabled":
			return locale.SlackSocketModeOff
		case e.Type == "disconnect":
			return nil
		case e.ID != "":
			if err := s.receive(ctx, e); err != nil {
				return err
			}
			s.link.Worked()
		}
	}
}

func (s *socket) expect() error { return s.conn.SetReadDeadline(time.Now().Add(silence)) }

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
		return s.receiveClick(ctx, e.ID, *event)
	}
	if err := s.inbox.Put(ctx, *event); err != nil {
		return locale.SlackNotStored.With(err)
	}
	if event.Message != nil && event.Message.Mentioned {
		s.mentions = append(s.mentions[max(0, len(s.mentions)-twinMemory):], event.ID)
	}
	return s.acknowledge(e.ID)
}

// receiveClick keeps the client's spinner turning until the click has its answer.
func (s *socket) receiveClick(ctx context.Context, id string, click chat.Event) error {
	drop := s.clicks.Hold(ctx, click.Click.Ref, clickPatience, func(struct{}) error { return s.acknowledge(id) })
	if err := s.inbox.Put(ctx, click); err != nil {
		drop()
		return locale.SlackNotStored.With(err)
	}
	return nil
}

func (s *socket) acknowledge(id string) error {
	s.writing.Lock()
	defer s.writing.Unlock()
	if err := s.conn.SetWriteDeadline(time.Now().Add(silence)); err != nil {
		return err
	}
	return s.conn.WriteJSON(struct {
		ID string `json:"envelope_id"`
	}{id})
}

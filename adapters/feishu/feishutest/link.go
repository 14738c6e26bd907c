package feishutest

import (
	"encoding/json"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gorilla/websocket"

	"github.com/acpbot/acpbot/adapters/adaptertest"
	"github.com/acpbot/acpbot/adapters/feishu/internal/frame"
)

const (
	serviceID     = 33554678
	fragmentBytes = 32 << 10
	clickDeadline = 3 * time.Second
)

// link is the state of the long connection. Feishu's timed retries are played as
// one more delivery to each new connection.
type link struct {
	conn    *websocket.Conn
	writes  adaptertest.Queue
	pending []*delivery
	latest  *delivery
}

type delivery struct {
	id, kind string
	event    any
	click    *click
}

func (s *Server) endpoint(r *request) (any, *refusal) {
	switch {
	case s.lark:
		return nil, refuse(1000040351, "Incorrect domain name")
	case s.revoked || r.AppID != AppID || r.AppSecret != AppSecret:
		return nil, refuse(514, "auth failed")
	}
	return object{
		"URL":          strings.Replace(s.URL, "http", "ws", 1) + "/ws?device_id=1&service_id=" + strconv.Itoa(serviceID),
		"ClientConfig": object{"ReconnectCount": -1, "ReconnectInterval": 120, "ReconnectNonce": 30, "PingInterval": 120},
	}, nil
}

func (s *Server) accept(w http.ResponseWriter, r *http.Request) {
	conn, err := new(websocket.Upgrader).Upgrade(w, r, nil)
	if err != nil {
		return
	}
	s.locked(func() {
		s.hangUp()
		s.conn, s.writes = conn, adaptertest.Queue{}
		for _, d := range s.pending {
			s.transmit(d)
		}
	})
	for {
		kind, data, err := conn.ReadMessage()
		if err != nil {
			break
		}
		f, err := frame.Unmarshal(data)
		if err != nil || kind != websocket.BinaryMessage || f.Service != serviceID {
			s.NoteViolation("bad frame %q", data)
			continue
		}
		s.locked(func() { s.take(f) })
	}
	s.locked(func() {
		if s.conn == conn {
			s.hangUp()
		}
	})
}

func (s *Server) hangUp() {
	if s.conn == nil {
		return
	}
	_ = s.conn.Close()
	s.conn = nil
	// Clicks are not retried.
	s.pending = slices.DeleteFunc(s.pending, func(d *delivery) bool { return d.click != nil })
	s.NoteUnacknowledged(len(s.pending))
}

func (s *Server) queue(f frame.Frame) {
	if conn := s.conn; conn != nil {
		f.Service = serviceID
		s.writes.Add(func() { _ = conn.WriteMessage(websocket.BinaryMessage, f.Marshal()) }) // The reader sees a failure too.
	}
}

func (s *Server) take(f frame.Frame) {
	if f.Method == frame.Control {
		if f.Header("type") == "ping" {
			s.queue(frame.Frame{Headers: []frame.Header{{Key: "type", Value: "pong"}}})
		}
		return
	}
	var ack struct {
		Code int
		Data []byte
	}
	if err := json.Unmarshal(f.Payload, &ack); err != nil || f.Header("biz_rt") == "" {
		s.NoteViolation("bad acknowledgement %q", f.Payload)
	}
	i := slices.IndexFunc(s.pending, func(d *delivery) bool { return d.id == f.Header("message_id") })
	if i < 0 || ack.Code != http.StatusOK {
		return
	}
	if c := s.pending[i].click; c != nil {
		s.answered(c, ack.Data)
	}
	s.pending = slices.Delete(s.pending, i, i+1)
	s.NoteUnacknowledged(len(s.pending))
}

func (s *Server) answered(c *click, data []byte) {
	var answer struct{ Toast struct{ Content string } }
	if err := json.Unmarshal(data, &answer); err != nil && data != nil {
		s.NoteViolation("bad answer to a click: %q", data)
	}
	if late := time.Since(c.at); late > clickDeadline {
		s.NoteViolation("a click was answered after %s", late)
	}
	s.NoteToast(c.on.ref.Conversation, c.id, answer.Toast.Content)
}

func (s *Server) emit(d delivery) {
	if d.id == "" {
		d.id = s.newID("event")
	}
	s.latest, s.pending = &d, append(s.pending, &d)
	s.NoteUnacknowledged(len(s.pending))
	s.transmit(&d)
}

func (s *Server) transmit(d *delivery) {
	payload := []byte(encode(object{"schema": "2.0", "header": object{"event_id": d.id, "event_type": d.kind}, "event": d.event}))
	fragments := slices.Collect(slices.Chunk(payload, fragmentBytes))
	for seq, fragment := range fragments {
		s.queue(frame.Frame{Method: frame.Data, Payload: fragment, Headers: []frame.Header{
			{Key: "type", Value: "event"},
			{Key: "message_id", Value: d.id},
			{Key: "sum", Value: strconv.Itoa(len(fragments))},
			{Key: "seq", Value: strconv.Itoa(seq)},
		}})
	}
}

// Emit delivers any event, well formed or not.
func (s *Server) Emit(kind, event string) {
	s.locked(func() { s.emit(delivery{kind: kind, event: json.RawMessage(event)}) })
}

// Redeliver implements [adaptertest.Simulator]. A message comes again under a new event ID.
func (s *Server) Redeliver() {
	s.locked(func() {
		again := *s.latest
		if again.click == nil {
			again.id = ""
		}
		s.emit(again)
	})
}

// Disconnect implements [adaptertest.Simulator].
func (s *Server) Disconnect() { s.locked(s.hangUp) }

// DropPending gives up on the events that wait for the bot, as Feishu does after its last retry.
func (s *Server) DropPending() {
	s.locked(func() {
		s.pending = nil
		s.NoteUnacknowledged(0)
	})
}

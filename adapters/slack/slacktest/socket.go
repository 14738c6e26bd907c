package slacktest

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/gorilla/websocket"

	"github.com/acpbot/acpbot/adapters/adaptertest"
)

// socket is the state of Socket Mode.
type socket struct {
	conn    *websocket.Conn
	writes  adaptertest.Queue
	tickets []string
	rivals  int
	// cut is set from Disconnect to the next connection. Otherwise an event waits for one, as Slack's retries do.
	cut     bool
	unacked []*envelope
	latest  object
}

type envelope struct {
	ID      string `json:"envelope_id,omitempty"`
	Type    string `json:"type"`
	Reason  string `json:"reason,omitempty"`
	Payload any    `json:"payload,omitempty"`
	Count   int    `json:"num_connections,omitempty"`

	sent  time.Time
	click *click
}

func (s *Server) openConnection(url.Values) (object, error) {
	ticket := s.newID("ticket")
	s.tickets = append(s.tickets, ticket)
	return object{"url": "ws" + strings.TrimPrefix(s.URL, "http") + "/link?ticket=" + ticket}, nil
}

func (s *Server) serveSocket(w http.ResponseWriter, r *http.Request) {
	conn := s.accept(w, r)
	if conn == nil {
		return
	}
	go ping(r.Context(), conn)
	for ack := (envelope{}); conn.ReadJSON(&ack) == nil; ack = (envelope{}) {
		s.acknowledge(ack)
	}
	_ = conn.Close() // It is broken already.
	defer s.lock()()
	if s.conn == conn {
		s.conn = nil
	}
}

func ping(ctx context.Context, conn *websocket.Conn) {
	for tick := time.Tick(10 * time.Second); ; {
		select {
		case <-ctx.Done():
			return
		case <-tick:
			_ = conn.WriteControl(websocket.PingMessage, nil, time.Time{}) // The reader notices a failure.
		}
	}
}

func (s *Server) accept(w http.ResponseWriter, r *http.Request) *websocket.Conn {
	defer s.lock()()
	i := slices.Index(s.tickets, r.FormValue("ticket"))
	if i < 0 {
		s.NoteViolation("a socket's address was used twice, or made up")
		w.WriteHeader(http.StatusUnauthorized)
		return nil
	}
	s.tickets = slices.Delete(s.tickets, i, i+1)
	conn, err := (&websocket.Upgrader{}).Upgrade(w, r, nil)
	if err != nil {
		return nil
	}
	s.conn, s.writes, s.cut = conn, adaptertest.Queue{}, false
	// Only events are sent again.
	s.unacked = slices.DeleteFunc(s.unacked, func(e *envelope) bool { return e.Type != "events_api" && !e.sent.IsZero() })
	s.NoteUnacknowledged(len(s.unacked))
	s.queue(&envelope{Type: "hello", Count: 1 + s.rivals})
	s.queue(s.unacked...)
	return conn
}

func (s *Server) queue(envelopes ...*envelope) {
	conn := s.conn
	if conn == nil {
		return
	}
	for _, e := range envelopes {
		e.sent = time.Now()
		data := adaptertest.JSON(e)
		s.writes.Add(func() { _ = conn.WriteMessage(websocket.TextMessage, data) }) // The reader notices a failure.
	}
}

func (s *Server) acknowledge(ack envelope) {
	defer s.lock()()
	i := slices.IndexFunc(s.unacked, func(e *envelope) bool { return e.ID == ack.ID })
	if i < 0 {
		return
	}
	if ack.Payload != nil {
		s.NoteViolation("an acknowledgement carries a payload, which is not simulated")
	}
	if e := s.unacked[i]; e.click != nil {
		if late := time.Since(e.sent); late > deadline {
			s.NoteViolation("a click was acknowledged after %s", late)
		}
		if !e.click.answered {
			s.NoteToast(e.click.in, e.click.id, "")
		}
		e.click.acknowledged = true
	}
	s.unacked = slices.Delete(s.unacked, i, i+1)
	s.NoteUnacknowledged(len(s.unacked))
}

func (s *Server) deliver(kind string, payload any, c *click) {
	if s.cut && kind == "events_api" {
		return
	}
	e := &envelope{ID: s.newID("envelope"), Type: kind, Payload: payload, click: c}
	s.unacked = append(s.unacked, e)
	s.NoteUnacknowledged(len(s.unacked))
	s.queue(e)
}

func (s *Server) emit(event object) {
	s.latest = object{"type": "event_callback", "team_id": team, "event_id": s.newID("Ev"), "event": event}
	s.deliver("events_api", s.latest, nil)
}

// Deliver sends an envelope of a type with any payload, sound or not.
func (s *Server) Deliver(kind string, payload any) {
	defer s.lock()()
	s.deliver(kind, payload, nil)
}

// Redeliver implements [adaptertest.Simulator].
func (s *Server) Redeliver() {
	defer s.lock()()
	s.deliver("events_api", s.latest, nil)
}

// Disconnect implements [adaptertest.Simulator].
func (s *Server) Disconnect() {
	defer s.lock()()
	if s.conn != nil {
		_ = s.conn.Close() // The bot may have been first.
	}
	s.conn, s.cut = nil, true
}

// AskToReconnect sends a disconnect message, such as for "refresh_requested" or "link_disabled".
func (s *Server) AskToReconnect(reason string) {
	defer s.lock()()
	s.queue(&envelope{Type: "disconnect", Reason: reason})
}

// AddRival makes later connections hear that the app has one more.
func (s *Server) AddRival() {
	defer s.lock()()
	s.rivals++
}

package slacktest

import (
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/gorilla/websocket"
)

// socket is the state of Socket Mode.
type socket struct {
	conn    *websocket.Conn
	wake    chan struct{}
	tickets []string
	rivals  int
	// cut is set from Disconnect to the next connection. Otherwise an event waits for one, as Slack's retries do.
	cut     bool
	unacked []*envelope
	unsent  []*envelope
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
	conn, wake := s.accept(w, r)
	if conn == nil {
		return
	}
	done := make(chan struct{})
	defer close(done)
	go s.feed(conn, wake, done)
	for {
		var ack envelope
		if conn.ReadJSON(&ack) != nil {
			_ = conn.Close() // It is broken already.
			return
		}
		s.acknowledge(ack)
	}
}

func (s *Server) accept(w http.ResponseWriter, r *http.Request) (*websocket.Conn, chan struct{}) {
	defer s.lock()()
	i := slices.Index(s.tickets, r.FormValue("ticket"))
	if i < 0 {
		s.NoteViolation("a socket's address was used twice, or made up")
		w.WriteHeader(http.StatusUnauthorized)
		return nil, nil
	}
	s.tickets = slices.Delete(s.tickets, i, i+1)
	conn, err := (&websocket.Upgrader{}).Upgrade(w, r, nil)
	if err != nil {
		return nil, nil
	}
	s.conn, s.wake, s.cut, s.unsent = conn, make(chan struct{}, 1), false, nil
	// Only events are sent again.
	s.unacked = slices.DeleteFunc(s.unacked, func(e *envelope) bool { return e.Type != "events_api" && !e.sent.IsZero() })
	s.NoteUnacknowledged(len(s.unacked))
	s.queue(&envelope{Type: "hello", Count: 1 + s.rivals})
	s.queue(s.unacked...)
	return conn, s.wake
}

func (s *Server) queue(envelopes ...*envelope) {
	s.unsent = append(s.unsent, envelopes...)
	select {
	case s.wake <- struct{}{}:
	default:
	}
}

// feed writes outside the lock, so that a bot that does not read blocks no one.
func (s *Server) feed(conn *websocket.Conn, wake, done <-chan struct{}) {
	for pings := time.Tick(10 * time.Second); ; {
		select {
		case <-done:
			return
		case <-pings:
			_ = conn.WriteMessage(websocket.PingMessage, nil) // The reader notices a failure.
		case <-wake:
			for _, e := range s.takeUnsent(conn) {
				_ = conn.WriteJSON(e) // As above.
			}
		}
	}
}

func (s *Server) takeUnsent(conn *websocket.Conn) (batch []*envelope) {
	defer s.lock()()
	if s.conn == conn {
		batch, s.unsent = s.unsent, nil
	}
	for _, e := range batch {
		e.sent = time.Now()
	}
	return batch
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

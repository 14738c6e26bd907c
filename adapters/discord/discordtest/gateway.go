package discordtest

import (
	"encoding/json"
	"net/http"
	"strings"
	"time"

	"github.com/gorilla/websocket"

	"github.com/acpbot/acpbot/adapters/adaptertest"
)

const (
	opDispatch       = 0
	opHeartbeat      = 1
	opIdentify       = 2
	opResume         = 6
	opReconnect      = 7
	opInvalidSession = 9
	opHello          = 10
	opHeartbeatACK   = 11

	intentGuilds         = 1 << 0
	intentGuildMessages  = 1 << 9
	intentDirectMessages = 1 << 12
	intentContent        = 1 << 15
	// otherPrivileged are the members and presences intents, which are never enabled.
	otherPrivileged = 1<<1 | 1<<8
)

type gateway struct {
	session                         *session
	heartbeat                       time.Duration
	deaf, refuseResumes             bool
	identifiesLeft                  int
	identifies, resumes, heartbeats int
	// repeat sends the latest event again.
	repeat func()
}

// A session outlives its connections, and keeps its events for a resume.
type session struct {
	id      string
	intents int
	events  []frame
	conn    *connection
}

type frame struct {
	Op       int             `json:"op"`
	Data     json.RawMessage `json:"d"`
	Sequence *int            `json:"s"`
	Type     *string         `json:"t"`
}

type connection struct {
	*websocket.Conn
	writes        adaptertest.Queue
	authenticated bool
}

func (c *connection) send(frames ...frame) {
	for _, f := range frames {
		c.writes.Add(func() { _ = c.WriteJSON(f) }) // The reader notices a failure.
	}
}

func (s *Server) gatewayURL() string { return "ws" + strings.TrimPrefix(s.URL, "http") + "/gateway" }

func (s *Server) describeGateway(*request) (any, error) {
	return object{"url": s.gatewayURL(), "shards": 1, "session_start_limit": object{
		"total": dailyIdentifies, "remaining": s.identifiesLeft, "reset_after": (4 * time.Hour).Milliseconds(), "max_concurrency": 1,
	}}, nil
}

func (s *Server) serveGateway(w http.ResponseWriter, r *http.Request) {
	s.serve(w, adaptertest.Request{Call: adaptertest.CallReceive, Method: "gateway"}, func(w http.ResponseWriter) error {
		if r.FormValue("v") != "9" || r.FormValue("encoding") != "json" || r.FormValue("compress") != "" {
			return invalid("only v=9&encoding=json is simulated, not %s", r.URL.RawQuery)
		}
		conn, err := (&websocket.Upgrader{}).Upgrade(w, r, nil)
		if err == nil {
			s.converse(&connection{Conn: conn})
		}
		return err
	})
}

func (s *Server) converse(c *connection) {
	defer c.Close()
	c.SetReadLimit(4096)
	unlock := s.lock()
	c.send(frame{Op: opHello, Data: adaptertest.JSON(object{"heartbeat_interval": s.heartbeat.Milliseconds()})})
	unlock()
	for {
		_, data, err := c.ReadMessage()
		if err != nil {
			s.detach(c, websocket.IsCloseError(err, websocket.CloseNormalClosure, websocket.CloseGoingAway))
			return
		}
		if code := s.receive(c, data); code != 0 {
			c.closeWith(code)
		}
	}
}

func (c *connection) closeWith(code int) {
	_ = c.WriteControl(websocket.CloseMessage, websocket.FormatCloseMessage(code, ""), time.Now().Add(time.Second)) // The bot may have left.
}

func (s *Server) detach(c *connection, endSession bool) {
	defer s.lock()()
	if s.session != nil && s.session.conn == c {
		if s.session.conn = nil; endSession {
			s.session = nil
		}
	}
}

// A greeting is the data of an Identify or a Resume.
type greeting struct {
	Token      string            `json:"token"`
	Intents    int               `json:"intents"`
	Properties map[string]string `json:"properties"`
	Session    string            `json:"session_id"`
	Sequence   int               `json:"seq"`
}

// receive returns the code with which to close the connection, or zero.
func (s *Server) receive(c *connection, data []byte) int {
	defer s.lock()()
	var f frame
	var g greeting
	broken := func(code int, why string) int {
		s.NoteViolation("gateway: op %d %s", f.Op, why)
		return code
	}
	switch err := json.Unmarshal(data, &f); {
	case err == nil && f.Op == opHeartbeat:
		if s.heartbeats++; !s.deaf {
			c.send(frame{Op: opHeartbeatACK})
		}
		return 0
	case err != nil || json.Unmarshal(f.Data, &g) != nil:
		return broken(4002, "cannot be decoded")
	case f.Op != opIdentify && f.Op != opResume:
		return broken(4001, "is not simulated")
	case c.authenticated:
		return broken(4005, "on an authenticated connection")
	case s.revoked || strings.TrimPrefix(g.Token, "Bot ") != s.Token:
		return 4004
	case f.Op == opResume:
		return s.resume(c, g)
	case g.Properties == nil:
		return broken(4002, "has no properties")
	case s.identifiesLeft == 0:
		s.revoked = true
		return broken(4004, "beyond the daily allowance, which resets the token")
	}
	return s.identify(c, g)
}

func (s *Server) identify(c *connection, g greeting) int {
	s.identifies++
	s.identifiesLeft--
	if g.Intents&otherPrivileged != 0 || g.Intents&intentContent != 0 && s.contentDenied {
		return 4014
	}
	c.authenticated = true
	s.session = &session{id: "session" + s.newID(time.Now()), intents: g.Intents, conn: c}
	s.dispatch(0, "READY", object{
		"v": 9, "session_id": s.session.id, "resume_gateway_url": s.gatewayURL(), "user": s.user(adaptertest.Bot),
		"application": object{"id": ApplicationID, "flags": s.applicationFlags()}, "guilds": []object{{"id": GuildID, "unavailable": true}},
	})
	s.dispatch(intentGuilds, "GUILD_CREATE", s.guild())
	return 0
}

func (s *Server) resume(c *connection, g greeting) int {
	s.resumes++
	switch {
	case s.refuseResumes || s.session == nil || s.session.id != g.Session:
		c.send(frame{Op: opInvalidSession, Data: adaptertest.JSON(false)})
	case g.Sequence < 0 || g.Sequence > len(s.session.events):
		s.NoteViolation("gateway: a resume from %d, which was never sent", g.Sequence)
		return 4007
	default:
		c.authenticated, s.session.conn = true, c
		c.send(s.session.events[g.Sequence:]...)
		s.dispatch(0, "RESUMED", object{})
	}
	return 0
}

// dispatch sends an event if there is a session, and it has the intent.
func (s *Server) dispatch(intent int, kind string, data any) {
	if s.session == nil || s.session.intents&intent != intent {
		return
	}
	f := frame{Op: opDispatch, Type: &kind, Sequence: new(len(s.session.events) + 1), Data: adaptertest.JSON(data)}
	s.session.events = append(s.session.events, f)
	s.tell(f)
}

func (s *Server) tell(f frame) {
	if s.session != nil && s.session.conn != nil {
		s.session.conn.send(f)
	}
}

// emit dispatches what a person did.
func (s *Server) emit(intent int, kind string, data any) {
	s.repeat = func() { s.dispatch(intent, kind, data) }
	s.repeat()
}

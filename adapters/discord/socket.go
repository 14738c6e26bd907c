package discord

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"math/rand/v2"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/bwmarrin/discordgo"
	"github.com/gorilla/websocket"

	"github.com/acpbot/acpbot/adapters/transport"
	"github.com/acpbot/acpbot/internal/locale"
)

type opcode int

const (
	opDispatch       opcode = 0
	opHeartbeat      opcode = 1
	opIdentify       opcode = 2
	opResume         opcode = 6
	opReconnect      opcode = 7
	opInvalidSession opcode = 9
	opHello          opcode = 10
	opHeartbeatAck   opcode = 11
)

const (
	intents = discordgo.IntentGuilds | discordgo.IntentGuildMessages | discordgo.IntentDirectMessages | discordgo.IntentMessageContent
	// patience is how long a new connection may go without an event.
	patience = 30 * time.Second
	// readAhead is how many frames may come during a write, and how many events may share the next.
	readAhead = 256
)

var (
	errSessionRefused = errors.New("the Gateway refused the session")
	errNoMoreFrames   = errors.New("the connection has ended")
)

type frame struct {
	Op       opcode          `json:"op"`
	Data     json.RawMessage `json:"d"`
	Sequence int64           `json:"s"`
	Type     string          `json:"t"`
}

// A socket is one connection. The SDK's is not used: it can deadlock
// as it opens, and counts an event as received before it is stored.
type socket struct {
	*gateway
	conn       *transport.Socket
	received   atomic.Int64
	unanswered atomic.Bool
}

func (s *socket) serve(run context.Context) error {
	ctx, end := context.WithCancelCause(run)
	var helpers sync.WaitGroup
	defer helpers.Wait()
	defer end(nil)
	helpers.Go(func() {
		<-ctx.Done()
		code := closeResumable
		if run.Err() != nil {
			code = websocket.CloseNormalClosure // This ends the session, and shows the bot as offline.
		}
		s.conn.HangUp(code)
	})
	interval, err := s.greet()
	if err != nil {
		return err
	}
	helpers.Go(func() { end(s.keepBeating(ctx, interval)) })
	frames := make(chan frame, readAhead)
	var broken error
	helpers.Go(func() {
		defer close(frames)
		broken = s.read(ctx, frames)
	})
	err = s.listen(run, frames)
	if errors.Is(err, errNoMoreFrames) {
		err = broken
	}
	return cmp.Or(context.Cause(ctx), err)
}

// greet answers Discord's Hello, and returns the time between heartbeats.
func (s *socket) greet() (time.Duration, error) {
	var hello struct {
		Op   opcode `json:"op"`
		Data struct {
			Millis float64 `json:"heartbeat_interval"`
		} `json:"d"`
	}
	s.conn.Expect(patience)
	if err := s.conn.ReadJSON(&hello); err != nil {
		return 0, err
	}
	if hello.Op != opHello || hello.Data.Millis < 1 {
		return 0, errors.New("the Gateway did not open with Hello")
	}
	interval := time.Duration(hello.Data.Millis) * time.Millisecond
	if s.session.ID != "" {
		s.received.Store(s.session.sequence)
		return interval, s.write(opResume, struct {
			Token    string `json:"token"`
			Session  string `json:"session_id"`
			Sequence int64  `json:"seq"`
		}{s.token, s.session.ID, s.session.sequence})
	}
	type properties struct {
		OS      string `json:"os"`
		Browser string `json:"browser"`
		Device  string `json:"device"`
	}
	return interval, s.write(opIdentify, struct {
		Token      string           `json:"token"`
		Intents    discordgo.Intent `json:"intents"`
		Properties properties       `json:"properties"`
	}{s.token, intents, properties{runtime.GOOS, "acpbot", "acpbot"}})
}

// read passes frames on until the connection fails. It sees to the heartbeat itself, which a slow disk thus does not upset.
func (s *socket) read(ctx context.Context, frames chan<- frame) error {
	for {
		_, data, err := s.conn.ReadMessage()
		if err != nil {
			return err
		}
		var f frame
		if err := json.Unmarshal(data, &f); err != nil {
			s.log.Warn("skipping a malformed message from Discord", "error", err)
			continue
		}
		switch f.Op {
		case opDispatch:
			s.received.Store(f.Sequence)
			// From the first event on, the heartbeat watches the connection.
			err = s.conn.SetReadDeadline(time.Time{})
		case opHeartbeat:
			err = s.beat()
		case opHeartbeatAck:
			s.unanswered.Store(false)
		}
		if err != nil {
			return err
		}
		select {
		case frames <- f:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// listen acts on frames in their order, and stores their events whenever no more are waiting.
func (s *socket) listen(ctx context.Context, frames <-chan frame) (err error) {
	defer func() { err = cmp.Or(s.store(ctx), err) }()
	for f := range frames {
		switch f.Op {
		case opDispatch:
			err = s.dispatch(ctx, f)
		case opReconnect:
			return nil
		case opInvalidSession:
			if string(f.Data) != "true" {
				s.session = session{}
			}
			return errSessionRefused
		}
		if err == nil && (len(frames) == 0 || len(s.inbox.events) >= readAhead) {
			err = s.store(ctx)
		}
		if err != nil {
			return err
		}
	}
	return errNoMoreFrames
}

// keepBeating fails if a heartbeat has no answer when the next is due.
func (s *socket) keepBeating(ctx context.Context, interval time.Duration) error {
	for wait := rand.N(interval); transport.Pause(ctx, wait); wait = interval { //nolint:gosec // jitter
		if s.unanswered.Swap(true) {
			return locale.DiscordSilent
		}
		_ = s.beat() // The reader learns why the connection broke, or the next turn ends it.
	}
	return nil
}

func (s *socket) beat() error {
	if sequence := s.received.Load(); sequence > 0 {
		return s.write(opHeartbeat, sequence)
	}
	return s.write(opHeartbeat, nil)
}

func (s *socket) write(op opcode, data any) error {
	return s.conn.SendJSON(struct {
		Op   opcode `json:"op"`
		Data any    `json:"d"`
	}{op, data})
}

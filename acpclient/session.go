package acpclient

import (
	"context"
	"sync/atomic"

	"github.com/coder/acp-go-sdk"
)

// A Session is one conversation with a harness. Its methods without a context return
// at once, whatever the harness is doing, and never call the sink themselves.
type Session struct {
	conn *Conn
	id   SessionID
	sink func(Update)

	closed atomic.Bool
	// replaying is set from a load until the first prompt. replayed counts what was dropped.
	replaying atomic.Bool
	replayed  atomic.Int64

	// Only the reading goroutine touches tools.
	tools toolCalls

	// conn.mu guards the rest.
	open     bool
	settings settings
	server   *server
	turns    int
	running  bool
	// cancelled lasts until the next prompt, since a cancelled turn's requests can trail its end.
	cancelled bool
}

func (c *Conn) newSession(sink func(Update)) *Session {
	return &Session{conn: c, sink: sink, tools: make(toolCalls)}
}

// ID returns the harness's name for the session.
func (s *Session) ID() SessionID { return s.id }

func (s *Session) wireID() acp.SessionId { return acp.SessionId(s.id) }

// Prompt starts a turn, whose result reaches the sink as [TurnEnded], unless the connection
// ends first. Wait for that before the next prompt: only the latest turn's end is reported.
func (s *Session) Prompt(p Prompt) {
	content := p.content(s.conn.offered())
	s.conn.mu.Lock()
	defer s.conn.mu.Unlock()
	if s.closed.Load() {
		return
	}
	s.turns++
	s.running, s.cancelled = true, false
	s.replaying.Store(false)
	turn := s.turns
	params := acp.PromptRequest{SessionId: s.wireID(), Prompt: content}
	s.conn.start(acp.AgentMethodSessionPrompt, params, func(r reply) { s.endTurn(turn, r) })
}

func (s *Session) endTurn(turn int, r reply) {
	s.conn.mu.Lock()
	if turn != s.turns {
		s.conn.mu.Unlock()
		return
	}
	s.running = false
	s.cancelRequests()
	s.conn.mu.Unlock()

	clear(s.tools) // a refused call may never get a final status
	s.deliver(turnEnded(r))
}

func turnEnded(r reply) TurnEnded {
	if r.code == codeCancelled {
		return TurnEnded{Reason: Cancelled}
	}
	var result struct {
		Reason StopReason `json:"stopReason"`
	}
	if failure := r.decode(&result); failure != nil {
		return TurnEnded{Failure: failure}
	}
	if result.Reason == "" {
		return TurnEnded{Failure: r.nonsense()}
	}
	return TurnEnded{Reason: result.Reason}
}

// Cancel asks the harness to end the running turn. The open permission requests, and any
// that the turn still makes, are answered as cancelled; the sink does not hear the later ones.
func (s *Session) Cancel() {
	s.conn.mu.Lock()
	defer s.conn.mu.Unlock()
	if !s.closed.Load() {
		s.cancel()
	}
}

func (s *Session) cancel() {
	s.server.interrupt()
	if s.running {
		s.cancelled = true
		s.conn.send(outgoing{Method: acp.AgentMethodSessionCancel, Params: acp.CancelNotification{SessionId: s.wireID()}})
	}
	s.cancelRequests()
}

// Close cancels a running turn and, if the harness can, frees the session there. The sink
// hears no more, though Close does not wait for a call of it that is under way.
func (s *Session) Close(ctx context.Context) error {
	c := s.conn
	c.mu.Lock()
	release := s.detach() && c.info.Close
	c.mu.Unlock()
	if !release {
		return nil
	}
	return c.call(ctx, acp.AgentMethodSessionClose, acp.CloseSessionRequest{SessionId: s.wireID()}, reply.failure)
}

// detach cuts the session off from the harness, and reports whether it was still attached.
// The caller holds conn.mu.
func (s *Session) detach() bool {
	if s.closed.Swap(true) {
		return false
	}
	s.cancel()
	delete(s.conn.sessions, s.id)
	return true
}

func (s *Session) deliver(u Update) {
	defer s.conn.survivePanic()
	if !s.closed.Load() {
		s.sink(u)
	}
}

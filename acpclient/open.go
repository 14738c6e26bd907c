package acpclient

import (
	"context"
	"slices"
	"time"

	"github.com/coder/acp-go-sdk"
)

const (
	// The bounds on updates that come before their session's ID is known.
	maxEarlyUpdates = 1024
	maxEarlyBytes   = 8 << 20

	// replayQuiet is the pause after which a replay of history is taken to be over.
	replayQuiet = 100 * time.Millisecond
)

// earlyUpdates holds updates for unknown sessions while a session/new is unanswered.
type earlyUpdates struct {
	opening  int
	messages []*message
	bytes    int
}

// NewSession starts a session in the absolute directory dir. sink may be called before it returns.
func (c *Conn) NewSession(ctx context.Context, dir string, sink func(Update), extras ...Extra) (*Session, error) {
	s := c.newSession(sink)
	c.mu.Lock()
	c.early.opening++
	c.mu.Unlock()

	with := c.setUp(extras)
	params := acp.NewSessionRequest{Cwd: dir, McpServers: with.servers, SystemPrompt: with.systemPrompt}
	err := c.call(ctx, acp.AgentMethodSessionNew, params, s.created)

	c.mu.Lock()
	defer c.mu.Unlock()
	if c.early.opening--; c.early.opening == 0 {
		c.early = earlyUpdates{}
	}
	if err != nil {
		s.abandon()
		return nil, err
	}
	return s, nil
}

func (s *Session) created(r reply) *Failure {
	var state sessionState
	if failure := r.decode(&state); failure != nil {
		return failure
	}
	c := s.conn
	c.mu.Lock()
	if state.SessionID == "" || c.sessions[state.SessionID] != nil {
		c.mu.Unlock()
		return r.nonsense()
	}
	s.id = state.SessionID
	if !s.closed.Load() {
		c.sessions[s.id] = s
	}
	var early []*wireUpdate
	c.early.messages = slices.DeleteFunc(c.early.messages, func(m *message) bool {
		if m.Params.SessionID == s.id {
			early = append(early, &m.Params.Update)
		}
		return m.Params.SessionID == s.id
	})
	c.mu.Unlock()

	for _, update := range early {
		s.receive(update)
	}
	s.opened(state)
	return nil
}

// recipient returns the session that an update of the given size is for. If that is
// unknown, it may be one that is being created, and the update is kept for it.
func (c *Conn) recipient(m *message, size int) *Session {
	c.mu.Lock()
	defer c.mu.Unlock()
	s, early := c.sessions[m.Params.SessionID], &c.early
	if s == nil && early.opening > 0 && len(early.messages) < maxEarlyUpdates && early.bytes+size <= maxEarlyBytes {
		early.messages = append(early.messages, m)
		early.bytes += size
	}
	return s
}

// ResumeSession continues an earlier session, whose history sink does not hear again.
// It fails with the cause [UnknownSession] only if a retry cannot help.
func (c *Conn) ResumeSession(ctx context.Context, id SessionID, dir string, sink func(Update), extras ...Extra) (*Session, error) {
	s := c.newSession(sink)
	s.id = id
	var method string
	var params any
	with := c.setUp(extras)
	switch info := c.offered(); {
	case info.Resume:
		method, params = acp.AgentMethodSessionResume, acp.ResumeSessionRequest{SessionId: s.wireID(), Cwd: dir, McpServers: with.servers, SystemPrompt: with.systemPrompt}
	case info.Load:
		method, params = acp.AgentMethodSessionLoad, acp.LoadSessionRequest{SessionId: s.wireID(), Cwd: dir, McpServers: with.servers, SystemPrompt: with.systemPrompt}
		s.replaying.Store(true)
	default:
		return nil, &Failure{Cause: UnknownSession, Detail: "the harness cannot load sessions"}
	}

	c.mu.Lock()
	if c.sessions[id] != nil {
		c.mu.Unlock()
		return nil, &Failure{Cause: Refused, Detail: "the session is already open"}
	}
	c.sessions[id] = s
	c.mu.Unlock()

	if err := c.call(ctx, method, params, s.restored); err != nil {
		c.mu.Lock()
		defer c.mu.Unlock()
		s.abandon()
		return nil, err
	}
	if s.replaying.Load() {
		s.awaitEndOfReplay(ctx)
	}
	return s, nil
}

func (s *Session) restored(r reply) *Failure {
	if r.sessionIsGone() {
		return &Failure{Cause: UnknownSession, Detail: r.detail}
	}
	var state sessionState
	if failure := r.decode(&state); failure != nil {
		return failure
	}
	s.opened(state)
	return nil
}

// awaitEndOfReplay lets history that follows the response drain, or a prompt sent at once
// would take it for its answer. ACP does not mark the end of such a replay.
func (s *Session) awaitEndOfReplay(ctx context.Context) {
	for {
		before := s.replayed.Load()
		select {
		case <-time.After(replayQuiet):
		case <-ctx.Done():
		}
		if ctx.Err() != nil || s.replayed.Load() == before {
			return
		}
	}
}

// opened notes that the harness has opened the session.
func (s *Session) opened(state sessionState) {
	s.conn.mu.Lock()
	defer s.conn.mu.Unlock()
	s.settings.setState(state)
	s.open = true
	if s.closed.Load() {
		s.abandon()
	}
}

// abandon gives up a session that nobody waits for any more, and frees it in the harness
// unless a retry has taken it over. The caller holds conn.mu.
func (s *Session) abandon() {
	s.detach()
	if c := s.conn; s.open && c.info.Close && c.sessions[s.id] == nil {
		c.start(acp.AgentMethodSessionClose, acp.CloseSessionRequest{SessionId: s.wireID()}, func(reply) {})
	}
}

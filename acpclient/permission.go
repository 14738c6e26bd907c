package acpclient

import (
	"bytes"
	"encoding/json"
	"slices"

	"github.com/coder/acp-go-sdk"
)

// A request is a permission request or a question that waits for its answer.
type request struct {
	session *Session
	rpcID   json.RawMessage
	offers  []wireOffer
	// question is set if it is an elicitation.
	question *Question
	// decided, if set, takes the answer in place of the harness.
	decided func(OptionID)
}

func (c *Conn) asked(m *message) {
	if m.malformed || m.Params.ToolCall == nil {
		c.send(outgoing{ID: m.ID, Error: acp.NewInvalidParams(nil)}) // a card could not show it truly
		return
	}
	c.mu.Lock()
	s := c.sessions[m.Params.SessionID]
	if s == nil || s.cancelled {
		c.respond(m.ID, acp.NewRequestPermissionOutcomeCancelled())
		c.mu.Unlock()
		return
	}
	c.lastPermission++
	id := c.lastPermission
	c.requests[id] = request{session: s, rpcID: m.ID, offers: m.Params.Options}
	c.mu.Unlock()

	permission := Permission{ID: id, Call: s.tools.merge(m.Params.ToolCall)}
	for _, offer := range m.Params.Options {
		permission.Options = append(permission.Options, PermissionOption(offer))
	}
	s.deliver(permission)
}

func (c *Conn) withdrawn(rpcID json.RawMessage) {
	c.mu.Lock()
	for id, r := range c.requests {
		if bytes.Equal(r.rpcID, rpcID) {
			c.answer(id, "")
			c.mu.Unlock()
			r.session.deliver(Withdrawn{ID: id})
			return
		}
	}
	c.mu.Unlock()
}

// Answer settles a permission request. An option that was not offered counts as cancelled,
// and an answer to a request that is no longer open is dropped.
func (s *Session) Answer(id PermissionID, option OptionID) {
	s.conn.mu.Lock()
	defer s.conn.mu.Unlock()
	if s.conn.requests[id].session == s {
		s.conn.answer(id, option)
	}
}

// cancelRequests answers the session's open requests as cancelled. The caller holds conn.mu.
func (s *Session) cancelRequests() {
	for id, r := range s.conn.requests {
		if r.session == s {
			s.conn.answer(id, "")
		}
	}
}

// answer settles an open request. The caller holds c.mu.
func (c *Conn) answer(id PermissionID, option OptionID) {
	r := c.requests[id]
	delete(c.requests, id)
	if r.question != nil {
		c.reply(r.rpcID, *r.question, Reply{Action: Dismiss})
		return
	}
	if r.decided != nil {
		r.decided(option)
		return
	}
	outcome := acp.NewRequestPermissionOutcomeCancelled()
	if option != "" && slices.ContainsFunc(r.offers, func(o wireOffer) bool { return o.ID == option }) {
		outcome = acp.NewRequestPermissionOutcomeSelected(acp.PermissionOptionId(option))
	}
	c.respond(r.rpcID, outcome)
}

func (c *Conn) respond(rpcID json.RawMessage, outcome acp.RequestPermissionOutcome) {
	c.send(outgoing{ID: rpcID, Result: acp.RequestPermissionResponse{Outcome: outcome}})
}

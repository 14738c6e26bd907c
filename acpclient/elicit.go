package acpclient

import (
	"encoding/json"

	"github.com/coder/acp-go-sdk"
)

// questioned passes an elicitation on as a [Question]. One that belongs to no session is
// dismissed, since nobody could be asked.
func (c *Conn) questioned(m *message) {
	question, err := m.Params.question()
	if m.malformed {
		err = errMalformedForm
	}
	if err != nil {
		c.log.Warn("refused a harness's question", "reason", err)
		c.send(outgoing{ID: m.ID, Error: acp.NewInvalidParams(err.Error())})
		return
	}
	c.mu.Lock()
	s := c.sessions[m.Params.SessionID]
	if s == nil || s.cancelled {
		c.reply(m.ID, question, Reply{Action: Dismiss})
		c.mu.Unlock()
		return
	}
	c.lastPermission++
	question.ID = c.lastPermission
	c.requests[question.ID] = request{session: s, rpcID: m.ID, question: &question}
	c.mu.Unlock()
	s.deliver(question)
}

// Reply settles a question. Values that a field refuses dismiss it, and a reply to
// a question that is no longer open is dropped.
func (s *Session) Reply(id PermissionID, reply Reply) {
	c := s.conn
	c.mu.Lock()
	defer c.mu.Unlock()
	if r := c.requests[id]; r.session == s && r.question != nil {
		delete(c.requests, id)
		c.reply(r.rpcID, *r.question, reply)
	}
}

func (c *Conn) reply(rpcID json.RawMessage, q Question, reply Reply) {
	response := acp.CreateElicitationResponse{Cancel: &acp.CreateElicitationCancel{Action: string(Dismiss)}}
	switch content, valid := q.content(reply.Values); {
	case reply.Action == Accept && valid:
		response = acp.CreateElicitationResponse{Accept: &acp.CreateElicitationAccept{Action: string(Accept), Content: content}}
	case reply.Action == Decline:
		response = acp.CreateElicitationResponse{Decline: &acp.CreateElicitationDecline{Action: string(Decline)}}
	}
	c.send(outgoing{ID: rpcID, Result: response})
}

func (q Question) content(values map[string][]string) (content map[string]acp.ElicitationContentValue, valid bool) {
	content = make(map[string]acp.ElicitationContentValue)
	for _, field := range q.Fields {
		value, err := field.value(values[field.Name])
		if err != nil {
			return nil, false
		}
		if value != nil {
			content[field.Name] = *value
		}
	}
	return content, true
}

package acpclient

import (
	"context"
	"encoding/json"
	"strconv"

	"github.com/coder/acp-go-sdk"
)

// An outgoing message is a request, a notification or a response.
type outgoing struct {
	Version string            `json:"jsonrpc"`
	ID      json.RawMessage   `json:"id,omitempty"`
	Method  string            `json:"method,omitempty"`
	Params  any               `json:"params,omitempty"`
	Result  any               `json:"result,omitempty"`
	Error   *acp.RequestError `json:"error,omitempty"`
}

func (c *Conn) send(m outgoing) {
	m.Version = jsonRPCVersion
	line, err := json.Marshal(m)
	if err != nil {
		c.log.Error("cannot encode an ACP message", "method", m.Method, "error", err)
		return
	}
	c.out.writeLine(line)
}

// start sends a request. The reading goroutine gives the reply to handle, in its place
// among the updates. The caller holds c.mu.
func (c *Conn) start(method string, params any, handle func(reply)) {
	c.lastCall++
	c.calls[c.lastCall] = func(r reply) {
		r.method = method
		handle(r)
	}
	c.send(outgoing{ID: strconv.AppendUint(nil, c.lastCall, 10), Method: method, Params: params})
}

// call sends a request and waits for handle's verdict on the reply. A reply that comes
// after ctx has ended is handled all the same, since the harness has acted on the request.
func (c *Conn) call(ctx context.Context, method string, params any, handle func(reply) *Failure) error {
	verdict := make(chan *Failure, 1)
	c.mu.Lock()
	c.start(method, params, func(r reply) { verdict <- handle(r) })
	c.mu.Unlock()

	var failure *Failure
	select {
	case failure = <-verdict:
	case <-ctx.Done():
		failure = &Failure{Cause: Unresponsive, Detail: method}
	case <-c.done:
		if len(verdict) > 0 {
			failure = <-verdict // the harness replied, and then exited
		} else if failure = c.Err(); failure == nil {
			failure = &Failure{Cause: Crashed, Detail: "it ended without answering " + method}
		}
	}
	if failure != nil {
		return failure
	}
	return nil
}

// settle hands a response to the call that waits for it.
func (c *Conn) settle(m *message) {
	id, _ := strconv.ParseUint(readable(m.ID), 10, 64) // no call has the ID 0
	c.mu.Lock()
	handle := c.calls[id]
	delete(c.calls, id)
	c.mu.Unlock()
	if handle == nil {
		c.log.Debug("skipped a response to no known request")
		return
	}
	handle(newReply(m))
}

package editor

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"log/slog"
	"strconv"
	"sync"

	"github.com/coder/acp-go-sdk"

	"github.com/acpbot/acpbot/internal/gateway/api"
	"github.com/acpbot/acpbot/internal/rpcline"
)

// A peer is the editor's end of JSON-RPC. The SDK's connection will not do: it hangs up on a line
// of 10 MiB, lets a cancel overtake its prompt, and cannot send an update surely after a response.
type peer struct {
	log *slog.Logger

	writing sync.Mutex
	out     io.Writer

	mu      sync.Mutex
	lastID  int
	waiting map[string]chan<- incoming
}

type message[Body any] struct {
	Version string            `json:"jsonrpc"`
	ID      json.RawMessage   `json:"id,omitempty"`
	Method  string            `json:"method,omitempty"`
	Params  Body              `json:"params,omitempty"`
	Result  Body              `json:"result,omitempty"`
	Error   *acp.RequestError `json:"error,omitempty"`
}

type (
	incoming = message[json.RawMessage]
	outgoing = message[any]
)

// read passes on the editor's calls one by one, until its input ends.
func (p *peer) read(in io.Reader, handle func(incoming)) error {
	take := func(line []byte) { p.receive(line, handle) }
	return rpcline.Serve(in, api.MaxPromptBody, take, func(id json.RawMessage, why error) {
		p.log.Warn("the editor sent a line that is too long", "error", why)
		p.write(outgoing{ID: id, Error: &acp.RequestError{Code: codeInvalidRequest, Message: why.Error()}})
	})
}

func (p *peer) receive(line []byte, handle func(incoming)) {
	var m incoming
	switch err := json.Unmarshal(line, &m); {
	case err != nil:
		p.log.Warn("the editor sent a line that is not JSON-RPC", "error", err)
		p.write(outgoing{ID: json.RawMessage("null"), Error: acp.NewParseError(err.Error())})
	case m.Method != "":
		p.log.Debug("the editor calls", "method", m.Method, "bytes", len(line))
		handle(m)
	default:
		if response := p.forget(m.ID); response != nil {
			response <- m
		}
	}
}

// write waits for an editor that is slow to read.
func (p *peer) write(m outgoing) {
	m.Version = "2.0"
	p.writing.Lock()
	defer p.writing.Unlock()
	if err := json.NewEncoder(p.out).Encode(m); err != nil {
		p.log.Warn("a message did not reach the editor", "method", m.Method, "error", err)
	}
}

// forget returns where the response to a request should go, or nil if nobody waits for it any more.
func (p *peer) forget(id json.RawMessage) chan<- incoming {
	p.mu.Lock()
	defer p.mu.Unlock()
	defer delete(p.waiting, string(id))
	return p.waiting[string(id)]
}

// An inquiry is a request that the editor has been sent.
type inquiry struct {
	peer     *peer
	id       json.RawMessage
	response <-chan incoming
}

func (p *peer) inquire(method string, params any) inquiry {
	response := make(chan incoming, 1)
	p.mu.Lock()
	p.lastID++
	id := json.RawMessage(strconv.Itoa(p.lastID))
	p.waiting[string(id)] = response
	p.mu.Unlock()
	p.write(outgoing{ID: id, Method: method, Params: params})
	return inquiry{p, id, response}
}

// await decodes the editor's response into result.
func (q inquiry) await(ctx context.Context, result any) error {
	select {
	case m := <-q.response:
		if m.Error != nil {
			return m.Error
		}
		return cmp.Or(ctx.Err(), json.Unmarshal(m.Result, result))
	case <-ctx.Done():
		return ctx.Err()
	}
}

// retire takes the request back, unless it has been answered.
func (q inquiry) retire() {
	if q.peer != nil && q.peer.forget(q.id) != nil {
		q.peer.write(outgoing{Method: acp.ProtocolMethodCancelRequest, Params: struct {
			ID json.RawMessage `json:"requestId"`
		}{q.id}})
	}
}

package acpclient

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"runtime/debug"

	"github.com/coder/acp-go-sdk"

	"github.com/acpbot/acpbot/internal/jsoncount"
	"github.com/acpbot/acpbot/internal/rpcline"
)

const (
	readBuffer = 32 << 10
	// maxStarts bounds the places in a line at which a message is looked for.
	maxStarts = 4
	// maxValues bounds what a line of many small values takes once it is decoded.
	maxValues = 1_000_000

	methodCancelRequest = "$/cancel_request"
)

// read handles the harness's lines one by one, which keeps their order and lets the pipe push back.
func (c *Conn) read(stdout io.Reader) {
	defer close(c.done)
	defer c.out.close()
	lines := bufio.NewReaderSize(stdout, readBuffer)
	for {
		line, err := rpcline.Read(lines, MaxLine)
		if len(line) > 0 && !errors.Is(err, rpcline.ErrTooLong) {
			err = cmp.Or(c.handle(line), err)
		}
		if errors.Is(err, rpcline.ErrTooLong) {
			c.mu.Lock()
			c.err = &Failure{Cause: LineTooLong, Detail: fmt.Sprintf("a line was over %d MiB or %d values", MaxLine>>20, maxValues)}
			c.mu.Unlock()
		}
		if err != nil {
			return
		}
	}
}

func (c *Conn) handle(line []byte) error {
	defer c.survivePanic()
	m, err := parse(line)
	switch {
	case err != nil:
		return err
	case m == nil:
		c.log.Debug("skipped harness output that is not ACP", "bytes", len(line))
	case m.Method == "":
		c.settle(m)
	case m.Method == acp.ClientMethodSessionRequestPermission && m.ID != nil:
		c.asked(m)
	case m.Method == acp.ClientMethodElicitationCreate && m.ID != nil:
		c.questioned(m)
	case m.Method == acp.ClientMethodSessionUpdate:
		if s := c.recipient(m, len(line)); s != nil {
			s.receive(&m.Params.Update)
		}
	case m.Method == methodCancelRequest:
		c.withdrawn(m.Params.RequestID)
	case present(m.ID):
		c.serve(m)
	}
	return nil
}

// parse returns the JSON-RPC message with which a line ends, or nil. Text that the
// harness printed without a newline may come before it.
func parse(line []byte) (*message, error) {
	for range maxStarts {
		start := bytes.IndexByte(line, '{')
		if start < 0 {
			break
		}
		if jsoncount.Exceeds(line[start:], maxValues) {
			return nil, rpcline.ErrTooLong
		}
		var m message
		err := json.Unmarshal(line[start:], &m)
		if _, broken := errors.AsType[*json.SyntaxError](err); broken {
			line = line[start+1:]
			continue
		}
		if m.Version != jsonRPCVersion {
			break // a JSON log line
		}
		m.malformed = err != nil
		return &m, nil
	}
	return nil, nil
}

// survivePanic keeps one bad message from ending the bot. The panic's value may quote
// that message, so only its type is logged.
func (c *Conn) survivePanic() {
	if value := recover(); value != nil {
		c.log.Error("panic while handling a harness message", "type", fmt.Sprintf("%T", value), "stack", string(debug.Stack()))
	}
}

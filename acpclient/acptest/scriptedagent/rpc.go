package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

const (
	codeAuthRequired   = -32000
	codeNotFound       = -32002
	codeMethodNotFound = -32601
	codeInvalidParams  = -32602
	codeInternal       = -32603
)

// An object is JSON on its way out. It has no type, so that it can be wrong.
type object = map[string]any

// A message is a line from the client, with the fields of all that the agent serves.
type message struct {
	ID     json.RawMessage
	Method string
	line   []byte
	Params struct {
		SessionID, Cwd, ModeID, ConfigID, MethodID string
		Cursor                                     string
		MCPServers                                 []mcpServer
		Value                                      any
		Prompt                                     []struct{ Text string }
	}
	Result struct {
		Outcome struct{ OptionID string }
		Action  string
		Content map[string]json.RawMessage
	}
}

type rpcError struct {
	Code    int    `json:"code"`
	Message string `json:"message"`
	Data    any    `json:"data,omitempty"`
}

var (
	stdout sync.Mutex
	// stalled is set once the standard input is no longer to be read.
	stalled atomic.Bool

	// calls holds the agent's open requests, by their ID as JSON.
	calls    sync.Map
	nextCall atomic.Int64
)

// serve reads the client's messages until its input ends.
func serve(stdin io.Reader) error {
	if *trace != "" {
		file, err := os.OpenFile(*trace, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
		if err != nil {
			return err
		}
		defer file.Close()
		return readLines(stdin, file)
	}
	return readLines(stdin, io.Discard)
}

func readLines(stdin io.Reader, trace io.Writer) error {
	lines := bufio.NewReader(stdin)
	for !stalled.Load() {
		line, err := lines.ReadBytes('\n')
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if _, err := trace.Write(line); err != nil {
			return err
		}
		m := message{line: line}
		if err := json.Unmarshal(line, &m); err != nil && !m.answersClientCall() {
			return fmt.Errorf("the client wrote %.200q: %w", line, err)
		}
		dispatch(&m)
	}
	time.Sleep(lingerLimit)
	return nil
}

func dispatch(m *message) {
	if m.Method == "" {
		if waiting, ok := calls.LoadAndDelete(string(m.ID)); ok {
			waiting.(chan *message) <- m
		}
	} else if hold := holds[m.Method]; hold != nil {
		go func() { hold(); handle(m) }()
	} else {
		handle(m)
	}
}

func write(text []byte) {
	stdout.Lock()
	defer stdout.Unlock()
	_, _ = os.Stdout.Write(text) // a client that has gone also ends the input
}

func send(m object) {
	m["jsonrpc"] = "2.0"
	write(append(must(json.Marshal(m)), '\n'))
}

func notify(method string, params object) { send(object{"method": method, "params": params}) }

// call sends a request. As with real harnesses, the first has the ID 0.
func call(method string, params object) (id int64, response <-chan *message) {
	id = nextCall.Add(1) - 1
	return id, callAs(fmt.Sprint(id), method, params)
}

// callAs sends a request with an ID that is given as JSON.
func callAs(id, method string, params object) <-chan *message {
	waiting := make(chan *message, 1)
	calls.Store(id, waiting)
	send(object{"id": json.RawMessage(id), "method": method, "params": params})
	return waiting
}

// prompt returns the text of all the prompt's blocks.
func (m *message) prompt() string {
	var texts []string
	for _, block := range m.Params.Prompt {
		texts = append(texts, block.Text)
	}
	return strings.Join(texts, "\n")
}

func (m *message) reply(result object) { send(object{"id": m.ID, "result": result}) }

func (m *message) refuse(code int, text string, data any) {
	if m.ID != nil {
		send(object{"id": m.ID, "error": rpcError{Code: code, Message: text, Data: data}})
	}
}

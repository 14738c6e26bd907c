package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"sync/atomic"
)

// lastTerminal is shared by all sessions, so that one can name another's.
var lastTerminal atomic.Value

// A clientAnswer has the fields of all the results of the file and terminal methods.
type clientAnswer struct {
	Content, Output, TerminalID, Signal string
	Truncated                           bool
	ExitCode                            int
}

// callClient calls a method, advertised or not, and says its error if it has one.
// The request's ID names the method, so that the response in a trace can be validated.
func (t *turn) callClient(method string, params object) (result clientAnswer, ok bool) {
	params["sessionId"] = t.id
	waiting := callAs(fmt.Sprintf(`"%s#%d"`, method, nextCall.Add(1)), method, params)
	var response struct {
		Result clientAnswer
		Error  *rpcError
	}
	check(json.Unmarshal((<-waiting).line, &response))
	if e := response.Error; e != nil {
		t.say(fmt.Sprintf("error %d: %s\n", e.Code, e.Message))
	}
	return response.Result, response.Error == nil
}

// answersClientCall reports whether callClient decodes the message, whose fields have other types.
func (m *message) answersClientCall() bool { return bytes.ContainsRune(m.ID, '#') }

func (t *turn) with(s step) { check(json.Unmarshal([]byte(s.arg(1)), &t.extra)) }

// amended adds the parameters of the last "with", once.
func (t *turn) amended(params object) object {
	maps.Copy(params, t.extra)
	t.extra = nil
	return params
}

func (t *turn) fsRead(s step) {
	if result, ok := t.callClient("fs/read_text_file", t.amended(object{"path": t.path(s.arg(1))})); ok {
		t.say("content: " + result.Content)
	}
}

func (t *turn) fsWrite(s step) {
	if _, ok := t.callClient("fs/write_text_file", t.amended(object{"path": t.path(s.arg(1)), "content": s.arg(2)})); ok {
		t.say("written\n")
	}
}

func (t *turn) termStart(s step) bool {
	result, ok := t.callClient("terminal/create", t.amended(object{"command": s.arg(1), "args": s[2:]}))
	if ok {
		lastTerminal.Store(result.TerminalID)
	}
	return ok
}

func (t *turn) onTerminal(method string) (clientAnswer, bool) {
	return t.callClient("terminal/"+method, object{"terminalId": lastTerminal.Load()})
}

func (t *turn) termWait(step) {
	if result, ok := t.onTerminal("wait_for_exit"); ok && result.Signal != "" {
		t.say("signal " + result.Signal + "\n")
	} else if ok {
		t.say(fmt.Sprintf("exit %d\n", result.ExitCode))
	}
}

func (t *turn) termOutput(step) {
	if result, ok := t.onTerminal("output"); ok && result.Truncated {
		t.say("truncated: " + result.Output)
	} else if ok {
		t.say("output: " + result.Output)
	}
}

func (t *turn) term(s step) {
	if t.termStart(s) {
		t.termWait(s)
		t.termOutput(s)
		t.onTerminal("release")
	}
}

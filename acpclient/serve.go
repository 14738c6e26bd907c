package acpclient

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"

	"github.com/coder/acp-go-sdk"
)

// maxServing bounds the file and terminal calls of one session that are not yet answered.
const maxServing = 64

// The answers to a request for consent to a file or terminal call.
const (
	optionAllow  OptionID = "allow"
	optionReject OptionID = "reject"
)

var (
	errDenied  = errors.New("permission was denied")
	errTooBusy = fmt.Errorf("%d calls are waiting already; let them finish first", maxServing)
)

// Services says which of the client's optional methods a harness may call.
type Services struct{ Files, Terminals bool }

// A Workplace carries out the file and terminal calls of one session. Each method checks a
// call and changes nothing; the function that it returns acts, once the call is allowed.
// The methods are called like a sink. Their errors go to the harness.
type Workplace interface {
	PlanRead(path string) (target ResolvedPath, read func() (string, error), err error)
	PlanWrite(path, text string) (target ResolvedPath, change Diff, write func() error, err error)
	// PlanRun takes a line for sh, and a directory that is empty for the session's own.
	PlanRun(line, dir string) (realDir string, start Starter, err error)
}

// Offer sets what [Conn.Initialize] advertises. Methods that were not offered are refused.
func (c *Conn) Offer(services Services) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.services = services
}

// Serve answers the session's file and terminal calls from now on. Each read, write and
// command first reaches the sink as a [Permission].
func (s *Session) Serve(place Workplace) {
	s.conn.mu.Lock()
	defer s.conn.mu.Unlock()
	s.server = &server{session: s, place: place, terminals: map[acp.TerminalId]*terminal{}}
	s.server.work, s.server.stopWork = context.WithCancel(context.Background())
}

// A server answers the file and terminal calls of one session.
type server struct {
	session *Session
	place   Workplace

	// conn.mu guards the rest. work ends, and is replaced, at each cancel.
	work         context.Context
	stopWork     func()
	serving      int
	lastTerminal int
	terminals    map[acp.TerminalId]*terminal
}

// interrupt ends the commands that run, and drops what was allowed but has not begun.
// The caller holds conn.mu.
func (v *server) interrupt() {
	if v != nil {
		v.stopWork()
		v.work, v.stopWork = context.WithCancel(context.Background())
	}
}

// serviceParams has the parameters of all the file and terminal methods.
type serviceParams struct {
	Path    string   `json:"path"`
	Content *string  `json:"content"`
	Line    uint32   `json:"line"`
	Limit   *uint32  `json:"limit"`
	Command string   `json:"command"`
	Args    []string `json:"args"`
	Env     []struct {
		Name  string `json:"name"`
		Value string `json:"value"`
	} `json:"env"`
	Cwd         string         `json:"cwd"`
	OutputLimit *uint64        `json:"outputByteLimit"`
	Terminal    acp.TerminalId `json:"terminalId"`
}

// A job is a checked call. Its result is one of the SDK's responses.
type job struct {
	// consent is nil if the call needs none.
	consent *ToolCall
	// targets are what run acts on, wherever the named paths lead by then.
	targets []ResolvedPath
	run     func(context.Context) (result any, err error)
}

type planner func(*server, *serviceParams) (job, error)

var (
	fileMethods = map[string]planner{
		acp.ClientMethodFsReadTextFile:  (*server).readFile,
		acp.ClientMethodFsWriteTextFile: (*server).writeFile,
	}
	terminalMethods = map[string]planner{
		acp.ClientMethodTerminalCreate:      (*server).createTerminal,
		acp.ClientMethodTerminalOutput:      (*server).terminalOutput,
		acp.ClientMethodTerminalWaitForExit: (*server).awaitTerminal,
		acp.ClientMethodTerminalKill:        (*server).killTerminal,
		acp.ClientMethodTerminalRelease:     (*server).releaseTerminal,
	}
)

// serve answers a request for any method that is not a part of every connection.
func (c *Conn) serve(m *message) {
	c.mu.Lock()
	var plan planner
	if c.services.Files {
		plan = fileMethods[m.Method]
	}
	if c.services.Terminals && plan == nil {
		plan = terminalMethods[m.Method]
	}
	var v *server
	if s := c.sessions[m.Params.SessionID]; s != nil {
		v = s.server
	}
	c.mu.Unlock()

	switch {
	case plan == nil:
		c.send(outgoing{ID: m.ID, Error: acp.NewMethodNotFound(m.Method)})
	case m.malformed:
		c.refuse(m.ID, invalid("a parameter has the wrong type or is out of range"))
	case v == nil:
		c.refuse(m.ID, invalid("the session is not open"))
	default:
		j, err := plan(v, &m.Params.serviceParams)
		if err == nil {
			err = v.take(m.ID, j)
		}
		if err != nil {
			c.refuse(m.ID, err)
		}
	}
}

// take starts a job, or asks for consent to it.
func (v *server) take(rpcID json.RawMessage, j job) error {
	permission, err := v.admit(rpcID, j)
	if permission != nil {
		v.session.deliver(*permission)
	}
	return err
}

func (v *server) admit(rpcID json.RawMessage, j job) (*Permission, error) {
	s, c := v.session, v.session.conn
	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case v.serving >= maxServing:
		return nil, errTooBusy
	case j.consent == nil:
		v.serving++
		go v.finish(v.work, rpcID, j)
		return nil, nil
	case s.cancelled || s.closed.Load():
		return nil, context.Canceled
	}
	v.serving++
	c.lastPermission++
	c.requests[c.lastPermission] = request{session: s, rpcID: rpcID, decided: func(option OptionID) { v.decided(rpcID, j, option) }}
	call := *j.consent
	call.ID, call.Status = ToolCallID(fmt.Sprint("acpbot-", c.lastPermission)), Pending
	return &Permission{ID: c.lastPermission, Call: call, Resolved: j.targets, Options: []PermissionOption{
		{ID: optionAllow, Name: "Allow", Kind: AllowOnce},
		{ID: optionReject, Name: "Reject", Kind: RejectOnce},
	}}, nil
}

// decided acts on the answer to a request for consent. The caller holds conn.mu.
func (v *server) decided(rpcID json.RawMessage, j job, option OptionID) {
	if option == optionAllow {
		go v.finish(v.work, rpcID, j)
		return
	}
	v.serving--
	if option == optionReject {
		v.session.conn.refuse(rpcID, errDenied)
	} else {
		v.session.conn.refuse(rpcID, context.Canceled)
	}
}

func (v *server) finish(work context.Context, rpcID json.RawMessage, j job) {
	c := v.session.conn
	defer c.survivePanic()
	var result any
	var err error
	if j.consent != nil {
		err = work.Err()
	}
	if err == nil {
		result, err = j.run(work)
	}
	c.mu.Lock()
	v.serving--
	c.mu.Unlock()
	if err != nil {
		c.refuse(rpcID, err)
	} else {
		c.send(outgoing{ID: rpcID, Result: result})
	}
}

// invalid is a fault in a call's parameters.
type invalid string

func (e invalid) Error() string { return string(e) }

// refuse puts the reason in the error's message, which is all that harnesses show their models.
func (c *Conn) refuse(rpcID json.RawMessage, err error) {
	code := codeInternal
	switch _, isInvalid := errors.AsType[invalid](err); {
	case isInvalid:
		code = codeInvalidParams
	case errors.Is(err, fs.ErrNotExist):
		code = codeNotFound
	case errors.Is(err, context.Canceled):
		code, err = codeCancelled, errors.New("the call was cancelled")
	}
	c.send(outgoing{ID: rpcID, Error: acp.NewRequestError(code, head(err.Error(), maxDetail), nil)})
}

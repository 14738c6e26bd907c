// Package editor is the ACP agent that an editor starts. It relays between the editor and the
// daemon's gateway, and leaves every decision about turns and approvals to the daemon.
package editor

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"sync"

	"github.com/coder/acp-go-sdk"

	"github.com/acpbot/acpbot/internal/gateway/api"
	"github.com/acpbot/acpbot/internal/locale"
	"github.com/acpbot/acpbot/internal/version"
)

// The error codes of JSON-RPC and ACP that carry a message of ours.
const (
	codeInvalidRequest = -32600
	codeInternal       = -32603
	codeNotFound       = -32002
)

// Options say which sessions an editor gets.
type Options struct {
	Gateway *api.Client
	Log     *slog.Logger
	// Agent is empty for the daemon's default.
	Agent string
	// Workspace, if set, replaces the editor's directory.
	Workspace string
	// Session, if set, names the session that the editor joins whenever it asks for a new one.
	Session string
}

type bridge struct {
	Options
	editor *peer

	mu     sync.Mutex
	offers acp.ClientCapabilities
	relays map[acp.SessionId]*relay
}

// Serve speaks ACP until stdin or ctx ends. The sessions and their turns go on without it.
func Serve(ctx context.Context, o Options, stdin io.Reader, stdout io.Writer) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	b := &bridge{
		Options: o,
		editor:  &peer{log: o.Log, out: stdout, waiting: map[string]chan<- incoming{}},
		relays:  map[acp.SessionId]*relay{},
	}
	ended := make(chan error, 1)
	go func() { ended <- b.editor.read(stdin, func(m incoming) { b.dispatch(ctx, m) }) }()
	select {
	case err := <-ended:
		return err
	case <-ctx.Done():
		return nil
	}
}

// A reply answers one of the editor's calls.
type reply func(result any, err error)

// dispatch serves in place the calls whose order matters, none of which waits for the gateway.
func (b *bridge) dispatch(ctx context.Context, m incoming) {
	answer := func(result any, err error) {
		switch {
		case m.ID == nil:
		case err != nil:
			b.Log.Info("a call failed", "method", m.Method, "error", err)
			b.editor.write(outgoing{ID: m.ID, Error: b.wireError(err)})
		default:
			b.editor.write(outgoing{ID: m.ID, Result: result})
		}
	}
	switch m.Method {
	case acp.AgentMethodInitialize:
		serve(ctx, m, answer, plainly(b.initialize))
	case acp.AgentMethodSessionPrompt:
		serve(ctx, m, answer, b.prompt)
	case acp.AgentMethodSessionCancel:
		serve(ctx, m, answer, plainly(b.cancel))
	case acp.AgentMethodSessionNew:
		go serve(ctx, m, answer, b.newSession)
	case acp.AgentMethodSessionLoad:
		go serve(ctx, m, answer, b.load)
	case acp.AgentMethodSessionResume:
		go serve(ctx, m, answer, b.resume)
	case acp.AgentMethodSessionList:
		go serve(ctx, m, answer, plainly(b.list))
	case acp.AgentMethodSessionClose:
		go serve(ctx, m, answer, plainly(b.close))
	case acp.AgentMethodSessionSetMode:
		go serve(ctx, m, answer, plainly(b.setMode))
	case acp.AgentMethodSessionSetConfigOption:
		go serve(ctx, m, answer, plainly(b.setOption))
	default:
		answer(nil, acp.NewMethodNotFound(m.Method))
	}
}

// serve calls a method that either fails or sees to its own answer.
func serve[In any](ctx context.Context, m incoming, answer reply, method func(context.Context, In, reply) error) {
	var in In
	if m.Params == nil {
		m.Params = json.RawMessage("{}")
	}
	if err := json.Unmarshal(m.Params, &in); err != nil {
		answer(nil, acp.NewInvalidParams(err.Error()))
	} else if err := method(ctx, in, answer); err != nil {
		answer(nil, err)
	}
}

// plainly adapts a method that has nothing to do after its answer.
func plainly[In, Out any](method func(context.Context, In) (Out, error)) func(context.Context, In, reply) error {
	return func(ctx context.Context, in In, answer reply) error {
		answer(method(ctx, in))
		return nil
	}
}

// wireError puts the explanation in the message, which is all that most editors show.
func (b *bridge) wireError(err error) *acp.RequestError {
	if ready, ok := errors.AsType[*acp.RequestError](err); ok {
		return ready
	}
	code := codeInternal
	if refusal, ok := errors.AsType[*api.Error](err); ok && refusal.Status == http.StatusNotFound {
		code = codeNotFound
	}
	return &acp.RequestError{Code: code, Message: explain(err).Plain(b.Gateway.Language)}
}

func explain(err error) locale.Phrase { return locale.Of(api.Explain(err)) }

// initialize needs no daemon, since an editor shows a session's error better than an agent's exit.
func (b *bridge) initialize(_ context.Context, in acp.InitializeRequest) (acp.InitializeResponse, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.offers = in.ClientCapabilities
	return acp.InitializeResponse{
		ProtocolVersion: acp.ProtocolVersionNumber,
		AgentInfo:       &acp.Implementation{Name: "acpbot", Version: version.String()},
		AgentCapabilities: acp.AgentCapabilities{
			LoadSession:        true,
			McpCapabilities:    acp.McpCapabilities{Http: true},
			PromptCapabilities: acp.PromptCapabilities{Image: true, Audio: true, EmbeddedContext: true},
			SessionCapabilities: acp.SessionCapabilities{
				List:   &acp.SessionListCapabilities{},
				Resume: &acp.SessionResumeCapabilities{},
				Close:  &acp.SessionCloseCapabilities{},
			},
		},
	}, nil
}

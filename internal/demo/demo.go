// Package demo is the built-in ACP agent that needs no login. Each turn streams an answer,
// shows a plan and asks to edit a scratch file, so that a newcomer sees all the parts of one.
package demo

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"

	"github.com/coder/acp-go-sdk"
	"github.com/google/uuid"
)

// Serve speaks ACP until stdin or ctx ends. Only the end of ctx is an error.
func Serve(ctx context.Context, stdin io.Reader, stdout io.Writer) error {
	a, ready := &agent{}, make(chan struct{})
	a.conn = acp.NewAgentSideConnection(a, stdout, heldReader{stdin, ready})
	close(ready)
	select {
	case <-a.conn.Done():
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// A heldReader gives nothing until ready is closed. The SDK starts to serve before its
// constructor has returned, and so races with its own set-up.
type heldReader struct {
	io.Reader
	ready <-chan struct{}
}

func (r heldReader) Read(p []byte) (int, error) {
	<-r.ready
	return r.Reader.Read(p)
}

// An agent keeps no state: all there is to a session is the scratch file that its ID names.
type agent struct {
	unsupported

	conn *acp.AgentSideConnection
}

func (*agent) Initialize(context.Context, acp.InitializeRequest) (acp.InitializeResponse, error) {
	return acp.InitializeResponse{
		ProtocolVersion: acp.ProtocolVersionNumber,
		AgentInfo:       &acp.Implementation{Name: "acpbot-demo", Version: "1"},
		AgentCapabilities: acp.AgentCapabilities{SessionCapabilities: acp.SessionCapabilities{
			Resume: &acp.SessionResumeCapabilities{},
			Close:  &acp.SessionCloseCapabilities{},
		}},
	}, nil
}

func (*agent) NewSession(context.Context, acp.NewSessionRequest) (acp.NewSessionResponse, error) {
	return acp.NewSessionResponse{SessionId: acp.SessionId(uuid.NewString())}, nil
}

func (*agent) ResumeSession(_ context.Context, r acp.ResumeSessionRequest) (acp.ResumeSessionResponse, error) {
	_, err := scratchFile(r.SessionId)
	return acp.ResumeSessionResponse{}, err
}

// CloseSession keeps the scratch file, because a closed session can be resumed.
func (*agent) CloseSession(context.Context, acp.CloseSessionRequest) (acp.CloseSessionResponse, error) {
	return acp.CloseSessionResponse{}, nil
}

// Cancel has nothing to add: the SDK ends the prompt's context.
func (*agent) Cancel(context.Context, acp.CancelNotification) error { return nil }

func (a *agent) Prompt(ctx context.Context, r acp.PromptRequest) (acp.PromptResponse, error) {
	file, err := scratchFile(r.SessionId)
	if err != nil {
		return acp.PromptResponse{}, err
	}
	err = newTurn(a.conn, r, file).play(ctx)
	if ctx.Err() != nil || errors.Is(err, context.Canceled) {
		// ACP wants a stop reason here, and the SDK would send an error.
		return acp.PromptResponse{StopReason: acp.StopReasonCancelled}, nil
	}
	return acp.PromptResponse{StopReason: acp.StopReasonEndTurn}, err
}

// scratchFile returns the one file that a session may write.
func scratchFile(session acp.SessionId) (string, error) {
	const codeNotFound = -32002
	id, err := uuid.Parse(string(session))
	if err != nil {
		return "", &acp.RequestError{Code: codeNotFound, Message: "Session not found"}
	}
	return filepath.Abs(filepath.Join(os.TempDir(), "acpbot-demo-"+id.String()+".txt"))
}

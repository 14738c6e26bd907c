// Package acpclient speaks version 1 of the Agent Client Protocol to a coding harness,
// and turns what the harness reports into plain, ordered updates.
//
// Everything that it sends is built from the ACP SDK's types. It reads the stream itself,
// because the SDK's connection reorders permission requests, has no backpressure, and
// ends on a burst of updates or a line of 10 MiB.
package acpclient

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"runtime/debug"
	"sync"

	"github.com/coder/acp-go-sdk"
)

// A Conn is a connection to one harness process. It is safe for concurrent use.
//
// Its errors are [*Failure] values. The sinks of all its sessions are called on the one
// goroutine that reads from the harness: a slow sink holds the harness up, and a sink
// must not call a method that takes a context.
type Conn struct {
	log  *slog.Logger
	out  *writer
	done chan struct{}

	// mu also guards the state of the sessions. It is never held while a sink runs.
	mu             sync.Mutex
	err            *Failure
	info           Info
	services       Services
	logins         []string
	lastCall       uint64
	calls          map[uint64]func(reply)
	sessions       map[SessionID]*Session
	early          earlyUpdates
	lastPermission PermissionID
	requests       map[PermissionID]request
}

// Connect starts to talk to a harness over its standard input and output.
func Connect(stdin io.WriteCloser, stdout io.Reader, log *slog.Logger) *Conn {
	c := &Conn{
		log:      log,
		out:      newWriter(stdin),
		done:     make(chan struct{}),
		calls:    make(map[uint64]func(reply)),
		sessions: make(map[SessionID]*Session),
		requests: make(map[PermissionID]request),
	}
	go c.read(stdout)
	return c
}

// Initialize performs the handshake. It comes before any other call.
func (c *Conn) Initialize(ctx context.Context) (Info, error) {
	params := acp.InitializeRequest{
		ProtocolVersion:    acp.ProtocolVersionNumber,
		ClientInfo:         &acp.Implementation{Name: "acpbot", Version: version()},
		ClientCapabilities: c.capabilities(),
	}
	if err := c.call(ctx, acp.AgentMethodInitialize, params, c.initialized); err != nil {
		return Info{}, err
	}
	return c.offered(), nil
}

func (c *Conn) capabilities() acp.ClientCapabilities {
	c.mu.Lock()
	defer c.mu.Unlock()
	return acp.ClientCapabilities{
		Fs:          acp.FileSystemCapabilities{ReadTextFile: c.services.Files, WriteTextFile: c.services.Files},
		Terminal:    c.services.Terminals,
		Elicitation: &acp.ElicitationCapabilities{Form: &acp.ElicitationFormCapabilities{}, Url: &acp.ElicitationUrlCapabilities{}},
		Session: &acp.ClientSessionCapabilities{
			ConfigOptions: &acp.SessionConfigOptionsCapabilities{Boolean: &acp.BooleanConfigOptionCapabilities{}},
			Notices:       &acp.NoticeCapabilities{},
		},
	}
}

func (c *Conn) initialized(r reply) *Failure {
	if r.code == codeMethodNotFound {
		return &Failure{Cause: Protocol, Detail: "it does not know the method " + r.method}
	}
	var result acp.InitializeResponse
	if failure := r.decode(&result); failure != nil {
		return failure
	}
	if result.ProtocolVersion != acp.ProtocolVersionNumber {
		return &Failure{Cause: Protocol, Detail: fmt.Sprintf("it answered with protocol version %d", result.ProtocolVersion)}
	}
	can := result.AgentCapabilities
	info := Info{
		Load:     can.LoadSession,
		Resume:   can.SessionCapabilities.Resume != nil,
		Close:    can.SessionCapabilities.Close != nil,
		List:     can.SessionCapabilities.List != nil,
		Images:   can.PromptCapabilities.Image,
		Audio:    can.PromptCapabilities.Audio,
		Embedded: can.PromptCapabilities.EmbeddedContext,

		SystemPrompt: can.SessionCapabilities.SystemPrompt != nil,
		HTTPServers:  can.McpCapabilities.Http,
	}
	var steering struct{ Supported bool }
	info.Steering = json.Unmarshal(result.Meta["steering"], &steering) == nil && steering.Supported
	if result.AgentInfo != nil {
		info.Name, info.Version = result.AgentInfo.Name, result.AgentInfo.Version
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.info, c.logins = info, loginMethods(r.result)
	return nil
}

func (c *Conn) offered() Info {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.info
}

// Done is closed after the last update was delivered, once the harness's output has
// ended or held a line over [MaxLine].
func (c *Conn) Done() <-chan struct{} { return c.done }

// Err returns a failure with the cause [LineTooLong] if that ended the connection, and else nil.
func (c *Conn) Err() *Failure {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.err
}

// Close closes the harness's input, which asks it to exit. What was sent before gets a
// moment to be written. Close never blocks.
func (c *Conn) Close() { c.out.close() }

func version() string {
	if build, ok := debug.ReadBuildInfo(); ok && build.Main.Version != "" {
		return build.Main.Version
	}
	return "(devel)"
}

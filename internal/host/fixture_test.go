package host

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"os"
	"runtime"
	"slices"
	"sync/atomic"
	"testing"

	"go.uber.org/goleak"

	"github.com/acpbot/acpbot/acpclient"
	"github.com/acpbot/acpbot/internal/config"
	"github.com/acpbot/acpbot/internal/demo"
	"github.com/acpbot/acpbot/internal/host/hosttest/scratch"
	"github.com/acpbot/acpbot/internal/host/isolation"
	"github.com/acpbot/acpbot/internal/tools"
)

func TestMain(m *testing.M) {
	isolation.Main()
	if slices.Equal(os.Args[1:], []string{"demo-agent"}) {
		if err := demo.Serve(context.Background(), os.Stdin, os.Stdout); err != nil {
			fmt.Fprintln(os.Stderr, err)
		}
		return
	}
	goleak.VerifyTestMain(m)
}

// A rig is a host in a scratch home. Change Config before the first use of local.
type rig struct {
	*scratch.Home
	host *Local
}

// newRig configures "claude" as the scripted agent with these flags.
func newRig(t *testing.T, flags ...string) *rig {
	r := &rig{Home: scratch.NewHome(t)}
	r.Config.Agents["claude"] = r.Scripted(flags...)
	return r
}

func (r *rig) configure(change func(*config.Agent)) {
	agent := r.Config.Agents["claude"]
	change(&agent)
	r.Config.Agents["claude"] = agent
}

func (r *rig) local() *Local {
	if r.host == nil {
		var err error
		r.host, err = NewLocal(r.Config, slog.New(slog.NewTextHandler(r.Output(), nil)))
		r.Check(err)
		r.Cleanup(r.host.Close)
	}
	return r.host
}

func (r *rig) needIsolation() {
	if err := isolation.Check(); err != nil && os.Getenv("CI") == "true" && runtime.GOOS == "linux" {
		r.Fatal(err)
	} else if err != nil {
		r.Skip(err)
	}
	r.configure(func(a *config.Agent) { a.Isolate = nil })
}

// A client is the listener of one session, and the result of opening it.
type client struct {
	Session
	*scratch.Chat
	r       *rig
	waiting chan struct{}
	result  chan error
	taken   atomic.Bool
}

func (*client) Away(bool)     {}
func (c *client) Waiting()    { close(c.waiting) }
func (c *client) ToolsTaken() { c.taken.Store(true) }

// Tool holds a call until it is given up.
func (c *client) Tool(ctx context.Context, _ tools.Call) (string, error) {
	c.Waiting()
	<-ctx.Done()
	c.result <- ctx.Err()
	return "", ctx.Err()
}

// begin opens a session in the background, by default of "claude" in the workspace.
func (r *rig) begin(ctx context.Context, req OpenRequest) *client {
	req.Agent, req.Dir = cmp.Or(req.Agent, "claude"), cmp.Or(req.Dir, r.Work)
	c := &client{r: r, waiting: make(chan struct{}), result: make(chan error, 1)}
	c.Chat = r.NewChat(func(p acpclient.Prompt) error { return c.Prompt(p) }, ErrSessionGone)
	local := r.local()
	go func() {
		var err error
		c.Session, err = local.Open(ctx, req, c)
		c.result <- err
	}()
	return c
}

func (c *client) ready() *client {
	c.r.Helper()
	c.r.Check(scratch.Receive(c.r, c.result))
	return c
}

func (r *rig) open(req OpenRequest) *client {
	r.Helper()
	return r.begin(r.Context(), req).ready()
}

func (r *rig) openFor(owner string) *client {
	r.Helper()
	return r.open(OpenRequest{Owner: owner})
}

func (r *rig) wantRefused(req OpenRequest, cause acpclient.Cause, detail string) {
	r.Helper()
	r.WantFailure(scratch.Receive(r, r.begin(r.Context(), req).result), cause, detail)
}

func (c *client) pid() string { return c.Ask("pid") }

func (r *rig) wantNothingLeft() {
	r.Helper()
	p := r.local().sessions
	r.Eventually("the pool is empty", func() bool {
		p.mu.Lock()
		defer p.mu.Unlock()
		return len(p.processes)+len(p.queue)+len(p.leaving)+len(p.slots) == 0
	})
}

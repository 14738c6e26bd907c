package hosttest

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"

	"github.com/acpbot/acpbot/acpclient"
	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/internal/host"
	"github.com/acpbot/acpbot/internal/host/hosttest/scratch"
	"github.com/acpbot/acpbot/internal/tools"
)

var tester = chat.Person{Platform: "web", ID: "tester"}

// A client is the listener of one session, and the result of opening it.
type client struct {
	host.Session
	*scratch.Chat
	r              *rig
	opened         chan error
	waiting, taken chan struct{}
	take           sync.Once
	held           chan context.Context
}

func (*client) Away(bool)     {}
func (c *client) Waiting()    { close(c.waiting) }
func (c *client) ToolsTaken() { c.take.Do(func() { close(c.taken) }) }

// Tool answers with the session's ID and the call. It refuses a cancel, and holds a list until the call is given up.
func (c *client) Tool(ctx context.Context, call tools.Call) (string, error) {
	switch {
	case call.Cancel != nil:
		return "", errors.New("no such task")
	case call.ListTasks != nil:
		c.held <- ctx
		<-ctx.Done()
	}
	text, err := json.Marshal(call)
	return fmt.Sprint(c.Opened().ID, " ", string(text)), err
}

// begin opens a session in the background, by default of the scripted agent in the workspace.
func (r *rig) begin(ctx context.Context, req host.OpenRequest) *client {
	req.Agent, req.Dir, req.User = cmp.Or(req.Agent, agentName), cmp.Or(req.Dir, r.Work), tester
	c := &client{
		r: r, opened: make(chan error, 1),
		waiting: make(chan struct{}), taken: make(chan struct{}), held: make(chan context.Context, 1),
	}
	c.Chat = r.NewChat(func(p acpclient.Prompt) error { return c.Prompt(prompt(p.Text, p.Files...)) }, host.ErrSessionGone)
	go func() {
		var err error
		c.Session, err = r.Open(ctx, req, c)
		c.opened <- err
	}()
	return c
}

func (r *rig) open(req host.OpenRequest) *client {
	r.Helper()
	c := r.begin(r.Context(), req)
	r.Check(scratch.Receive(r, c.opened))
	return c
}

func (r *rig) openNew() *client {
	r.Helper()
	return r.open(host.OpenRequest{})
}

func prompt(text string, files ...acpclient.File) acpclient.Prompt {
	return acpclient.Prompt{Text: text, Files: files, From: tester.String()}
}

// wantNoEnd expects that the listener was told of no end of the turn or the session.
func (c *client) wantNoEnd() {
	c.r.Helper()
	for len(c.Updates) > 0 {
		switch u := (<-c.Updates).(type) {
		case acpclient.TurnEnded, acpclient.Exited:
			c.r.Errorf("the listener heard %#v", u)
		}
	}
}

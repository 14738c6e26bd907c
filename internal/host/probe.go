package host

import (
	"context"
	"fmt"
	"os"

	"github.com/acpbot/acpbot/acpclient"
	"github.com/acpbot/acpbot/internal/tools"
)

// Probe implements [Host]. The session is in an empty directory and gets no prompt,
// so a probe needs nobody's acceptance where there is no isolation.
func (l *Local) Probe(ctx context.Context, name string) (Probed, error) {
	dir, err := os.MkdirTemp("", "acpbot-probe-")
	if err != nil {
		return Probed{}, fmt.Errorf("make a directory for the probe: %w", err)
	}
	defer os.RemoveAll(dir) //nolint:errcheck // it is temporary

	s, err := l.newProbe(OpenRequest{Agent: name, Dir: dir, Unisolated: true})
	if err != nil {
		return Probed{}, err
	}
	err = s.open(ctx)
	s.Close()
	select {
	case <-s.released:
	case <-ctx.Done():
	}
	if err != nil {
		return Probed{}, err
	}
	a := s.launch.agent
	return Probed{Info: s.opened.Info, KeyVariables: a.env.keyVariables(a.harness)}, nil
}

// newProbe returns a session that nobody listens to, for a process of its own.
func (l *Local) newProbe(req OpenRequest) (*session, error) {
	a, err := l.agent(req.Agent)
	if err != nil {
		return nil, err
	}
	how, err := l.plan(a, req)
	if err != nil {
		return nil, err
	}
	how.shared = false
	return newSession(l.probes, how, req, deaf{}, l.workspaces()), nil
}

type deaf struct{}

func (deaf) Away(bool)                                        {}
func (deaf) Waiting()                                         {}
func (deaf) Update(acpclient.Update)                          {}
func (deaf) ToolsTaken()                                      {}
func (deaf) Tool(context.Context, tools.Call) (string, error) { return "", ErrSessionGone }

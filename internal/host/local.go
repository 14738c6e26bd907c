package host

import (
	"context"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/acpbot/acpbot/acpclient"
	"github.com/acpbot/acpbot/internal/config"
	"github.com/acpbot/acpbot/internal/host/isolation"
	"github.com/acpbot/acpbot/internal/host/snapshot"
	"github.com/acpbot/acpbot/internal/host/worktree"
	"github.com/acpbot/acpbot/internal/locale"
	"github.com/acpbot/acpbot/internal/secret"
)

// Local is the [Host] for this machine. The program that uses it must call [isolation.Main] first.
type Local struct {
	log       *slog.Logger
	masker    *secret.Masker
	setup     atomic.Pointer[setup]
	snapshots *snapshot.Engine
	isolation func() error
	grace     time.Duration
	tools     *toolEndpoint
	// Probes have a pool of their own, so that they neither wait for sessions nor displace them.
	sessions, probes *pool
	repositories     worktree.Locks
}

var _ Host = (*Local)(nil)

// NewLocal returns a host that runs the agents of cfg. It starts no process.
func NewLocal(cfg *config.Config, log *slog.Logger) (*Local, error) {
	home, _ := os.UserHomeDir() // an account without one has nothing there to hide
	private, err := findPrivatePaths(cfg, home)
	if err != nil {
		return nil, err
	}
	l := &Local{
		log:       log,
		masker:    secret.NewMasker(cfg.Secrets),
		snapshots: snapshot.New(filepath.Join(cfg.DataDir, "snapshots"), home, private.all()),
		isolation: sync.OnceValue(isolation.Check),
		grace:     defaultGrace,
		tools:     &toolEndpoint{log: log},
		sessions:  newPool(cfg.MaxProcesses, cfg.MaxSessions),
		probes:    newPool(cfg.MaxProcesses, cfg.MaxProcesses),
	}
	l.setup.Store(&setup{})
	return l, l.configure(cfg, home, private)
}

// Close ends every harness, and returns once their process trees are gone.
// The sessions' listeners hear no more.
func (l *Local) Close() {
	var closing sync.WaitGroup
	closing.Go(l.sessions.close)
	closing.Go(l.probes.close)
	closing.Go(l.snapshots.Close)
	closing.Wait()
	l.tools.close()
}

// Agents implements [Host].
func (l *Local) Agents() []Agent {
	agents := l.agents()
	list := make([]Agent, len(agents))
	for i, a := range agents {
		list[i] = a.describe()
	}
	return list
}

// ResolveDir implements [Host].
func (l *Local) ResolveDir(_ context.Context, dir string) (string, error) {
	return l.workspaces().resolveDir(dir)
}

// Isolation implements [Host].
func (l *Local) Isolation() error { return l.isolation() }

// Open implements [Host].
func (l *Local) Open(ctx context.Context, req OpenRequest, listener Listener) (Session, error) {
	a, err := l.agent(req.Agent)
	if err != nil {
		return nil, err
	}
	dir, err := l.workspaces().sessionDir(req.Dir)
	if err != nil {
		return nil, &acpclient.Failure{Cause: acpclient.NoDirectory, Detail: req.Dir}
	}
	req.Dir = dir
	how, err := l.plan(a, req)
	if err != nil {
		return nil, err
	}
	s := newSession(l.sessions, how, req, listener, l.workspaces())
	err = s.open(ctx)
	if causeOf(err) == acpclient.SignedOut && s.process.wasSpare { // it may be older than the login
		s = newSession(l.sessions, how, req, listener, l.workspaces())
		err = s.open(ctx)
	}
	if causeOf(err) != acpclient.SignedOut {
		l.sessions.keepWarm(how) // only now, so that its start does not slow this one
	}
	if err != nil {
		return nil, err
	}
	return s, nil
}

func (l *Local) agent(name string) (*agent, error) {
	agents := l.agents()
	i := slices.IndexFunc(agents, func(a *agent) bool { return a.name == name })
	if i < 0 {
		return nil, locale.HostUnknownAgent.With(name)
	}
	return agents[i], nil
}

// plan says how to start a process for the request, if one may be started.
func (l *Local) plan(a *agent, req OpenRequest) (launch, error) {
	command := isolation.Command{Path: a.executable(), Args: a.harness.Command, Env: a.env.list(), Dir: req.Dir}
	if command.Path == "" {
		return launch{}, &acpclient.Failure{Cause: acpclient.NotInstalled, Detail: a.harness.Command[0]}
	}
	if a.harness.Shared {
		// The first session's directory may be deleted, and its settings are not for the others.
		command.Dir = "/"
	}
	if a.view != nil {
		switch err := l.isolation(); {
		case err == nil:
			command.View = a.view
		case !req.Unisolated && !a.demo:
			return launch{}, &acpclient.Failure{Cause: acpclient.NotIsolated, Detail: err.Error()}
		}
	}
	return launch{
		agent: a, owner: req.Owner, shared: a.harness.Shared, command: command,
		grace: l.grace, log: l.log.With("agent", a.name), masker: l.masker, tools: l.tools,
	}, nil
}

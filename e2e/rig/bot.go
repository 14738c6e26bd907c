package rig

import (
	"context"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/acpbot/acpbot/adapters/adaptertest"
	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/internal/broker/brokertest"
)

// A Bot is one installation of acpbot, as one of its platforms sees it. It outlives restarts.
type Bot struct {
	Sim adaptertest.Simulator
	*installation
}

type installation struct {
	// Home is the scratch HOME. Workspace, which is ~/work, is the bot's working directory too.
	Home, Workspace     string
	ConfigFile, DataDir string
	// TraceFile holds what the agent [Scripted] was sent, for [acptest.ReadTrace]. Benchmarks keep none.
	TraceFile string
	// Broker is nil without [WithWorker].
	Broker *brokertest.Server

	tb    testing.TB
	setup *setup
	env   []string
	sims  []adaptertest.Simulator
	peer  bool
	// worker is set on a machine that runs "acpbot worker".
	worker  bool
	workers []*Worker
	// ctx ends if the daemon dies unasked, so that waits fail at once.
	ctx      context.Context
	died     context.CancelCauseFunc
	daemon   *daemon
	output   Buffer
	barriers sync.Map // the chat.MessageRef of each reply to Sync
}

// Start sets a bot up and starts it.
func Start(tb testing.TB, options ...Option) *Bot {
	tb.Helper()
	b := New(tb, options...)
	for _, w := range b.workers {
		w.Start()
	}
	b.Start()
	return b
}

// New sets a bot up without starting it.
func New(tb testing.TB, options ...Option) *Bot {
	tb.Helper()
	var s setup
	for _, option := range options {
		option(&s)
	}
	if s.sims == nil {
		s.sims = append(s.sims, Simulate(tb, DefaultPlatform()))
	}
	b := &Bot{s.sims[0], newInstallation(tb, &s)}
	b.WriteFile(b.ConfigFile, string(s.configuration(tb, b)))
	if len(s.workers) > 0 {
		b.enrol(&s)
	}
	tb.Cleanup(b.review)
	tb.Cleanup(func() {
		if b.daemon != nil {
			b.Stop()
		}
	})
	return b
}

// Reconfigure writes the configuration anew, with further options.
func (b *Bot) Reconfigure(options ...Option) {
	b.tb.Helper()
	for _, option := range options {
		option(b.setup)
	}
	b.WriteFile(b.ConfigFile, string(b.setup.configuration(b.tb, b)))
}

func newInstallation(tb testing.TB, s *setup) *installation {
	tb.Helper()
	root := scratchDir(tb)
	home := filepath.Join(root, "home")
	in := &installation{
		setup:      s,
		sims:       s.sims,
		peer:       s.peer,
		Home:       home,
		Workspace:  filepath.Join(home, "work"),
		ConfigFile: filepath.Join(root, "config", "acpbot.yaml"),
		DataDir:    filepath.Join(root, "data"),
		TraceFile:  filepath.Join(root, "trace"),
		tb:         tb,
		env:        append([]string{"HOME=" + home, "PATH=" + filepath.Join(home, "bin")}, s.env...),
	}
	// Not the test's context: that one ends before the clean-up.
	in.ctx, in.died = context.WithCancelCause(context.Background())
	check(tb, os.MkdirAll(in.Workspace, 0o700))
	return in
}

// scratchDir returns a path that is free of links, and short enough to hold a socket.
func scratchDir(tb testing.TB) string {
	tb.Helper()
	dir, err := os.MkdirTemp("", "acpbot-") //nolint:usetesting // TempDir holds the test's name
	check(tb, err)
	tb.Cleanup(func() { check(tb, os.RemoveAll(dir)) })
	resolved, err := filepath.EvalSymlinks(dir)
	check(tb, err)
	return resolved
}

// ID returns a person's ID on the platform.
func (b *Bot) ID(p Person) chat.UserID { return b.Sim.UserID(p) }

// Inject makes the platform fail, and returns a function that ends the fault.
func (b *Bot) Inject(f adaptertest.Fault) (lift func()) {
	lift = b.Sim.Observed().Inject(f)
	if f.Failure == adaptertest.Stall {
		b.tb.Cleanup(lift) // A simulator cannot close while it holds a request.
	}
	return lift
}

// WaitStored waits until the bot has acknowledged all that people did, which promises that it is on disk.
func (b *Bot) WaitStored() {
	b.tb.Helper()
	b.Sim.Observed().WaitAcknowledged(b.tb)
}

package host

import (
	"testing"

	"github.com/acpbot/acpbot/acpclient"
	"github.com/acpbot/acpbot/internal/config"
	"github.com/acpbot/acpbot/internal/host/hosttest/scratch"
)

func keepWarm(a *config.Agent) { a.KeepWarm = true }

// spare returns the process that is held ready, or nil.
func (r *rig) spare() *process {
	p := r.local().sessions
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.spares) == 0 {
		return nil
	}
	return p.spares[0].process
}

func (r *rig) readySpare() *process {
	r.Helper()
	proc := r.spare()
	if proc == nil {
		r.Fatal("there is no spare")
	}
	scratch.Receive(r, proc.ready)
	return proc
}

func (c *client) process() *process { return c.Session.(*session).process }

func TestEachSpareGoesToOneOwner(t *testing.T) {
	r := newRig(t)
	r.configure(keepWarm)
	r.local().Warm()
	first := r.readySpare()
	ann := r.openFor("ann")
	second := r.readySpare()
	bob := r.openFor("bob")
	if ann.process() != first || bob.process() != second || ann.pid() == bob.pid() {
		t.Error("each owner should have taken a spare of their own")
	}
	if r.openFor("ann").process() != first {
		t.Error("an owner's second session should join their first")
	}
}

func TestSpareGivesWayBeforeAnIdleSessionAndComesBack(t *testing.T) {
	r := newRig(t)
	r.Config.MaxProcesses = 2
	r.Config.Agents["codex"] = r.Config.Agents["claude"]
	r.configure(keepWarm)
	r.local().Warm()
	spare := r.readySpare()
	idle := r.open(OpenRequest{Agent: "codex", Owner: "ann"})
	idle.Idle()
	other := r.open(OpenRequest{Agent: "codex", Owner: "bob"})
	if !isClosed(spare.stopping) || r.spare() != nil {
		t.Error("the spare runs beyond max_processes")
	}
	idle.Want("say here", "here")
	other.Close()
	r.readySpare()
}

func TestUnsharedSpareServesOnlyItsDirectory(t *testing.T) {
	r := newRig(t)
	r.Mkdir("work/shop")
	r.configure(func(a *config.Agent) { a.KeepWarm, a.Share = true, new(false) })
	r.local().Warm()
	shop := OpenRequest{Dir: r.Path("work/shop")}
	if elsewhere := r.readySpare(); r.open(shop).process() == elsewhere {
		t.Error("the session runs in another directory's process")
	}
	if here := r.readySpare(); r.open(shop).process() != here {
		t.Error("the spare did not follow the latest session")
	}
}

func TestFailedSpareIsNotRestarted(t *testing.T) {
	r := newRig(t, "-exit", "3")
	r.configure(keepWarm)
	r.local().Warm()
	p := r.local().sessions
	r.Eventually("the spare is given up", func() bool {
		p.mu.Lock()
		defer p.mu.Unlock()
		return len(p.spares) == 0
	})
	r.wantRefused(OpenRequest{}, acpclient.Crashed, "3")
}

func TestNoSpareIsKeptWhileSignedOut(t *testing.T) {
	r := newRig(t, "-signed-out", t.TempDir()+"/login")
	r.configure(keepWarm)
	r.local().Warm()
	r.readySpare()
	r.wantRefused(OpenRequest{}, acpclient.SignedOut, "")
	if r.spare() != nil {
		t.Error("a spare would miss the next login")
	}
}

package host

import (
	"context"
	"errors"
	"math/rand/v2"
	"os"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/acpbot/acpbot/acpclient"
	"github.com/acpbot/acpbot/internal/config"
	"github.com/acpbot/acpbot/internal/host/hosttest/scratch"
)

func TestProcessIsSharedByAgentAndOwner(t *testing.T) {
	r := newRig(t)
	r.Config.Agents["twin"] = r.Config.Agents["claude"]
	alone := r.Config.Agents["claude"]
	alone.Share = new(false)
	r.Config.Agents["alone"] = alone

	pids := map[string]int{}
	for _, req := range []OpenRequest{{}, {}, {Owner: "other"}, {Agent: "twin"}, {Agent: "alone"}, {Agent: "alone"}} {
		pids[r.open(req).pid()]++
	}
	if first := r.open(OpenRequest{}).pid(); len(pids) != 5 || pids[first] != 2 {
		t.Errorf("sessions by process: %v", pids)
	}
}

func TestConcurrentOpensShareOneStartUpToTheBound(t *testing.T) {
	r := newRig(t, "-delay", "initialize=50ms")
	var clients []*client
	for range maxShared + 1 {
		clients = append(clients, r.begin(t.Context(), OpenRequest{}))
	}
	pids := map[string]int{}
	for _, c := range clients {
		pids[c.ready().pid()]++
	}
	for _, sessions := range pids {
		if len(pids) != 2 || sessions != 1 && sessions != maxShared {
			t.Fatalf("sessions by process: %v", pids)
		}
	}
}

func TestLongestIdleSessionGivesWay(t *testing.T) {
	r := newRig(t)
	r.Config.MaxSessions = 3
	busy, recent, oldest := r.openFor(""), r.openFor(""), r.openFor("")
	busy.Idle()
	oldest.Idle()
	recent.Idle()
	busy.Ask("pid")

	if c := r.openFor(""); isClosed(c.waiting) {
		t.Error("it was told to wait")
	}
	oldest.WantExit("", "")
	recent.Want("say here", "here")
	busy.Want("say here", "here")
}

func TestLongestIdleProcessGivesWay(t *testing.T) {
	r := newRig(t)
	r.Config.MaxProcesses = 3
	halfIdle, busy := r.openFor("a"), r.openFor("a")
	recent := r.openFor("b")
	oldest, sibling := r.openFor("c"), r.openFor("c")
	pid := oldest.pid()
	for _, c := range []*client{halfIdle, oldest, sibling, recent} {
		c.Idle()
	}

	r.openFor("d")
	if r.Alive(pid) {
		t.Error("four processes ran at once")
	}
	oldest.WantExit("", "")
	sibling.WantExit("", "")
	for _, c := range []*client{halfIdle, busy, recent} {
		c.Want("say here", "here")
	}
}

func TestIdleSessionGivesWayInAFullProcess(t *testing.T) {
	r := newRig(t)
	r.Config.MaxProcesses = 1
	idle := r.openFor("")
	for range maxShared - 1 {
		r.openFor("")
	}
	idle.Idle()
	r.openFor("")
	idle.WantExit("", "")
}

func TestBusySessionsMakeOthersWaitInOrder(t *testing.T) {
	for name, limit := range map[string]func(*config.Config){
		"max_sessions":  func(c *config.Config) { c.MaxSessions = 1 },
		"max_processes": func(c *config.Config) { c.MaxProcesses = 1 },
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			limit(r.Config)
			queue := func(ctx context.Context, owner string) *client {
				c := r.begin(ctx, OpenRequest{Owner: owner})
				scratch.Receive(r, c.waiting)
				return c
			}
			busy := r.openFor("a")
			ctx, cancel := context.WithCancel(t.Context())
			impatient, first, second := queue(ctx, "b"), queue(t.Context(), "c"), queue(t.Context(), "d")
			cancel()
			if err := scratch.Receive(r, impatient.result); !errors.Is(err, context.Canceled) {
				t.Errorf("got %v", err)
			}

			busy.Idle()
			first.ready().Want("say here", "here")
			if len(second.result) > 0 {
				t.Error("the second did not wait for the first")
			}
			first.Close()
			second.ready()

			last := queue(t.Context(), "e")
			r.local().Close()
			r.WantPhrase(scratch.Receive(r, last.result), "shutting down")
		})
	}
}

func TestDeadSessionsDoNotCount(t *testing.T) {
	r := newRig(t)
	r.Config.MaxSessions, r.Config.MaxProcesses = 2, 1
	crasher, sibling := r.openFor(""), r.openFor("")
	crasher.Send("say partial; exit 3 boom")
	if partial, _ := scratch.Next[acpclient.Text](crasher.Chat); partial.Text != "partial" {
		t.Errorf("got %q", partial.Text)
	}
	crasher.WantExit(acpclient.Crashed, "exit status 3\nboom")
	sibling.WantExit(acpclient.Crashed, "boom")
	if a, b := r.openFor(""), r.openFor(""); isClosed(a.waiting) || isClosed(b.waiting) {
		t.Error("a dead session held a place")
	}
}

func TestOnlyAProcessThatCannotCloseSessionsIsRetired(t *testing.T) {
	for flag, retired := range map[string]bool{"-no-close": true, "-banner": false} {
		r := newRig(t, flag)
		keeper := r.openFor("")
		for range maxShared - 1 {
			r.openFor("").Close()
		}
		if got := r.openFor("").pid() != keeper.pid(); got != retired {
			t.Errorf("with %s, retired is %t", flag, got)
		}
	}
}

func TestSignedOutProcessTakesNoNewSessions(t *testing.T) {
	r := newRig(t)
	expired := r.openFor("")
	expired.Send(`fail -32000 "Authentication required"`)
	ended, _ := scratch.Next[acpclient.TurnEnded](expired.Chat)
	r.WantFailure(ended.Failure, acpclient.SignedOut, "")
	if r.openFor("").pid() == expired.pid() {
		t.Error("the process was used again")
	}
}

func TestKillEndsTheOtherSessionsOfTheProcess(t *testing.T) {
	r := newRig(t, "-linger")
	r.local().grace = time.Hour
	deaf, sibling := r.openFor(""), r.openFor("")
	pid := deaf.pid()
	deaf.Send("deaf; wait")
	deaf.Kill()
	sibling.WantExit(acpclient.Killed, "")
	r.WantEnded(pid)
	r.wantNothingLeft()
	for len(deaf.Updates) > 0 {
		if exited, ok := (<-deaf.Updates).(acpclient.Exited); ok {
			t.Errorf("the killed session heard %v", exited)
		}
	}
}

func TestStubbornTreeEnds(t *testing.T) {
	for name, end := range map[string]func(*rig, *client){
		"close":    func(_ *rig, c *client) { c.Close() },
		"give way": func(r *rig, c *client) { c.Idle(); r.openFor("other") },
		"shutdown": func(r *rig, _ *client) { r.local().Close() },
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, "-linger")
			r.Config.MaxProcesses = 1
			r.local().grace = 20 * time.Millisecond
			c := r.openFor("")
			pid, grandchild := c.pid(), c.Ask("grandchild")
			if !r.Alive(grandchild) {
				t.Fatal("no grandchild")
			}
			end(r, c)
			r.WantEnded(pid)
			r.WantEnded(grandchild)
		})
	}
}

func TestHarnessIsAskedToStopBeforeItIsKilled(t *testing.T) {
	r := newRig(t)
	r.configure(func(a *config.Agent) { a.Command = []string{"sh", "-c", `"$0"; mkdir "$HOME/tidied"`, a.Command[0]} })
	r.openFor("").Send("wait")
	r.local().Close()
	if _, err := os.Stat(r.Path("tidied")); err != nil {
		t.Error(err)
	}
}

func TestChurnLeavesNothing(t *testing.T) {
	r := newRig(t)
	r.Config.MaxSessions, r.Config.MaxProcesses = 4, 2
	local := r.local()
	var users sync.WaitGroup
	for user := range uint64(8) {
		random := rand.New(rand.NewPCG(1, user))
		users.Go(func() {
			for range 15 {
				ctx, cancel := context.WithTimeout(t.Context(), time.Duration(random.IntN(100))*time.Millisecond)
				s, err := local.Open(ctx, OpenRequest{Agent: "claude", Owner: strconv.Itoa(random.IntN(3)), Dir: r.Work}, deaf{})
				cancel()
				if err == nil {
					_ = s.Prompt(acpclient.Prompt{Text: []string{"pid", "wait", "edit a", "exit"}[random.IntN(4)]}) // it may be gone
					[]func(){s.Idle, s.Cancel, s.Kill, s.Close}[random.IntN(4)]()
					s.Close()
				}
			}
		})
	}
	users.Wait()
	r.wantNothingLeft()
	r.openFor("").Want("say here", "here")
}

package remote_test

import (
	"context"
	"errors"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/acpbot/acpbot/acpclient"
	"github.com/acpbot/acpbot/internal/broker"
	"github.com/acpbot/acpbot/internal/broker/brokertest"
	"github.com/acpbot/acpbot/internal/host"
	"github.com/acpbot/acpbot/internal/host/remote"
	"github.com/acpbot/acpbot/internal/locale"
	"github.com/acpbot/acpbot/internal/tools"
)

// oneSession starts the worker "w" with a session in mid-turn.
func oneSession(t *testing.T, grace time.Duration) (*rig, running, host.Session, *puppet, *recorder) {
	t.Parallel()
	r, h := newRig(t, nil, "w"), newPuppetHost(t)
	w := r.serve("w", h, grace)
	s, p, heard := r.open("w", h)
	_ = s.Prompt(prompt("go"))
	expect(t, p.did, "prompt go")
	return r, w, s, p, heard
}

func TestNothingIsLostOrRepeated(t *testing.T) {
	const updates, size = 1500, 8 << 10
	for name, fault := range map[string]func(r *rig, heard *recorder){
		"a cut": func(r *rig, heard *recorder) {
			r.Cut("w")
			expect(r, heard.away, true)
		},
		"a cut of thirty seconds": func(r *rig, _ *recorder) {
			r.Cut("w")
			r.await("w", "long silence", func(w host.Worker) bool { return time.Since(w.Seen) > 30*time.Second })
		},
		"a restart of NATS": func(r *rig, _ *recorder) { r.Restart() },
		"a crash of NATS":   func(r *rig, _ *recorder) { r.Kill(); r.Restart() },
	} {
		t.Run(name, func(t *testing.T) {
			if testing.Short() && strings.Contains(name, "thirty") {
				t.Skip("slow")
			}
			r, _, s, p, heard := oneSession(t, 0)
			piece := func(i int) string { return strconv.Itoa(i) + strings.Repeat(".", size) }
			var said atomic.Int64
			toolResult := make(chan string, 1)
			go func() {
				for i := range updates {
					p.say(piece(i))
					said.Add(1)
				}
				result, _ := p.Tool(t.Context(), tools.Call{SendMessage: &tools.SendMessage{Text: "hi"}})
				toolResult <- result
			}()
			got := 0
			read := func(until int) {
				for ; got < until; got++ {
					expect(t, heard.updates, text(piece(got)))
				}
			}
			read(100)
			s.Idle()
			faulted := make(chan struct{})
			go func() { // the listener must go on for Away to reach it
				defer close(faulted)
				read(updates)
			}()
			fault(r, heard)
			if n := said.Load(); strings.Contains(name, "cut") && n == updates {
				t.Error("the harness was not held up")
			}
			s.Answer(acpclient.PermissionID(1), "yes")
			r.Heal("w")
			next(t, faulted)
			expect(t, toolResult, "done")
			expect(t, p.did, "idle", "answer yes")
			s.Close()
			expect(t, p.did, "close")
			if len(heard.tools) != 1 || len(heard.updates) != 0 {
				t.Errorf("%d tool calls, and %d updates too many", len(heard.tools), len(heard.updates))
			}

			js := must(jetstream.New(r.Conn("")))
			orders, events := remote.Lanes("w")
			eventually(t, "empty streams", func() bool {
				return must(js.Stream(t.Context(), orders.Stream)).CachedInfo().State.Msgs+must(js.Stream(t.Context(), events.Stream)).CachedInfo().State.Msgs == 0
			})
		})
	}
}

// awaitStored waits until the broker holds a number of orders for "w".
func awaitStored(r *rig, n uint64) {
	js := must(jetstream.New(r.Conn("")))
	orders, _ := remote.Lanes("w")
	eventually(r, "stored orders", func() bool { return must(js.Stream(r.Context(), orders.Stream)).CachedInfo().State.Msgs == n })
}

func TestAnOvertakenAnswerIsDroppedEvenAfterAShortCut(t *testing.T) {
	r, _, s, p, _ := oneSession(t, 0)
	awaitStored(r, 0)
	r.Cut("w")
	s.Answer(acpclient.PermissionID(1), "yes")
	awaitStored(r, 1)
	s.Cancel()
	r.Heal("w")
	expect(t, p.did, "cancel")
}

func TestAnOvertakenPromptEndsAsCancelled(t *testing.T) {
	r, _, s, p, heard := oneSession(t, 0)
	r.Cut("w")
	_ = s.Prompt(prompt("late"))
	expect(t, heard.away, true)
	if _, err := r.fleet.Host("w").ResolveDir(t.Context(), ""); !errors.Is(err, locale.RemoteAway) {
		t.Errorf("a call to an absent worker gave %v", err)
	}
	s.Cancel()
	r.Heal("w")
	expect(t, p.did, "cancel")
	expect[acpclient.Update](t, heard.updates, acpclient.TurnEnded{Reason: acpclient.Cancelled})
	expect(t, heard.away, false)
}

func TestANewBotVoidsTheOrdersOfTheOld(t *testing.T) {
	t.Parallel()
	r, h := &rig{TB: t, Server: brokertest.Start(t, "w")}, newPuppetHost(t)
	first := r.startBot(nil)
	r.serve("w", h, 0)
	s, p, _ := r.open("w", h)
	awaitStored(r, 0)
	r.Cut("w")
	s.Answer(acpclient.PermissionID(1), "yes")
	awaitStored(r, 1)
	first.Close()
	r.startBot(nil)
	r.Heal("w")
	expect(t, p.did, "close")
	r.open("w", h)
}

func TestAStoppedBotHasItsSessionsClosed(t *testing.T) {
	r, _, _, p, _ := oneSession(t, 0)
	r.fleet.Close()
	expect(t, p.did, "close")
}

func TestAKilledWorkerRunsNoOldOrder(t *testing.T) {
	r, w, s, _, heard := oneSession(t, 0)
	w.nc.Close()
	_ = s.Prompt(prompt("old"))
	expect(t, heard.away, true)

	ctx, cancel := context.WithCancel(t.Context())
	impatient, patient, ended := newRecorder(), newRecorder(), make(chan error, 1)
	go func() {
		_, err := r.fleet.Host("w").Open(ctx, request(), impatient)
		ended <- err
		s, err := r.fleet.Host("w").Open(t.Context(), request(), patient)
		if err == nil {
			err = s.Prompt(prompt("new"))
		}
		ended <- err
	}()
	expect(t, impatient.away, true)
	cancel()
	expect(t, ended, context.Canceled)
	expect(t, patient.away, true)

	h := newPuppetHost(t)
	r.serve("w", h, 0)
	expect(t, heard.updates, lost("w"))
	expect(t, ended, nil)
	expect(t, patient.away, false)
	expect(t, next(t, h.opened).did, "prompt new")
	if err := s.Prompt(prompt("older")); !errors.Is(err, host.ErrSessionGone) {
		t.Errorf("a lost session's prompt gave %v", err)
	}
}

func TestLeavingFinishesTurnsAndTakesNoMore(t *testing.T) {
	t.Parallel()
	r, h := newRig(t, nil, "w"), newPuppetHost(t)
	w := r.serve("w", h, patience)
	busy, p, heard := r.open("w", h)
	idle, _, _ := r.open("w", h)
	_ = busy.Prompt(prompt("go"))
	expect(t, p.did, "prompt go")
	w.leave()
	r.await("w", "leaving", func(w host.Worker) bool { return w.Leaving })
	if err := idle.Prompt(prompt("more")); !errors.Is(err, host.ErrSessionGone) {
		t.Errorf("a prompt gave %v", err)
	}
	p.Update(acpclient.TurnEnded{Reason: acpclient.EndTurn})
	expect[acpclient.Update](t, heard.updates, acpclient.TurnEnded{Reason: acpclient.EndTurn}, acpclient.Exited{})
	expect(t, w.ended, nil)
	r.await("w", "offline", func(w host.Worker) bool { return !w.Online })
}

func TestAPromptThatCrossesAWorkersLeavingIsTurnedBackUnrun(t *testing.T) {
	t.Parallel()
	r, h := newRig(t, nil, "w"), newPuppetHost(t)
	w := r.serve("w", h, patience)
	busy, working, _ := r.open("w", h)
	s, p, heard := r.open("w", h)
	_ = busy.Prompt(prompt("go"))
	expect(t, working.did, "prompt go")

	r.Cut("") // the bot does not hear that it leaves
	w.leave()
	direct := r.Config("")
	direct.URL = r.Link("w").URL
	observer := must(broker.Reach(direct))
	defer observer.Close()
	eventually(t, "leaving", func() bool { return must(remote.Survey(t.Context(), observer))[0].Leaving })
	if err := s.Prompt(prompt("crossed")); err != nil {
		t.Fatal(err)
	}
	r.Heal("")
	expect[acpclient.Update](t, heard.updates, acpclient.Exited{})
	expect(t, p.did, "close")
	working.Update(acpclient.TurnEnded{Reason: acpclient.EndTurn})
}

func TestATurnThatOutlastsTheGraceIsLost(t *testing.T) {
	_, w, _, p, heard := oneSession(t, time.Millisecond)
	w.leave()
	expect(t, heard.updates, lost("w"))
	expect(t, p.did, "close")
}

func TestASecondWorkerOfOneNameIsRefused(t *testing.T) {
	r, _, _, p, heard := oneSession(t, 0)
	twin := r.launch(r.Conn("w"), newPuppetHost(t), remote.Settings{Name: "w"}, quiet())
	if err := next(t, twin.ended); !errors.Is(err, locale.RemoteNameTaken) {
		t.Errorf("the second gave %v", err)
	}
	workers, err := remote.Survey(t.Context(), r.Conn(""))
	if err != nil || len(workers) != 1 || !workers[0].Online || workers[0].MaxSessions != 7 {
		t.Errorf("a survey gave %+v, %v", workers, err)
	}
	p.say("undisturbed")
	expect(t, heard.updates, text("undisturbed"))
}

func TestAWorkerThatWasReplacedDuringACutGivesWay(t *testing.T) {
	r, w, _, _, heard := oneSession(t, 0)
	r.Cut("w")
	direct := r.Config("w")
	direct.URL = r.Link("").URL
	nc := must(broker.Dial(direct, "w", quiet()))
	t.Cleanup(nc.Close)
	h := newPuppetHost(t)
	r.launch(nc, h, remote.Settings{Name: "w", Users: []string{"*"}}, quiet())
	expect(t, heard.updates, lost("w"))
	_, p, heard := r.open("w", h)
	cut := time.Now()
	r.await("w", "a report that the first has yet to deliver", func(w host.Worker) bool { return w.Seen.Sub(cut) > time.Second })
	r.Heal("w")
	if err := next(t, w.ended); !errors.Is(err, locale.RemoteNameTaken) {
		t.Errorf("the first gave %v", err)
	}
	healed := time.Now()
	r.await("w", "another report", func(w host.Worker) bool { return w.Seen.After(healed) })
	p.say("undisturbed")
	expect(t, heard.updates, text("undisturbed"))
}

func TestBothEndsMayStartBeforeNATS(t *testing.T) {
	t.Parallel()
	r, h := &rig{TB: t, Server: brokertest.Start(t, "w")}, newPuppetHost(t)
	r.Stop()
	r.launch(must(broker.Dial(r.Config("w"), "w", quiet())), h, remote.Settings{Name: "w", Users: []string{"*"}}, quiet())
	r.fleet = remote.NewFleet(must(broker.Dial(r.Config(""), "", quiet())), nil, quiet())
	t.Cleanup(r.fleet.Close)
	if err := r.fleet.Check(); !errors.Is(err, locale.RemoteNoBroker) {
		t.Errorf("Check gave %v", err)
	}
	r.Restart()
	r.open("w", h)
	if err := errors.Join(r.fleet.Ready(t.Context()), r.fleet.Check()); err != nil {
		t.Error(err)
	}
}

func TestABrokerThatLostItsDataIsSetUpAgain(t *testing.T) {
	r, _, s, p, heard := oneSession(t, 0)
	awaitStored(r, 0)
	js := must(jetstream.New(r.Conn("")))
	for _, name := range []string{"KV_acpbot_workers", "acpbot_orders_w", "acpbot_events_w"} {
		if err := js.DeleteStream(t.Context(), name); err != nil {
			t.Fatal(err)
		}
	}
	r.Restart()
	s.Idle()
	p.say("still here")
	expect(t, p.did, "idle")
	expect(t, heard.updates, text("still here"))
}

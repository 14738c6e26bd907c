package hosttest

import (
	"context"
	"slices"

	"github.com/acpbot/acpbot/acpclient"
	"github.com/acpbot/acpbot/internal/config"
	"github.com/acpbot/acpbot/internal/host"
	"github.com/acpbot/acpbot/internal/host/hosttest/scratch"
)

func testResume(r *rig) {
	r.Config.Agents["loads"] = r.Scripted("-mode=auto", "-load-only", "-trace", r.Path("trace"))
	r.Config.Agents["replays-late"] = r.Scripted("-mode=auto", "-replay-late")
	r.start("-mode=auto", "-auth-methods")
	for _, agent := range []string{agentName, "loads", "replays-late"} {
		before := r.open(host.OpenRequest{Agent: agent})
		before.Want("mode", "default")
		before.Close()

		refused := acpclient.Override{Option: "model", Value: "huge"}
		c := r.open(host.OpenRequest{
			Agent: agent, Resume: before.Opened().ID,
			Overrides: []acpclient.Override{{Option: "model", Value: "large"}, refused, {Option: "mode", Value: "auto"}},
		})
		if o := c.Opened(); o.ID != before.Opened().ID || o.ContextLost || o.Settings.Mode != "default" || !slices.Equal(o.Unapplied, []acpclient.Override{refused}) {
			r.Errorf("%s opened %+v", agent, o)
		}
		c.Want("history; mode; option model", "history:\nmode"+"default"+"large")
	}
}

func testLostContext(r *rig) {
	flags := map[string]string{"cannot": "-no-load", "not-found": "-unknown-session=-32002", "internal": "-unknown-session=-32603"}
	for agent, flag := range flags {
		r.Config.Agents[agent] = r.Scripted(flag, "-mode=auto")
	}
	r.start()
	for agent := range flags {
		if o := r.open(host.OpenRequest{Agent: agent, Resume: "old"}).Opened(); !o.ContextLost || o.ID == "old" || o.Settings.Mode != "default" {
			r.Errorf("%s opened %+v", agent, o)
		}
	}
}

func testStartingMode(r *rig) {
	planner := r.Scripted()
	planner.Mode = "plan"
	r.Config.Agents["planner"] = planner
	r.start()
	r.open(host.OpenRequest{Agent: "planner"}).Want("mode", "plan")
	r.open(host.OpenRequest{Agent: "planner", Mode: "auto"}).Want("mode", "auto")
}

func testFailedOpen(r *rig) {
	r.Config.Agents["missing"] = config.Agent{Command: []string{"no-such-harness"}}
	r.Config.Agents["signed-out"] = r.Scripted("-signed-out", r.Path("login"))
	r.Config.Agents["broken"] = r.Scripted("-exit=127", "-stderr=no library")
	r.start()
	failure := func(req host.OpenRequest) error { return scratch.Receive(r, r.begin(r.Context(), req).opened) }
	r.WantFailure(failure(host.OpenRequest{Agent: "missing"}), acpclient.NotInstalled, "no-such-harness")
	r.WantFailure(failure(host.OpenRequest{Agent: "broken"}), acpclient.Crashed, "exit status 127\nno library")
	r.WantFailure(failure(host.OpenRequest{Dir: r.Dir}), acpclient.NoDirectory, r.Dir)
	r.WantFailure(failure(host.OpenRequest{Mode: "plna"}), acpclient.NoAskingMode, "default, plan")
	r.WantPhrase(failure(host.OpenRequest{Agent: "nobody"}), `no agent "nobody"`)

	r.WantFailure(failure(host.OpenRequest{Agent: "signed-out"}), acpclient.SignedOut, "")
	r.Write("login", "")
	r.open(host.OpenRequest{Agent: "signed-out"}).Want("say here", "here")
}

func testLimits(r *rig) {
	r.Config.MaxSessions = 1
	r.start()
	busy := r.openNew()

	ctx, cancel := context.WithCancel(r.Context())
	impatient := r.begin(ctx, host.OpenRequest{})
	scratch.Receive(r, impatient.waiting)
	cancel()
	r.WantError(scratch.Receive(r, impatient.opened), context.Canceled)

	patient := r.begin(r.Context(), host.OpenRequest{})
	scratch.Receive(r, patient.waiting)
	busy.Want("say still here", "still here")
	busy.Idle()
	r.Check(scratch.Receive(r, patient.opened))
	busy.WantExit("", "")
	patient.Want("say here", "here")
}

func testClose(r *rig) {
	r.start()
	first, last := r.openNew(), r.openNew()
	pid := first.Ask("pid")
	first.Send("say begun; wait")
	scratch.Next[acpclient.Text](first.Chat)
	first.Close()
	r.WantError(first.Prompt(prompt("pid")), host.ErrSessionGone)
	r.WantError(first.SetMode(r.Context(), "plan"), host.ErrSessionGone)
	last.Want("pid", pid)
	last.Close()
	r.WantEnded(pid)
	first.wantNoEnd()
}

func testKill(r *rig) {
	r.start("-linger")
	deaf, sibling := r.openNew(), r.openNew()
	pid := deaf.Ask("pid")
	deaf.Send("deaf; wait")
	deaf.Kill()
	sibling.WantExit(acpclient.Killed, "")
	r.WantEnded(pid)
	deaf.wantNoEnd()
}

func testCrash(r *rig) {
	r.start()
	c, stranger := r.openNew(), r.open(host.OpenRequest{Owner: "another"})
	c.Send(`say "last words"; exit 3 boom`)
	if text, _ := scratch.Next[acpclient.Text](c.Chat); text.Text != "last words" {
		r.Errorf("got %+v", text)
	}
	c.WantExit(acpclient.Crashed, "exit status 3\nboom")
	stranger.Want("say here", "here")
	r.open(host.OpenRequest{Resume: c.Opened().ID}).Want("say back", "back")
}

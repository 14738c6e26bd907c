package host

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/acpbot/acpbot/acpclient"
	"github.com/acpbot/acpbot/internal/config"
	"github.com/acpbot/acpbot/internal/host/hosttest/scratch"
	"github.com/acpbot/acpbot/internal/secret"
)

func TestResumeWaitsForTheHarnessToLetGo(t *testing.T) {
	r := newRig(t, "-delay", "session/close=50ms")
	r.openFor("") // keeps the process
	before := r.openFor("")
	before.Close()
	c := r.open(OpenRequest{Resume: before.Opened().ID})
	if !isClosed(before.Session.(*session).released) {
		t.Error("the resume overtook the close")
	}
	c.Want("say here", "here")
}

func TestFailedOpenNamesItsCauseAndLeavesNothing(t *testing.T) {
	for _, test := range []struct {
		flags  string
		req    OpenRequest
		cause  acpclient.Cause
		detail string
	}{
		{"-signed-out=/absent", OpenRequest{}, acpclient.SignedOut, ""},
		{"-mode=auto -refuse-mode", OpenRequest{}, acpclient.NoAskingMode, "cannot be changed here"},
		{"", OpenRequest{Mode: "plna"}, acpclient.NoAskingMode, "default, plan"},
		{"-protocol=2", OpenRequest{}, acpclient.Protocol, "version 2"},
		{"-exit=127 -stderr=\x1b[31mbad:hunter2hunter2", OpenRequest{}, acpclient.Crashed, "exit status 127\nbad:" + secret.Placeholder},
		{"-hang=initialize -linger", OpenRequest{}, acpclient.Unresponsive, "initialize"},
		{"-hang=session/new", OpenRequest{}, acpclient.Unresponsive, "session/new"},
		{"-hang=session/resume", OpenRequest{Resume: "old"}, acpclient.Unresponsive, "session/resume"},
		{"-hang=session/set_mode -mode=auto", OpenRequest{}, acpclient.Unresponsive, "session/set_mode"},
		{"", OpenRequest{Dir: "deleted"}, acpclient.NoDirectory, "deleted"},
		{"", OpenRequest{Dir: "/"}, acpclient.NoDirectory, "/"},
		{"", OpenRequest{Agent: "missing"}, acpclient.NotInstalled, "no-such-harness"},
	} {
		t.Run(fmt.Sprint(test.cause, test.flags), func(t *testing.T) {
			r := newRig(t, strings.Fields(test.flags)...)
			r.Config.Secrets = []string{"hunter2hunter2"}
			r.Config.Agents["missing"] = config.Agent{Command: []string{"no-such-harness"}}
			if test.cause == acpclient.Unresponsive {
				r.configure(func(a *config.Agent) { a.StartTimeout = time.Second })
			}
			r.wantRefused(test.req, test.cause, test.detail)
			r.wantNothingLeft()
		})
	}
}

func TestCancelledOpenSparesThoseWhoShareItsStart(t *testing.T) {
	gate := filepath.Join(t.TempDir(), "gate")
	r := newRig(t, "-wait", "initialize="+gate)
	ctx, cancel := context.WithCancel(t.Context())
	impatient, patient := r.begin(ctx, OpenRequest{}), r.begin(t.Context(), OpenRequest{})
	r.Eventually("both are seated", func() bool {
		p := r.local().sessions
		p.mu.Lock()
		defer p.mu.Unlock()
		return len(p.processes) == 1 && p.processes[0].served == 2
	})
	cancel()
	if err := scratch.Receive(r, impatient.result); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	r.Check(os.WriteFile(gate, nil, 0o600))
	patient.ready().Want("say here", "here")
}

func TestSessionSurvivesNoiseAndBulk(t *testing.T) {
	c := newRig(t, "-banner").openFor("")
	c.Want("garbage; unknown; stderr 5000000; say here", "here")
	c.Want("huge 20000000", strings.Repeat("x", 20_000_000))

	var burst strings.Builder
	for n := range 20_000 {
		fmt.Fprint(&burst, n+1, " ")
	}
	c.Want("burst 20000", burst.String())

	c.Send("stderr 100000; exit 1 終わり")
	if exited, _ := scratch.Next[acpclient.Exited](c.Chat); !strings.HasSuffix(exited.Failure.Detail, "終わり") || len(exited.Failure.Detail) > 2*maxExcerpt {
		t.Errorf("got %.3000q", exited.Failure.Detail)
	}
}

func TestOverlongLineEndsTheProcess(t *testing.T) {
	r := newRig(t)
	c := r.openFor("")
	c.Send(fmt.Sprint("huge ", acpclient.MaxLine))
	c.WantExit(acpclient.LineTooLong, "")
	r.wantNothingLeft()
}

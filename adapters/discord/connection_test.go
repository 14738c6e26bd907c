package discord

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/acpbot/acpbot/adapters/adaptertest"
	"github.com/acpbot/acpbot/adapters/transport"
	"github.com/acpbot/acpbot/internal/locale"
)

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), adaptertest.Patience)
	defer cancel()
	for !holds() {
		if !transport.Pause(ctx, 5*time.Millisecond) {
			t.Fatalf("still waiting for %s", what)
		}
	}
}

func waitForFailure(t *testing.T, a *adapter, want error) {
	t.Helper()
	eventually(t, want.Error(), func() bool {
		err := errors.Join(a.Check(t.Context()).Failures...)
		return err != nil && strings.Contains(err.Error(), want.Error())
	})
}

func TestFatalCloseCodesAreNamed(t *testing.T) {
	for code, want := range map[int]error{closeBadToken: locale.DiscordBadToken, closeIntentOff: locale.DiscordIntentOff} {
		a, sim := simulated(t)
		adaptertest.Connect(t, a)
		sim.CloseWith(code)
		waitForFailure(t, a, want)
	}
}

func TestUnansweredHeartbeatsAreAnOutage(t *testing.T) {
	a, sim := simulated(t)
	sim.SetHeartbeat(100 * time.Millisecond)
	in := adaptertest.Connect(t, a)
	sim.IgnoreHeartbeats(true)
	waitForFailure(t, a, locale.DiscordSilent)
	sim.IgnoreHeartbeats(false)
	sim.Say(adaptertest.Post{From: adaptertest.User, In: sim.DM(adaptertest.User), Text: "hello"})
	if got := adaptertest.Next(t, in.Events).Message.Text; got != "hello" || sim.Counts().Identifies != 1 {
		t.Errorf("got %q after %+v, want the message in the first session", got, sim.Counts())
	}
}

func TestResumesThatKeepFailingGiveWayToANewSession(t *testing.T) {
	a, sim := simulated(t)
	in := adaptertest.Connect(t, a)
	sim.Inject(adaptertest.Fault{Failure: adaptertest.ServerError, Call: adaptertest.CallReceive, Times: maxResumes})
	sim.Drop()
	adaptertest.Next(t, in.Gaps)
	if got := sim.Counts().Identifies; got != 2 {
		t.Errorf("identified %d times, want 2", got)
	}
}

func TestACrashLoopLeavesIdentifiesOver(t *testing.T) {
	left := allowance{Total: 1000, Remaining: 1000, ResetMillis: (24 * time.Hour).Milliseconds()}
	for {
		if left.ResetMillis -= left.wait().Milliseconds() + 1; left.ResetMillis <= 0 {
			return
		}
		if left.Remaining--; left.Remaining < 10 {
			t.Fatalf("the allowance is down to %+v", left)
		}
	}
}

func TestNoSessionBeginsOnASpentAllowance(t *testing.T) {
	a, sim := simulated(t)
	sim.SetIdentifiesLeft(1)
	if warnings := a.Check(t.Context()).Warnings; len(warnings) != 1 {
		t.Errorf("warnings = %v, want one about logins", warnings)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 300*time.Millisecond)
	defer cancel()
	if err := (&gateway{adapter: a}).prepareSession(ctx); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("error = %v, want a wait that outlasts the context", err)
	}
}

func TestOnlyASessionThatCannotResumeLeavesAGap(t *testing.T) {
	a, sim := simulated(t)
	in := adaptertest.Connect(t, a)
	sim.InvalidateSession(true)
	eventually(t, "a resume", func() bool { return sim.Counts().Resumes == 1 })
	sim.InvalidateSession(false)
	adaptertest.Next(t, in.Gaps)
	if got := sim.Counts(); got.Identifies != 2 || got.Resumes != 1 {
		t.Errorf("counts = %+v, want one resume and then a new session", got)
	}
}

func TestHeartbeatIsSentOnRequest(t *testing.T) {
	a, sim := simulated(t)
	sim.SetHeartbeat(1000 * time.Hour)
	adaptertest.Connect(t, a)
	sim.AskForHeartbeat()
	eventually(t, "a heartbeat", func() bool { return sim.Counts().Heartbeats > 0 })
}

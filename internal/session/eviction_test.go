package session_test

import (
	"slices"
	"testing"
	"time"

	"github.com/acpbot/acpbot/acpclient"
)

func TestPromptThatCrossedAnEvictionIsSentAgain(t *testing.T) {
	run(t, nil, func(t *testing.T, f *fixture) {
		f.report(acpclient.Exited{}, 0)
		f.report(acpclient.Text{Text: "done"}, 0)
		f.report(acpclient.TurnEnded{Reason: acpclient.EndTurn}, time.Minute)
		if _, answered := f.find("done"); !answered || !slices.Equal(f.prompts, []string{"work", "work"}) {
			t.Errorf("the harness got %q, and the chat %v", f.prompts, f.chat.Shown())
		}
	})
}

func TestPromptThatWasCancelledWhileItCrossedIsNotSentAgain(t *testing.T) {
	run(t, nil, func(t *testing.T, f *fixture) {
		f.cancel()
		f.report(acpclient.Exited{}, time.Minute)
		if len(f.prompts) != 1 {
			t.Errorf("the harness got %q", f.prompts)
		}
	})
}

func TestPromptThatALostWorkerMayHaveRunIsNotSentAgain(t *testing.T) {
	run(t, nil, func(t *testing.T, f *fixture) {
		f.report(acpclient.Exited{Failure: &acpclient.Failure{Cause: acpclient.HostLost}}, time.Minute)
		f.wantRetryAfter(t, 1)
	})
}

func TestPromptThatCrossesEveryEvictionIsGivenUp(t *testing.T) {
	run(t, nil, func(t *testing.T, f *fixture) {
		for range 3 {
			f.report(acpclient.Exited{}, time.Minute)
		}
		f.wantRetryAfter(t, 3)
	})
}

func (f *fixture) wantRetryAfter(t *testing.T, prompts int) {
	t.Helper()
	shown := f.chat.Shown()
	if len(f.prompts) != prompts || len(shown) == 0 || len(shown[len(shown)-1].Buttons) != 1 {
		t.Errorf("want %d prompts and a notice with Retry, got %q and %v", prompts, f.prompts, shown)
	}
}

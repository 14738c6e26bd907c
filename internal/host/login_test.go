package host

import (
	"slices"
	"testing"
	"time"

	"github.com/acpbot/acpbot/acpclient"
	"github.com/acpbot/acpbot/internal/config"
	"github.com/acpbot/acpbot/internal/host/hosttest/scratch"
)

func TestSignsInOnlyWhenTold(t *testing.T) {
	for refused, want := range map[string][]string{
		"session/new":    {`{"methodId":"api-key"}`},
		"session/prompt": {`{"methodId":"api-key"}`},
		"nothing":        nil,
	} {
		r, sent := tracedRig(t, "-login-for", refused)
		r.configure(func(a *config.Agent) { a.AuthMethod = "api-key" })
		r.openFor("ann").Want("history", "history:")
		r.openFor("ann").Want("say again", "again")
		if got := sent("authenticate"); !slices.Equal(got, want) {
			t.Errorf("with %s refused, it sent %q", refused, got)
		}
	}
}

func TestLoginThatCannotWork(t *testing.T) {
	for _, test := range []struct {
		method, detail string
		calls          int
	}{
		{"", "Authentication required", 0},
		{"tty", "without a terminal", 0},
		{"old-tty", "without a terminal", 0},
		{"unknown", "no such method", 0},
		{"stale", "The key has expired", 1},
	} {
		r, sent := tracedRig(t, "-login-for", "session/new")
		r.configure(func(a *config.Agent) { a.AuthMethod = test.method })
		r.wantRefused(OpenRequest{}, acpclient.SignedOut, test.detail)
		if got := sent("authenticate"); len(got) != test.calls {
			t.Errorf("%q: it sent %q", test.method, got)
		}
	}
}

func TestKeyInTheEnvironmentSignsCodexIn(t *testing.T) {
	for _, key := range []string{"", "dummy"} {
		r := newRig(t, "-login-for", "session/new")
		r.configure(func(a *config.Agent) {
			a.Harness, a.Mode, a.Env = "codex", "default", map[string]string{"CODEX_API_KEY": key, "OPENAI_API_KEY": ""}
		})
		if err := scratch.Receive(r, r.begin(t.Context(), OpenRequest{}).result); (err == nil) != (key != "") {
			t.Errorf("with the key %q: %v", key, err)
		}
	}
}

func TestLoginIsBoundedInTime(t *testing.T) {
	r := newRig(t, "-login-for", "session/new", "-hang", "authenticate")
	r.configure(func(a *config.Agent) { a.AuthMethod, a.StartTimeout = "api-key", 2*time.Second })
	r.wantRefused(OpenRequest{}, acpclient.SignedOut, "unresponsive")
	r.wantNothingLeft()
}

func TestCancelEndsATurnThatWaitsForALogin(t *testing.T) {
	r, sent := tracedRig(t, "-login-for", "session/prompt", "-hang", "authenticate")
	r.configure(func(a *config.Agent) { a.AuthMethod = "api-key" })
	c := r.openFor("ann")
	c.Send("say never")
	r.Eventually("it signs in", func() bool { return len(sent("authenticate")) > 0 })
	c.Cancel()
	if ended, _ := scratch.Next[acpclient.TurnEnded](c.Chat); ended.Reason != acpclient.Cancelled {
		t.Errorf("the turn ended with %+v", ended)
	}
}

func TestPromptThatWasBegunIsNotRepeated(t *testing.T) {
	r := newRig(t, "-login-for", "nothing")
	r.configure(func(a *config.Agent) { a.AuthMethod = "api-key" })
	c := r.openFor("ann")
	c.Send("say once; fail -32000 expired")
	ended, text := scratch.Next[acpclient.TurnEnded](c.Chat)
	r.WantFailure(ended.Failure, acpclient.SignedOut, "expired")
	if text != "once" {
		t.Errorf("it said %q", text)
	}
}

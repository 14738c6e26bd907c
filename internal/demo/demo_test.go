package demo_test

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/acpbot/acpbot/acpclient"
	"github.com/acpbot/acpbot/internal/demo"
)

// A user talks to one run of the demo.
type user struct {
	*testing.T
	conn    *acpclient.Conn
	session *acpclient.Session
	heard   chan acpclient.Update
}

// A result is what a turn showed.
type result struct {
	text   string
	chunks int
	plan   acpclient.Plan
	asked  acpclient.ToolCall
	reason acpclient.StopReason
}

// withDemo runs a test in a new session, and passes it the directory of scratch files.
func withDemo(t *testing.T, test func(u *user, scratch string)) {
	t.Helper()
	scratch, work := t.TempDir(), t.TempDir()
	t.Setenv("TMPDIR", scratch)
	t.Setenv("LC_ALL", "C")
	synctest.Test(t, func(t *testing.T) {
		u := connect(t)
		var err error
		if u.session, err = u.conn.NewSession(t.Context(), work, u.sink); err != nil {
			t.Fatal(err)
		}
		test(u, scratch)
	})
	wantFiles(t, work, 0)
}

func connect(t *testing.T) *user {
	t.Helper()
	stdin, toAgent := io.Pipe()
	fromAgent, stdout := io.Pipe()
	served := make(chan error)
	go func() { served <- demo.Serve(context.WithoutCancel(t.Context()), stdin, stdout) }()
	u := &user{T: t, conn: acpclient.Connect(toAgent, fromAgent, slog.New(slog.DiscardHandler)), heard: make(chan acpclient.Update, 100)}
	t.Cleanup(func() {
		u.conn.Close()
		if err := <-served; err != nil {
			t.Error(err)
		}
		stdout.Close()
	})
	if _, err := u.conn.Initialize(t.Context()); err != nil {
		t.Fatal(err)
	}
	return u
}

func (u *user) sink(update acpclient.Update) { u.heard <- update }

// turn answers the request with the option of that kind, or with a cancel if there is none.
func (u *user) turn(prompt string, choice acpclient.OptionKind) result {
	u.session.Prompt(acpclient.Prompt{Text: prompt})
	return u.rest(choice)
}

func (u *user) rest(choice acpclient.OptionKind) (r result) {
	for {
		switch update := (<-u.heard).(type) {
		case acpclient.Text:
			r.text += update.Text
			r.chunks++
		case acpclient.Plan:
			r.plan = update
		case acpclient.Permission:
			r.asked = update.Call
			u.answer(update, choice)
		case acpclient.TurnEnded:
			r.reason = update.Reason
			return r
		}
	}
}

func (u *user) answer(p acpclient.Permission, choice acpclient.OptionKind) {
	for _, option := range p.Options {
		if option.Kind == choice {
			u.session.Answer(p.ID, option.ID)
			return
		}
	}
	u.session.Cancel()
}

func wantFiles(t *testing.T, dir string, count int) {
	t.Helper()
	if files, err := os.ReadDir(dir); err != nil || len(files) != count {
		t.Errorf("%s holds %v (%v), want %d files", dir, files, err, count)
	}
}

func TestAllowedEditIsWritten(t *testing.T) {
	withDemo(t, func(u *user, scratch string) {
		r := u.turn("hello\nthere", acpclient.AllowOnce)
		if r.reason != acpclient.EndTurn || r.chunks < 10 || !strings.Contains(r.text, "**demo**") {
			u.Errorf("got %+v, want a streamed answer that says it is a demo", r)
		}
		if len(r.plan.Steps) != 3 || r.plan.Steps[2].Status != acpclient.Completed {
			u.Errorf("the plan ended as %+v", r.plan)
		}
		diff := r.asked.Diffs[0]
		got, err := os.ReadFile(diff.Path)
		if err != nil || string(got) != "- hello there\n" || string(got) != diff.New || filepath.Dir(diff.Path) != scratch {
			u.Errorf("asked for %+v, and wrote %q (%v)", diff, got, err)
		}
	})
}

func TestDeniedEditIsNotWritten(t *testing.T) {
	withDemo(t, func(u *user, scratch string) {
		if r := u.turn("你好", acpclient.RejectOnce); r.reason != acpclient.EndTurn || !strings.Contains(r.text, "已被拒绝") {
			u.Errorf("got %+v, want to be told in Chinese", r)
		}
		wantFiles(u.T, scratch, 0)
	})
}

func TestCancel(t *testing.T) {
	withDemo(t, func(u *user, scratch string) {
		u.session.Prompt(acpclient.Prompt{Text: "hello"})
		synctest.Wait()
		u.session.Cancel()
		if r := u.rest(acpclient.AllowOnce); r.reason != acpclient.Cancelled || r.chunks != 1 {
			u.Errorf("a cancel of the stream gave %+v", r)
		}
		if r := u.turn("hello", ""); r.reason != acpclient.Cancelled || r.asked.ID == "" {
			u.Errorf("a cancel of the request gave %+v", r)
		}
		wantFiles(u.T, scratch, 0)
	})
}

func TestResume(t *testing.T) {
	withDemo(t, func(first *user, scratch string) {
		first.turn("one", acpclient.AllowOnce)
		if err := first.session.Close(first.Context()); err != nil {
			first.Fatal(err)
		}

		u := connect(first.T)
		_, err := u.conn.ResumeSession(u.Context(), "../notes", scratch, u.sink)
		if f, ok := errors.AsType[*acpclient.Failure](err); !ok || f.Cause != acpclient.UnknownSession {
			u.Errorf("resuming a path gave %v", err)
		}
		if u.session, err = u.conn.ResumeSession(u.Context(), first.session.ID(), scratch, u.sink); err != nil {
			u.Fatal(err)
		}
		if diff := u.turn("two", acpclient.AllowOnce).asked.Diffs[0]; diff.Old != "- one\n" || diff.New != "- one\n- two\n" {
			u.Errorf("asked for %+v", diff)
		}
		wantFiles(u.T, scratch, 1)
	})
}

func TestServeEndsWithItsContext(t *testing.T) {
	stdin, toAgent := io.Pipe()
	defer toAgent.Close()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := demo.Serve(ctx, stdin, io.Discard); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

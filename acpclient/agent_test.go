package acpclient_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/acpbot/acpbot/acpclient"
	"github.com/acpbot/acpbot/acpclient/acptest"
)

// These tests keep the scripted agent's steps true to their description.

func TestScriptedSteps(t *testing.T) {
	chat := launch(t, t.TempDir()).newChat()
	for script, want := range map[string]string{
		`repeat 2 ab; chunks 2 "<{n}>" 1ms; sleep 1ms`:  "abab<1><2>",
		`think a; plan +a ">b" c; tool t out; tools 2`:  "",
		`env HOME; cwd; env`:                            chat.home + chat.home + "HOME=" + chat.home,
		`session`:                                       string(chat.session.ID()),
		`switch plan; mode`:                             "plan",
		`read a; mislabel rm a`:                         "allowed yes\ndenied no\n",
		`options yes:reject_once no:allow_once; run ls`: "denied yes\n",
	} {
		equal(t, chat.answer(script, "yes", "no"), want)
	}
	for script, detail := range map[string]string{"say a; sya b": `no step "sya"`, "repeat": "needs argument"} {
		_, end := chat.turn(script)
		wantFailure(t, end.Failure, acpclient.Refused, detail)
	}
}

func TestScriptedTurnThatIgnoresCancel(t *testing.T) {
	chat := launch(t, t.TempDir()).newChat()
	chat.session.Prompt(acpclient.Prompt{Text: "deaf; wait go; say on; stop; say late"})
	chat.session.Cancel()
	succeed(t, chat.session.SetMode(t.Context(), "plan")) // by its answer, the cancel has arrived
	succeed(t, os.WriteFile(filepath.Join(chat.home, "go"), nil, 0o600))
	text, end := chat.rest()
	equal(t, text, "on")
	equal(t, end.Reason, acpclient.EndTurn)
	equal[acpclient.Update](t, <-chat.heard, acpclient.Text{Text: "late"})
}

func TestScriptedGrandchildOutlivesItsParent(t *testing.T) {
	text, _ := launch(t, t.TempDir()).newChat().turn("grandchild; exit")
	pid, err := strconv.Atoi(text)
	succeed(t, err)
	grandchild, err := os.FindProcess(pid)
	succeed(t, err)
	succeed(t, grandchild.Kill())
}

func TestScriptedWithdrawal(t *testing.T) {
	chat := launch(t, t.TempDir()).newChat()
	chat.session.Prompt(acpclient.Prompt{Text: "withdraw a"})
	<-chat.heard
	text, _ := chat.rest()
	equal(t, text, "cancelled\n")
}

func TestScriptedHolds(t *testing.T) {
	home := t.TempDir()
	chat := launch(t, home, "-hang", "session/close", "-delay", "session/new=1ms",
		"-wait", "session/set_mode="+filepath.Join(home, "go")).newChat()
	wait := start(func() error { return chat.session.SetMode(t.Context(), "plan") })
	equal(t, chat.answer("mode; touch go"), "default")
	succeed(t, wait())

	wait = start(func() error { return chat.session.Close(t.Context()) })
	chat.newChat().turn("exit")
	wantFailure(t, wait(), acpclient.Crashed, "session/close")
}

func TestScriptedExitAtStart(t *testing.T) {
	_, err := exec.Command(acptest.Agent(t), "-exit", "127", "-stderr", "no node").Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); !ok || exit.ExitCode() != 127 || string(exit.Stderr) != "no node\n" {
		t.Errorf("got %v", err)
	}
}

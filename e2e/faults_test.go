package e2e

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/acpbot/acpbot/adapters/adaptertest"
	"github.com/acpbot/acpbot/e2e/rig"
)

func TestHarnessThatIgnoresCancelIsEnded(t *testing.T) {
	t.Parallel()
	bot := rig.Start(t)
	dm := bot.DM(rig.Admin)
	dm.Say("deaf; tool a; wait go; say late").Progress()
	processes := bot.Descendants()
	said := dm.Say("/acp cancel")
	dm.Say("next")
	said.Want("did not stop when asked")
	bot.WantGone(processes)
	bot.WriteFile("go", "")
	said.Want("echo: next")
	said.WantNo("late")
}

func TestHarnessFailureKeepsTextAndContext(t *testing.T) {
	t.Parallel()
	dm := rig.Start(t).DM(rig.Admin)
	for step, cause := range map[string]string{
		`exit 3 "out of memory"`:                            "out of memory",
		`fail -32603 "Internal error" "inner process died"`: "inner process died",
		`fail -32603 "Internal error" "quota is spent"`:     "quota is spent",
	} {
		said := dm.Say("say partial; " + step)
		said.WithButton("Retry").Want(cause)
		said.Want("partial")
		dm.Say("history").Want("history:", step)
	}
}

func TestSignedOutHarnessKeepsThePromptForRetry(t *testing.T) {
	t.Parallel()
	login := t.TempDir() + "/login"
	bot := rig.Start(t, rig.AgentFlags("-signed-out", login, "-auth-methods"))
	dm := bot.DM(rig.Admin)
	notice := dm.Say("hello").Want("scripted is not signed in", "to sign in")
	dm.Say("/acp sessions").Want("No sessions")
	bot.WriteFile(login, "")
	notice.Click("Retry").Want("echo: hello")
}

func TestEachFailedStartNamesItsCauseAndLeavesNothing(t *testing.T) {
	t.Parallel()
	agent := strconv.Quote(rig.ScriptedAgent(t))
	bot := rig.Start(t,
		rig.Agent("missing", "command: [no-such-harness]"),
		rig.Agent("broken", "command: ["+agent+`, -stderr, "node: not found", -exit, "127"]`),
		rig.Agent("hung", "{start_timeout: 1s, command: ["+agent+", -hang, initialize]}"),
		rig.Agent("alien", "command: ["+agent+`, -protocol, "99"]`))
	dm := bot.DM(rig.Admin)
	dm.Say("/acp spawn missing").Want("not installed", "no-such-harness")
	dm.Say("/acp spawn broken").Want("127", "node: not found")
	dm.Say("/acp spawn hung").Want("did not answer", "login")
	dm.Say("/acp spawn alien").Want("does not speak version 1")
	dm.Say("/acp sessions").Want("No sessions")
	rig.Eventually(t, "no process to be left", func() bool { return len(bot.Descendants()) == 0 })
}

func TestMissingDirectoryKeepsThePromptForRetry(t *testing.T) {
	t.Parallel()
	bot := rig.Start(t)
	bot.WriteFile("app/a.txt", "")
	dm := bot.DM(rig.Admin).Spawn("--cwd", "app")
	bot.Restart()
	if err := os.RemoveAll(bot.Path("app")); err != nil {
		t.Fatal(err)
	}
	notice := dm.Say("hello").Want("is missing")
	bot.WriteFile("app/a.txt", "")
	notice.Click("Retry").Want("echo: hello")
}

func TestSlowStartIsShownAndSucceeds(t *testing.T) {
	t.Parallel()
	gate := t.TempDir() + "/gate"
	bot := rig.Start(t, rig.AgentFlags("-wait", "initialize="+gate))
	said := bot.DM(rig.Admin).Say("hello")
	notice := said.Want("Starting")
	bot.WriteFile(gate, "")
	notice.Want("is ready")
	said.Want("echo: hello")
}

func TestHarnessNoiseIsSurvived(t *testing.T) {
	t.Parallel()
	dm := rig.Start(t, rig.AgentFlags("-banner")).DM(rig.Admin)
	dm.Say("garbage; unknown; stderr 4000000; say alive").Want("alive")
}

func TestBurstKeepsItsOrder(t *testing.T) {
	t.Parallel()
	var want strings.Builder
	for i := range 40000 {
		fmt.Fprint(&want, i+1, " ")
	}
	file := rig.Start(t).DM(rig.Admin).Say("burst 40000").File().File
	if string(file.Data) != want.String() {
		t.Errorf("the file differs from the answer, and has %d bytes of %d", len(file.Data), want.Len())
	}
}

func TestAnswerPastTheLimitIsCancelledAndDelivered(t *testing.T) {
	t.Parallel()
	dm := rig.Start(t).DM(rig.Admin)
	said := dm.Say("huge 20000000; wait")
	said.Want("limit of 16 MiB")
	dm.Wait("all of the answer, in as many files as it takes", func(seen adaptertest.Chat) bool {
		size := 0
		for _, m := range seen.Answers() {
			if m.File != nil {
				size += len(m.File.Data)
			}
		}
		return size == 20000000
	})
	dm.Say("next").Want("echo: next")
}

func TestLinePastTheLimitRestartsTheHarness(t *testing.T) {
	t.Parallel()
	dm := rig.Start(t).DM(rig.Admin)
	dm.Say("huge 68000000").Want("more than 64 MiB")
	dm.Say("next").Want("echo: next")
}

func TestFailedThreadLeavesNoSessionOrProcess(t *testing.T) {
	t.Parallel()
	bot := rig.Start(t)
	forum := bot.Forum(rig.Admin)
	bot.Inject(adaptertest.Fault{Failure: adaptertest.ServerError, Call: adaptertest.CallOpenThread})
	forum.Say("/acp spawn").Want()
	forum.Say("/acp sessions").Want("No sessions")
	if left := bot.Descendants(); len(left) > 0 {
		t.Errorf("processes are left: %v", left)
	}
}

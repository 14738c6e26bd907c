package e2e

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/acpbot/acpbot/e2e/rig"
)

// wantPrompts checks all that a worker's scripted agent has been prompted with, in order.
func wantPrompts(t *testing.T, w *rig.Worker, want ...string) {
	t.Helper()
	var got []string
	for _, blocks := range promptsOf(t, w.TraceFile) {
		got = append(got, blocks[0].Text)
	}
	if !slices.Equal(got, want) {
		t.Errorf("the agent was prompted with %q, want %q", got, want)
	}
}

func waitForFile(t *testing.T, path string) {
	t.Helper()
	rig.Eventually(t, path, func() bool {
		_, err := os.Stat(path)
		return err == nil
	})
}

// wantOutageHarmless has a harness speak before, during and after an outage, in which a further prompt is sent.
// begin starts the outage, and returns what ends it.
func wantOutageHarmless(t *testing.T, bot *rig.Bot, w *rig.Worker, begin func(turn rig.Said) (end func())) {
	t.Helper()
	const chunks = 200
	script := fmt.Sprintf(`say "Before "; wait out; chunks %d "{n} " 1ms; touch spoken; edit a.txt`, chunks)
	dm := bot.DM(rig.User).Spawn("--host", w.Name)
	turn := dm.Say(script)
	turn.WantShown("Before")

	end := begin(turn)
	w.WriteFile("out", "")
	waitForFile(t, w.Path("spoken"))
	queued := dm.Say("meanwhile")
	queued.WantReaction()
	end()

	turn.Card().Click("Allow")
	queued.WantOnce("echo: meanwhile")
	var answer strings.Builder
	for n := range chunks {
		fmt.Fprint(&answer, " ", n+1)
	}
	turn.WantOnce("Before" + answer.String())
	turn.WantOnce("allowed yes")
	w.WantFile("a.txt", "edited\n")
	wantPrompts(t, w, script, "meanwhile")
}

func TestWorkerLosesNothingToAShortCut(t *testing.T) {
	t.Parallel()
	bot, w := startWithWorker(t)
	wantOutageHarmless(t, bot, w, func(rig.Said) func() {
		w.Cut()
		return w.Heal
	})
}

func TestWorkerLosesNothingToARestartOfNATS(t *testing.T) {
	t.Parallel()
	bot, w := startWithWorker(t)
	wantOutageHarmless(t, bot, w, func(rig.Said) func() {
		bot.Broker.Kill()
		return bot.Broker.Restart
	})
}

func TestWorkerRunsAPromptSentDuringACutOnce(t *testing.T) {
	t.Parallel()
	bot, w := startWithWorker(t)
	dm := bot.DM(rig.User).Spawn("--host", w.Name)
	w.Cut()
	said := dm.Say("precious")
	said.Want("alpha", "out of reach")
	w.Heal()
	said.WantOnce("echo: precious")
	dm.Say("next").Want("echo: next")
	wantPrompts(t, w, "precious", "next")
}

func TestWorkerIgnoresAnApprovalThatWasCancelledDuringACut(t *testing.T) {
	t.Parallel()
	bot, w := startWithWorker(t)
	dm := bot.DM(rig.User).Spawn("--host", w.Name)
	turn := dm.Say("edit a.txt")
	card := turn.Card()
	w.Cut()
	card.Click("Allow")
	card.Want("Allowed by")
	turn.Want("out of reach") // sooner, the approval is merely slow
	dm.Say("/acp cancel")
	dm.Sync()
	w.Heal()
	turn.Want("Cancelled")
	dm.Say("next").Want("echo: next")
	w.WantNoFile("a.txt")
}

func TestWorkerThatIsKilledIsReportedAndResumes(t *testing.T) {
	t.Parallel()
	bot, w := startWithWorker(t)
	dm := bot.DM(rig.User).Spawn("--host", w.Name)
	turn := dm.Say("edit a.txt")
	card, harnesses := turn.Card(), w.Descendants()
	w.Kill()
	bot.WantGone(harnesses)
	card.Click("Allow") // for a harness that is no more
	queued := dm.Say("history")
	turn.Want("alpha", "out of reach")
	queued.WantNo("history:")

	w.Start()
	notice := turn.Want("alpha", "interrupted")
	queued.Want("history:", "edit a.txt")
	w.WantNoFile("a.txt")
	wantPrompts(t, w, "edit a.txt", "history")

	notice.Click("Retry").Card().Click("Allow").Want("allowed yes")
	w.WantFile("a.txt", "edited\n")
}

func TestWorkerEndsTheHarnessesOfABotThatWasKilled(t *testing.T) {
	t.Parallel()
	bot, w := startWithWorker(t)
	dm := bot.DM(rig.User).Spawn("--host", w.Name)
	turn := dm.Say("edit a.txt")
	card, harnesses := turn.Card(), w.Descendants()
	if len(harnesses) == 0 {
		t.Fatal("the worker runs no harness")
	}
	bot.Kill()
	bot.Start()
	bot.WantGone(harnesses)
	turn.Want("interrupted")
	card.WantClosed().Click("Allow").Toast()
	dm.Say("history").Want("history:", "edit a.txt")
	w.WantNoFile("a.txt")
	wantPrompts(t, w, "edit a.txt", "history")
}

func TestWorkerFinishesItsTurnAfterSIGTERM(t *testing.T) {
	t.Parallel()
	bot, w := startWithWorker(t)
	dm := bot.DM(rig.User).Spawn("--host", w.Name)
	const script = "say Working; wait go; edit a.txt"
	turn := dm.Say(script)
	turn.WantShown("Working")
	queued := dm.Say("history")

	exited := w.Terminate()
	rig.Eventually(t, "the worker to say that it stops", func() bool { return strings.Contains(listedWorkers(t, bot)[0].Problem, "stopping") })
	bot.DM(rig.Admin).Say("/acp spawn --host alpha").Want("stopping")
	w.WriteFile("go", "")
	turn.Card().Click("Allow")
	turn.Want("allowed yes")
	exited()

	w.Start()
	queued.Want("history:", "say Working")
	turn.WantNo("interrupted")
	wantPrompts(t, w, script, "history")
}

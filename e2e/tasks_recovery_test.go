package e2e

import (
	"testing"

	"github.com/acpbot/acpbot/adapters/adaptertest"
	"github.com/acpbot/acpbot/e2e/rig"
)

func TestTasksEndWithTheirParent(t *testing.T) {
	t.Parallel()
	bot := startDelegating(t)
	dm := bot.DM(rig.User)
	below := spawnArgs{Task: "grandchild; touch begun; wait", Agent: rig.Scripted}
	dm.Say(spawnArgs{Task: below.step() + "wait", Agent: "other", Mode: "session"}.step())
	waitTouched(t, bot, "begun")
	processes := bot.Descendants()
	closed := dm.Say("/acp close")
	closed.Want("other was cancelled")
	closed.Want("scripted was cancelled")
	bot.WantGone(processes)
}

func TestTaskIsInterruptedOnceAndRetried(t *testing.T) {
	t.Parallel()
	for name, end := range map[string]func(*rig.Bot){"killed": (*rig.Bot).Kill, "stopped": (*rig.Bot).Stop} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			bot := startDelegating(t)
			dm := bot.DM(rig.User).Spawn()
			said := dm.Say("/acp task other touch begun; wait go; " + sayVerdict)
			waitTouched(t, bot, "begun")
			dm.Sync()
			end(bot)
			bot.WriteFile("go", "")
			bot.Start()
			said.Want("echo:", "interrupted")
			dm.Say("settled").Want("echo: settled")
			dm.Sync()
			bot.Restart()
			said.WantOnce("other was interrupted")
			wantToldOnce(t, dm, `state="interrupted"`)

			said.WithButton("Retry").Click("Retry").Want("is done", "verdict")
			said.Want("echo:", "verdict")
			wantToldOnce(t, dm, "verdict")
		})
	}
}

func TestTaskResultSurvivesAKill(t *testing.T) {
	t.Parallel()
	bot := startDelegating(t)
	dm := bot.DM(rig.User)
	said := dm.Say(spawnArgs{Task: "touch begun; wait go; " + sayVerdict, Agent: "other", Mode: "session", Label: "aide"}.step() +
		sendStep("aide", "touch next; wait") + "touch handed; wait")
	waitTouched(t, bot, "begun")
	waitTouched(t, bot, "handed")
	dm.Sync()
	lift := bot.Inject(adaptertest.Fault{Failure: adaptertest.ServerError, Call: adaptertest.CallSend})
	bot.WriteFile("go", "")
	waitTouched(t, bot, "next")
	bot.Kill()
	lift()
	bot.Start()
	said.Want("echo:", "verdict")
	wantToldOnce(t, dm, "verdict")
	said.WantOnce("is done")
}

func TestTaskResultThatAKillKeptFromItsParentArrivesOnce(t *testing.T) {
	t.Parallel()
	bot := startDelegating(t)
	dm := bot.DM(rig.User).Spawn()
	said := dm.Say("/acp task other hi")
	said.Want("echo:", "task-result")
	waitIdle(t, dm)
	bot.Kill()
	// The two commits are too close for a signal to part them, so this puts back what the first one leaves.
	editStore(t, bot, `UPDATE tasks SET report = 'the verdict'`)
	bot.Start()
	said.Want("echo: the verdict")
	waitIdle(t, dm)
	bot.Kill()
	bot.Start()
	wantToldOnce(t, dm, "verdict")
	said.WantOnce("is done")
}

func TestTaskWhoseHarnessCannotStartIsRetriedUnderItsParent(t *testing.T) {
	t.Parallel()
	bot := startDelegating(t, scriptedAs(t, "locked", "-signed-out", "signed-in"), rig.Config("permissions: {mode: approve-all}"))
	dm := bot.DM(rig.User).Spawn()
	said := dm.Say("/acp task locked edit a.txt; " + sayVerdict)
	said.Want("locked ended unfinished")
	said.Want("echo:", "failed")
	dm.Say("/acp permissions ask")
	dm.Sync()

	bot.WriteFile("signed-in", "")
	said.WithButton("Retry").Click("Retry").Card().Click("Allow").Want("is done", "verdict")
	said.Want("echo:", "verdict")
	wantToldOnce(t, dm, "verdict")
}

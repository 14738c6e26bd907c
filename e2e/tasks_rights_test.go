package e2e

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/acpbot/acpbot/e2e/rig"
)

func TestTaskGetsNoneOfItsParentsGrants(t *testing.T) {
	t.Parallel()
	bot := startDelegating(t)
	dm := bot.DM(rig.User)
	dm.Say("edit a.txt").Card().Click(allowForSession).Want("allowed yes")
	for _, ask := range []string{spawnArgs{Task: "edit b.txt"}.step(), "/acp task scripted edit b.txt"} {
		said := dm.Say(ask)
		said.Card().Want("b.txt").Click("Deny")
		said.Want("echo:", "task-result", "denied no")
	}
	bot.WantNoFile("b.txt")

	// Nor does a grant pass upwards.
	said := dm.Say(spawnArgs{Task: "run make"}.step())
	said.Card().Click(allowForSession)
	said.Want("echo:", "task-result")
	wantAsked(dm, "run make")
}

func TestTaskOfAPlanningParentAsksBeforeItEdits(t *testing.T) {
	t.Parallel()
	dm := startDelegating(t, approveAll).DM(rig.Admin).Spawn()
	dm.Say(spawnArgs{Task: "hi", Mode: "session", Label: "aide"}.step()).Want("echo:", "task-result")
	dm.Say("/acp set-mode plan").Want("plan")
	dm.Say(sendStep("aide", "edit a.txt")).Want("error:", "admin")
	dm.Say(spawnArgs{Task: "edit a.txt", Agent: "other"}.step()).Card().Want("a.txt")
	dm.Bot.WantNoFile("a.txt")
}

func TestTaskCannotReachAnUntestedHarness(t *testing.T) {
	t.Parallel()
	bin := t.TempDir()
	succeed(t, os.Symlink(rig.ScriptedAgent(t), filepath.Join(bin, "pi-acp")))
	dm := startDelegating(t, rig.Env("PATH="+bin)).DM(rig.Admin)
	dm.Say(spawnArgs{Task: "touch ran", Agent: "pi"}.step()).Want("error:", "agent pi is not known to ask")
	dm.Say(spawnArgs{Task: "touch ran", Agent: "codex"}.step()).Want("error:", "codex", "install")
	dm.Say("/acp tasks").Want("no tasks")
}

func TestTasksOfOtherSessionsAreOutOfReach(t *testing.T) {
	t.Parallel()
	bot := startDelegating(t)
	mine, theirs := bot.DM(rig.User), bot.Group(rig.User).Spawn()
	task := handedOn(mine.Say(spawnArgs{Task: "wait", Mode: "session", Label: "aide"}.step()).Span)
	for _, step := range []string{sendStep("aide", "hi"), cancelStep("aide"), cancelStep(task), spawnArgs{Task: "hi", Resume: "aide"}.step()} {
		theirs.Say(step).Want("error: you spawned no session")
	}
	theirs.Say("call sessions_list").Want("no tasks")
	mine.Say("/acp tasks").Want("is running")
}

func TestTaskAsksAsMuchAsItsParent(t *testing.T) {
	t.Parallel()
	bot := startDelegating(t, rig.Config("permissions: {mode: approve-all}"))
	dm := bot.DM(rig.Admin).Spawn()
	early := dm.Say(spawnArgs{Task: "edit a.txt; touch begun; wait go; edit b.txt"}.step())
	waitTouched(t, bot, "begun")
	dm.Say("/acp permissions ask")
	dm.Sync()
	bot.WriteFile("go", "")
	early.Card().Want("b.txt")
	dm.Say(spawnArgs{Task: "edit c.txt"}.step()).Card().Want("c.txt")
	bot.WantFile("a.txt", "edited\n")
	bot.WantNoFile("b.txt")
}

func TestTaskStaysInItsParentsDirectory(t *testing.T) {
	t.Parallel()
	bot := startDelegating(t)
	bot.WriteFile("app/lib/a.txt", "")
	dm := bot.DM(rig.User).Spawn("--cwd", bot.Path("app"))
	dm.Say(spawnArgs{Task: "cwd", Dir: "lib"}.step()).Want("is done", bot.Path("app/lib"))
	dm.Say(spawnArgs{Task: "cwd", Dir: ".."}.step()).Want("error:", "outside your working directory")

	dm.Say("/acp task other --label wide --cwd "+bot.Workspace+" "+sayVerdict).Want("echo:", "verdict")
	dm.Say(spawnArgs{Task: "cwd", Resume: "wide"}.step()).Want("error:", "outside your working directory")
}

func TestTaskCannotReachAnAgentThatAsksLess(t *testing.T) {
	t.Parallel()
	bot := startDelegating(t, rig.Agent("other", "mode: auto"))
	dm := bot.DM(rig.Admin)
	dm.Say(spawnArgs{Task: "mode", Agent: "other"}.step()).Want("error:", "may ask less")

	dm.Say(spawnArgs{Task: "hi", Mode: "session", Label: "aide"}.step()).Want("echo:", "task-result")
	dm.Say("/acp set-mode auto --session aide").Want("auto")
	dm.Say(sendStep("aide", "mode")).Want("error:", "may ask less")

	loose := bot.Group(rig.Admin).Spawn("other")
	loose.Say(spawnArgs{Task: "mode"}.step()).Want("is done", "auto")
	loose.Say("/acp set-mode plan").Want("plan")
	loose.Say(spawnArgs{Task: "mode"}.step()).Want("error:", "may ask less")
}

func TestTaskCannotReachAnAgentThatSeesMore(t *testing.T) {
	t.Parallel()
	if !rig.CanIsolate() {
		t.Skip("no agent is isolated on this host")
	}
	bot := startDelegating(t, rig.Agent("other", "isolate: false"), scriptedAs(t, "cloud"), rig.Agent("cloud", "expose: [~/.aws]"))
	dm := bot.DM(rig.Admin)
	for _, agent := range []string{"other", "cloud"} {
		dm.Say(spawnArgs{Task: "hi", Agent: agent}.step()).Want("error:", agent, "hidden from you")
	}
	dm.Say("/acp task cloud --label cleared hi").Want("echo:", "task-result")
	dm.Say(spawnArgs{Task: "hi", Resume: "cleared"}.step()).Want("error:", "hidden from you")

	// What a child has given up, its own children cannot get back.
	back := spawnArgs{Task: "hi", Agent: "cloud"}.step()
	bot.Group(rig.Admin).Spawn("cloud").Say(spawnArgs{Task: back, Agent: rig.Scripted}.step()).Want("is done", "hidden from you")
}

package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/acpbot/acpbot/e2e/rig"
)

func TestTaskMistakesAreNamed(t *testing.T) {
	t.Parallel()
	bot := startDelegating(t)
	dm := bot.DM(rig.User).Spawn()
	for want, args := range map[string]spawnArgs{
		"nobody":        {Task: "hi", Agent: "nobody"},
		"nowhere":       {Task: "hi", Dir: "nowhere"},
		"forever":       {Task: "hi", Mode: "forever"},
		"thread needs":  {Task: "hi", Thread: true},
		"task is empty": {Task: " "},
		"subagent":      {Task: "hi", Runtime: "subagent"},
		"unheard":       {Task: "hi", Resume: "unheard"},
	} {
		dm.Say(args.step()).Want("error:", want)
	}
	dm.Say("/acp task nobody hi").Want("no agent", "nobody")
	dm.Say("/acp task other --cwd nowhere hi").Want("nowhere")
	dm.Say("/acp task other").Want("AGENT TEXT")
	dm.Say("/acp tasks").Want("no tasks")
}

func TestTasksGoTwoLevelsDeep(t *testing.T) {
	t.Parallel()
	dm := startDelegating(t).DM(rig.User).Spawn()
	grandchild := spawnArgs{Task: "edit a.txt; offered;" + spawnArgs{Task: "touch third"}.step() + sayVerdict, Agent: "other"}
	said := dm.Say(spawnArgs{Task: grandchild.step(), Agent: "other"}.step())
	card := said.Card()
	said.WantNo("is done")
	card.Click("Allow")
	said.Want("is done", "offered: send_file send_message\n", "error:", "verdict")
	said.Want("is done", "echo:", "verdict")
	rig.Eventually(t, "the parent to be told", func() bool { return strings.Contains(dm.Bot.ReadFile(dm.Bot.TraceFile), "verdict") })
	wantToldOnce(t, dm, "verdict")
	dm.Bot.WantNoFile("third")
}

func TestTasksRunEightAtOnce(t *testing.T) {
	t.Parallel()
	dm := startDelegating(t).DM(rig.User)
	dm.Say(strings.Repeat(spawnArgs{Task: "wait"}.step(), 8) + spawnArgs{Task: "ninth"}.step()).Want("8 tasks are running")
	dm.Say("/acp task other ninth").Want("8 tasks are running")
	dm.All().WantNo("ninth")
}

func TestTasksKeepEightSessionsOpen(t *testing.T) {
	t.Parallel()
	sh := shellUser{t, startDelegating(t)}
	sh.script("spawn", "--label", "work").exits(exitOK)
	prompt := func(script string, want ...string) string {
		return sh.script("prompt", "work", script).exits(exitOK, want...)
	}
	open := spawnArgs{Task: "hi", Mode: "session"}.step()
	prompt(spawnArgs{Task: "hi", Mode: "session", Label: "first"}.step() + strings.Repeat(open, 7))
	rig.Eventually(t, "the tasks to end", func() bool { return strings.Count(sh.script("tasks", "work").exits(exitOK), "is done") == 8 })

	if n := strings.Count(prompt(strings.Repeat(open, 992)), "error: 8 sessions that this one spawned are open"); n != 992 {
		t.Errorf("%d of 992 were refused by the limit", n)
	}
	// The oldest can still be found and closed, however many tasks have come since.
	round := spawnArgs{Task: "wait", Label: "aide"}.step() + cancelStep("aide")
	prompt(strings.Repeat(round, 20))
	prompt("flush", "cancelled") // it carries the news of the cancels
	prompt("call sessions_list", "open as first")
	prompt(cancelStep("first")+open, "result: Closed", "result: Task")
}

func TestToolsTakeTextsOfOneMiB(t *testing.T) {
	t.Parallel()
	bot := startDelegating(t)
	dm := bot.DM(rig.User).Spawn()
	for tool, field := range map[string]string{"sessions_spawn": "task", "send_message": "text"} {
		for size, want := range map[int]string{1 << 20: "result:", 1<<20 + 1: "1 MiB", 7 << 20: "1 MiB"} {
			name := fmt.Sprint(tool, size)
			bot.WriteFile(name, fmt.Sprintf(`{%q:"stop;%s."}`, field, strings.Repeat(" ", size-len("stop;."))))
			dm.Say("call " + tool + " @" + name).Want(want)
		}
	}
}

func TestTasksAreCountedUntilAPersonSpeaks(t *testing.T) {
	t.Parallel()
	dm := startDelegating(t).DM(rig.User).Spawn()
	round := spawnArgs{Task: "wait", Label: "aide"}.step() + cancelStep("aide")
	// The parent hands on one, so its child's twentieth is one too many.
	said := dm.Say(spawnArgs{Task: strings.Repeat(round, 19) + spawnArgs{Task: "touch excess"}.step() + "fail 1 spent"}.step())
	said.Want("ended unfinished")
	said.Want("handed on 20 tasks") // on some platforms in a later part
	said.Want("echo:", "task-result")
	dm.Bot.WantNoFile("excess")
	dm.Say(spawnArgs{Task: sayVerdict}.step()).Want("is done", "verdict")
}

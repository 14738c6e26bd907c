package e2e

import (
	"strings"
	"testing"

	"github.com/acpbot/acpbot/e2e/rig"
)

// waitIdle waits for the end of the turn in the session bound here, which may show after its last words.
func waitIdle(t *testing.T, c rig.Chat) {
	t.Helper()
	key := boundKey(c)
	rig.Eventually(t, "the turn to end", func() bool { return sessionLabelled(t, c.Bot, key).State == "idle" })
}

func TestHandoffGivesTheTranscriptOnce(t *testing.T) {
	t.Parallel()
	for name, meanwhile := range map[string]func(*rig.Bot){"at once": func(*rig.Bot) {}, "after a kill": func(bot *rig.Bot) { bot.Kill(); bot.Start() }} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			bot := rig.Start(t, scriptedAs(t, "other"), rig.AgentFlags("-mode", "auto"), rig.Agent(rig.Scripted, "mode: default"))
			bot.WriteFile("app/a.txt", "")
			dm := bot.DM(rig.Admin).Spawn("other", "--cwd", bot.Path("app"))
			dm.Say("/acp set-mode auto").Want("auto")
			dm.Say(sayVerdict).Want("verdict")
			waitIdle(t, dm)
			dm.Say("/acp handoff scripted").Want("scripted goes on")
			meanwhile(bot)
			dm.Say("go on").Want("echo:", "take over", "verdict", "go on")
			dm.Say("mode; cwd").Want("default" + bot.Path("app"))
			bot.Restart()
			wantToldOnce(t, dm, "verdict")
			if key := boundKey(dm); !strings.HasPrefix(key, "agent:scripted:") {
				t.Errorf("the key is %s", key)
			}
		})
	}
}

func TestHandoffLeavesOutWhatWasForgotten(t *testing.T) {
	t.Parallel()
	dm := rig.Start(t, scriptedAs(t, "other")).DM(rig.User)
	dm.Say("bygone").Want("echo: bygone")
	dm.Say("/acp new")
	dm.Say("recent").Want("echo: recent")
	waitIdle(t, dm)
	said := dm.Say("/acp handoff other")
	dm.Say("go on").Want("take over", "recent")
	said.WantNo("bygone")
}

func TestHandoffKeepsTheWorktreeAndUndoButNoGrant(t *testing.T) {
	t.Parallel()
	bot := startInRepository(t, scriptedAs(t, "other"), rig.Config("permissions: {mode: ask}"))
	dm := bot.DM(rig.User).Spawn("--worktree")
	dm.Say("edit a.txt").Card().Click(allowForSession).Want("1 file changed")
	dm.Say("/acp handoff other").Want("other goes on")
	dm.Say("go on").Want("echo:", "take over")
	wantAsked(dm, "edit b.txt")
	waitIdle(t, dm)
	file := onlyWorktree(t, bot) + "/a.txt"
	bot.WantFile(file, "edited\n")
	undoLast(dm)
	bot.WantFile(file, "old\n")
}

func TestHandoffGivesTheLast160KiB(t *testing.T) {
	t.Parallel()
	sh := shellWithSession(t, scriptedAs(t, "other"))
	sh.script("prompt", "work", "say bygone; huge 163000").exits(exitOK)
	sh.script("handoff", "other", "work").exits(exitOK)
	sh.script("prompt", "work", "go on").exits(exitOK, "bygonexxx")

	sh.script("prompt", "work", "huge 4000000; "+sayVerdict).exits(exitOK)
	sh.script("handoff", "scripted", "work").exits(exitOK, "only the last 160 KiB")
	if got := sh.script("prompt", "work", "go on").exits(exitOK, "verdict"); len(got) > 161<<10 {
		t.Errorf("the agent was told %d bytes", len(got))
	}
}

func TestHandoffRefusals(t *testing.T) {
	t.Parallel()
	group := rig.Start(t, scriptedAs(t, "other")).Group(rig.User)
	group.Say("/acp handoff other").Want("No session")
	group.Spawn()
	group.Say("/acp handoff nobody").Want("no agent", "nobody")
	group.Say("/acp handoff scripted").Want("has this session already")
	group.Say("/acp handoff codex").Want("install")
	group.As(rig.SecondUser).Say("/acp handoff other").Want("Only the session's owner")
	group.Say("tool a; wait").Progress()
	group.Say("/acp handoff other").Want("is at work")
	group.All().WantNo("goes on from here")
}

func TestHandoffFromTheCommandLine(t *testing.T) {
	t.Parallel()
	sh := shellWithSession(t, scriptedAs(t, "other"))
	sh.script("prompt", "work", sayVerdict).exits(exitOK, "verdict")
	sh.script("handoff", "other", "work").exits(exitOK, "goes on")
	sh.script("prompt", "work", "go on").exits(exitOK, "take over", "verdict")
}

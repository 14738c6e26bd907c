package e2e

import (
	"os"
	"testing"

	"github.com/acpbot/acpbot/commands"
	"github.com/acpbot/acpbot/e2e/rig"
)

// occupy returns once the harness is at work on a turn, which goes on with the script.
func occupy(t *testing.T, c rig.Chat, script string) rig.Said {
	t.Helper()
	said := c.Say("touch occupied; " + script)
	rig.Eventually(t, "the turn to begin", func() bool { return os.Remove(c.Bot.Path("occupied")) == nil })
	return said
}

func TestSteerNatively(t *testing.T) {
	t.Parallel()
	dm := rig.Start(t, rig.AgentFlags("-steering")).DM(rig.Admin).Spawn()
	turn := occupy(t, dm, "steered; say finished")
	dm.Say("/acp steer go left")
	turn.Want("steered: go left")
	turn.Want("finished")
	turn.WantNo("Redirected")
	turn.WantNo("echo: go left")
	dm.Say("/acp steer while idle").Want("echo: while idle")
}

func TestSteerByFallbackGoesFirstInLine(t *testing.T) {
	t.Parallel()
	dm := rig.Start(t).DM(rig.Admin).Spawn()
	turn := occupy(t, dm, "wait")
	dm.Say("/acp steer").Want("TEXT")
	dm.Say("later").WantReaction()
	dm.Say("/acp steer go left")
	turn.Want("Redirected")
	turn.Want("echo: go left").After().Want("echo: later")
}

func TestQueueRemovesOnlyWhatOneMay(t *testing.T) {
	t.Parallel()
	bot := rig.Start(t)
	group := bot.Group(rig.User).Spawn()
	turn := occupy(t, group, "wait go")
	group.Say("apples").WantReaction()
	group.As(rig.SecondUser).Say("pears").WantReaction()
	queue := group.Say("/acp queue").Want("Queue: 2", "apples", "pears")
	queue.As(rig.SecondUser).Click("Remove 1").WantToast("owner")
	queue.As(rig.SecondUser).Click("Remove 2")
	queue = queue.Want("Queue: 1", "apples")
	bot.WriteFile("go", "")
	turn.Want("echo: apples")
	queue.Click("Remove 1").WantToast("no longer waiting")
	group.Say("plums").Want("echo: plums")
	turn.WantNo("echo: pears")
}

func TestNewEndsTheTurnAndTellsOfTheQueue(t *testing.T) {
	t.Parallel()
	dm := rig.Start(t).DM(rig.Admin).Spawn()
	occupy(t, dm, "wait")
	dm.Say("dropped").WantReaction()
	said := dm.Say("/acp new")
	said.Want("Cancelled")
	said.Want("discarded")
	dm.Say("after").Want("echo: after")
	said.WantNo("echo: dropped")
}

func TestEveryCommandIsAnsweredDuringATurn(t *testing.T) {
	t.Parallel()
	bot := rig.Start(t, rig.AgentFlags("-steering"))
	bot.WriteFile("a.txt", "a")
	stories := map[string]struct{ args, want string }{
		"spawn": {"--bind here", "in its place"}, "status": {"", "running"}, "sessions": {"", "running"},
		"cancel": {"", "Cancelled"}, "close": {"", "losed"}, "new": {"", "fresh context"},
		"steer": {"left", "Passed on"}, "queue": {"", "Queue: 0"}, "model": {"large", "is now"},
		"set-mode": {"plan", "is now"}, "permissions": {"ask", "is now"}, "set": {"fast true", "is now"},
		"timeout": {"2h", "is now"}, "progress": {"off", "is now"}, "reset-options": {"", "defaults"},
		"cwd": {"", "Choose from"}, "agents": {"", "Default"}, "install": {"", "Which harness"},
		"bind": {"", "Which session"}, "unbind": {"", "no longer bound"}, "resume": {"", "sessions"},
		"rules": {"", "allowed"}, "usage": {"", "started"}, "commands": {"", "/compact"},
		"export": {}, "get": {"a.txt", ""}, "approve": {"zzzz", "request"}, "deny": {"zzzz", "request"},
		"answer": {"zzzz yes", ""}, "doctor": {"", "healthy:"}, "pair": {"0", ""}, "whoami": {"", string(bot.ID(rig.Admin))},
		"help": {"", "spawn"}, "users": {"list", string(bot.ID(rig.User))},
	}
	endsTheStay := map[string]bool{"cancel": true, "close": true, "new": true, "unbind": true}
	busy := func() rig.Chat {
		c := bot.Group(rig.Admin).Spawn()
		occupy(t, c, "tool a; wait").Progress()
		return c
	}
	shared := busy()
	for _, command := range commands.All() {
		story, c := stories[command.Name], shared
		if endsTheStay[command.Name] {
			c = busy()
		}
		c.Say("/acp " + command.Name + " " + story.args).Want(story.want)
	}
	shared.Say("/acp status").Want("running")
}

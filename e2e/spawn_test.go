package e2e

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/acpbot/acpbot/e2e/rig"
)

// boundKey returns the key of the session that is bound in a conversation.
func boundKey(c rig.Chat) string {
	return regexp.MustCompile(`agent:\S+:acp:[0-9a-f-]+`).FindString(c.Say("/acp status").Want("Key:").Text)
}

func wantUnbound(c rig.Chat) { c.Say("/acp status").Want("No session is bound") }

func TestSpawnBindsInPlace(t *testing.T) {
	t.Parallel()
	bot := rig.Start(t)
	const noThread = "no thread could be made"
	for _, tt := range []struct {
		in            rig.Chat
		flags, remark string
	}{
		{bot.DM(rig.User), "", ""},
		{bot.Forum(rig.User), "--bind here", ""},
		{bot.Forum(rig.User), "--bind here --thread auto", "was ignored"},
		{bot.Forum(rig.User).Topic(), "", ""},
		{bot.Forum(rig.User).Topic(), "--thread here", ""},
		{bot.Forum(rig.User).Topic(), "--thread auto", ""},
		{bot.Group(rig.User), "", noThread},
		{bot.Group(rig.User), "--thread auto", noThread},
	} {
		if tt.remark == noThread && bot.Traits().ThreadsEverywhere {
			continue
		}
		tt.in.Say("/acp spawn "+tt.flags).Want("is ready", "Messages here go", tt.remark)
		tt.in.Say("hello").Want("echo: hello")
		if threads := tt.in.Seen().Threads; len(threads) > 0 {
			t.Errorf("spawn %s made %v", tt.flags, threads)
		}
	}
}

func TestSpawnOpensAThreadForEachSession(t *testing.T) {
	t.Parallel()
	bot := rig.Start(t)
	bot.WriteFile("app/a.txt", "")
	forum := bot.Forum(rig.User)
	first := forum.Say("/acp spawn scripted --cwd app cwd").Thread()
	second := forum.Say("/acp spawn --thread auto").Thread()
	third := forum.Mention("hello").Thread()
	first.All().Want("is ready")
	first.Say("cwd").Want(bot.Path("app"))
	second.All().Want("is ready")
	third.All().Want("echo: hello")
	if boundKey(first) == boundKey(second) {
		t.Error("two threads share a session")
	}
	first.Say("edit a.txt").Card().Click("Deny").Want("denied no")
	first.Say("fail -32603 broken").Want("broken")
	forum.All().WantSilence()
	wantUnbound(forum)
	forum.Say("/acp spawn --thread here").Want("only inside a thread")
}

func TestUnboundSpawnIsReachedByTarget(t *testing.T) {
	t.Parallel()
	dm := rig.Start(t).DM(rig.User)
	for _, flag := range []string{"bind", "thread"} {
		said := dm.Say("/acp spawn scripted --" + flag + " off --label no-" + flag + " hello")
		said.Want("not bound")
		said.Want("echo: hello")
		wantUnbound(dm)
		dm.Say("/acp status no-" + flag).Want("Bound: nowhere")
	}
}

func TestOneshotSpawnCloses(t *testing.T) {
	t.Parallel()
	dm := rig.Start(t).DM(rig.User)
	dm.Say("/acp spawn scripted --mode oneshot hello").Want("echo: hello")
	rig.Eventually(t, "the session to close", func() bool {
		return strings.Contains(dm.Say("/acp sessions").Want().Text, "No sessions")
	})
	wantUnbound(dm)
}

func TestSpawnOffersToReplace(t *testing.T) {
	t.Parallel()
	group := rig.Start(t, rig.Agent("gone", "command: [/no/such/program]")).Group(rig.User).Spawn("--label old")
	old := boundKey(group)
	group.As(rig.SecondUser).Say("/acp spawn --bind here").Want("Only its owner or an admin")
	kept := group.Say("/acp spawn --bind here").WithButton("Keep")
	kept.Click("Keep")
	kept.WantClosed().Click("Replace").WantToast("no longer open")
	group.Say("/acp spawn gone --bind here").WithButton("Replace").Click("Replace").Want("not installed")
	if boundKey(group) != old {
		t.Fatal("the session did not survive a declined and a failed replacement")
	}

	offer := group.Say("/acp spawn scripted --bind here --label new hello").WithButton("Replace")
	offer.As(rig.SecondUser).Click("Replace").WantToast("Only the sender")
	offer.As(rig.Stranger).Click("Replace").WantToast("not permitted")
	offer.Click("Replace").Want("echo: hello")
	offer.Click("Replace").WantToast("no longer open")
	group.Say("/acp status").Want("Session new")
	rig.Eventually(t, "the old session to close", func() bool {
		return strings.Contains(group.Say("/acp status old").Want().Text, "No open session")
	})
}

func TestBadSpawnLeavesNothing(t *testing.T) {
	t.Parallel()
	bot := rig.Start(t)
	bot.WriteFile("a.txt", "")
	bot.WriteFile(bot.Workspace+"-old/a.txt", "")
	if err := os.Symlink(bot.Home, bot.Path("link")); err != nil {
		t.Fatal(err)
	}
	forum := bot.Forum(rig.User)
	for line, want := range map[string]string{
		"spwan":                  "Did you mean spawn?",
		"spawn scriptde":         "Did you mean scripted?",
		"spawn fix the bug":      "no agent fix",
		"spawn --frob":           "Usage:",
		"spawn --mode twice":     "is not one of",
		"spawn --cwd nowhere":    "does not exist",
		"spawn --cwd a.txt":      "is a file",
		"spawn --cwd ..":         "outside the workspaces",
		"spawn --cwd link":       "outside the workspaces",
		"spawn --cwd ~/work-old": "outside the workspaces",
		"spawn --label " + strings.Repeat("x", 65): "at most 64",
	} {
		forum.Say("/acp " + line).Want(want)
	}
	forum.Say("/acp sessions").Want("No sessions")
	if threads := forum.Seen().Threads; len(threads) > 0 {
		t.Errorf("threads were made: %v", threads)
	}
}

func TestSpawnOfABrokenHarnessNamesTheCause(t *testing.T) {
	t.Parallel()
	for flag, want := range map[string]string{
		"-signed-out=login": "not signed in",
		"-exit=3":           "exited",
		"-protocol=9":       "does not speak",
		"-hang=initialize":  "did not answer",
	} {
		t.Run(flag, func(t *testing.T) {
			t.Parallel()
			dm := rig.Start(t, rig.AgentFlags(flag), rig.Agent(rig.Scripted, "start_timeout: 4s")).DM(rig.User)
			dm.Say("/acp spawn scripted hello").WithButton("Retry").Want(want)
			dm.Say("/acp sessions").Want("No sessions")
			wantUnbound(dm)
		})
	}
}

func TestSpawnWorksAfterTheDirectoryIsDeleted(t *testing.T) {
	t.Parallel()
	bot := rig.Start(t)
	bot.WriteFile("my app/a.txt", "")
	dm := bot.DM(rig.User)
	dm.Say("/ACP Spawn Scripted —cwd “my app”").Want("is ready", bot.Path("my app"))
	if err := os.RemoveAll(bot.Path("my app")); err != nil {
		t.Fatal(err)
	}
	bot.Restart()
	dm.Say("hello").WantOnce("is missing")
	dm.Say("/acp close").Want("is closed")
	dm.Spawn().Say("hello").Want("echo: hello")
}

func TestSpawnTakesNamesAsAPhoneTypesThem(t *testing.T) {
	t.Parallel()
	dm := rig.Start(t, rig.Agent("My-Bot", fmt.Sprintf("command: [%q]", rig.ScriptedAgent(t)))).DM(rig.User)
	dm.Say("/acp spawn my–bot —model ｌａｒｇｅ —bind off —label Mine").Want("My-Bot is ready")
	dm.Say("/acp bind —session mine").Want("go to session Mine")
	dm.Say("/acp status").Want("model=large")
}

package e2e

import (
	"os"
	"slices"
	"testing"

	"github.com/acpbot/acpbot/e2e/rig"
)

func servingBot(t *testing.T) *rig.Bot {
	t.Helper()
	return rig.Start(t, rig.Agent(rig.Scripted, "{client_fs: true, client_terminal: true}"))
}

func TestClientMethodsAreOffByDefault(t *testing.T) {
	t.Parallel()
	bot := rig.Start(t)
	dm := bot.DM(rig.User)
	dm.Say("fswrite a.txt text").Want("Method not found")
	dm.Say(`term "echo >a.txt"`).Want("Method not found")
	bot.WantNoFile("a.txt")
}

func TestClientFilesFollowThePolicy(t *testing.T) {
	t.Parallel()
	bot := servingBot(t)
	bot.WriteFile("a.txt", "old\n")
	bot.WriteFile(".env", "private\n")
	dm := bot.DM(rig.User)
	dm.Say("fsread a.txt").Want("content: old")
	dm.Say("fsread .env").Card().Want("wants to read", ".env").Click("Deny").Want("permission was denied")

	card := dm.Say(`fswrite a.txt "new\n"`).Card().Want("wants to edit", "-old", "+new")
	bot.WantFile("a.txt", "old\n")
	card.Click("Allow").Want("written")
	bot.WantFile("a.txt", "new\n")

	card = dm.Say("fswrite a.txt late").Card()
	dm.Say("/acp cancel")
	card.WantClosed()
	dm.Say("fsread a.txt").Want("content: new")
}

func TestClientFilesStayInTheDirectory(t *testing.T) {
	t.Parallel()
	bot := servingBot(t)
	bot.WriteFile("sub/a.txt", "same\n")
	bot.WriteFile("../outside/a.txt", "same\n")
	dm := bot.DM(rig.User)
	dm.Say("fsread ../outside/a.txt").Want("outside the session's directory")

	card := dm.Say("fswrite sub/a.txt changed").Card()
	if err := os.RemoveAll(bot.Path("sub")); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink("../outside", bot.Path("sub")); err != nil {
		t.Fatal(err)
	}
	card.Click("Allow").Want("not a directory")
	dm.Say("fswrite sub/a.txt changed").Want("outside the session's directory")
	bot.WantFile("../outside/a.txt", "same\n")
}

func TestClientCommandShowsAllThatItRuns(t *testing.T) {
	t.Parallel()
	bot := servingBot(t)
	card := bot.DM(rig.User).Say(`with "{\"env\":[{\"name\":\"WHO\",\"value\":\"the world\"}]}"; term "echo hello $WHO"`).Card()
	card.Want("wants to run", "export WHO='the world'; echo hello $WHO", bot.Workspace)
	card.Click("Allow").Want("exit 0", "output: hello the world")
}

func TestClientTerminalEndsWithItsSessionAndTheBot(t *testing.T) {
	t.Parallel()
	for name, end := range map[string]func(rig.Chat){
		"close":   func(c rig.Chat) { c.Say("/acp close").Want("is closed") },
		"SIGTERM": func(c rig.Chat) { c.Bot.Stop() },
		"SIGKILL": func(c rig.Chat) { c.Bot.Kill() },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			bot := servingBot(t)
			dm := bot.DM(rig.User)
			dm.Say("termstart /bin/sleep 600; say started").Card().Click("Allow").Want("started")
			var sleeping []rig.Process
			rig.Eventually(t, "the command runs", func() bool {
				sleeping = slices.DeleteFunc(bot.Descendants(), func(p rig.Process) bool { return !slices.Contains(p.Args, "600") })
				return len(sleeping) > 0
			})
			end(dm)
			bot.WantGone(sleeping)
		})
	}
}

func TestAgentSignsInWhenItMust(t *testing.T) {
	t.Parallel()
	start := func(method string) rig.Chat {
		return rig.Start(t, rig.AgentFlags("-login-for", "session/new"), rig.Agent(rig.Scripted, "auth_method: "+method)).DM(rig.User)
	}
	start("api-key").Say("hello").Want("echo: hello")
	start("tty").Say("hello").Want("Authentication required", "without a terminal")
}

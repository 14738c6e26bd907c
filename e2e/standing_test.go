package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/acpbot/acpbot/e2e/rig"
)

// standIn adds a binding of c to the configuration of a bot that is not running.
func standIn(c rig.Chat, settings string) {
	bot := c.Bot
	binding := fmt.Sprintf("bindings: [{platform: %s, conversation: %q, %s}]\n", c.Conversation.Platform, c.Conversation.String(), settings)
	bot.WriteFile(bot.ConfigFile, bot.ReadFile(bot.ConfigFile)+binding)
}

func TestStandingBindingNeedsNoSpawnAndLasts(t *testing.T) {
	t.Parallel()
	bot := rig.New(t)
	bot.WriteFile("../elsewhere/a.txt", "")
	channel := bot.Forum(rig.User)
	standIn(channel, "cwd: ~/elsewhere, label: bench")
	bot.Start()

	channel.Say("/acp spawn --bind here").Want("The configuration binds")
	channel.As(rig.Stranger).Say("hello")
	channel.Say("cwd").Want(bot.Home + "/elsewhere")
	channel.As(rig.SecondUser).Say("remember me").Want("echo: remember me")
	channel.All().WantNo("echo: hello")
	bot.Kill()
	bot.Restart()
	channel.Say("history").Want("history:", "remember me")

	// Having spoken first gives no hold on the team's session.
	card := channel.As(rig.SecondUser).Say("edit a.txt").Card()
	card.As(rig.User).Click("Allow").WantToast("may not decide")
	channel.Say("/acp close").Want("owner or an admin")
	channel.As(rig.Admin).Say("/acp close").Want(`bench`, "is closed")
	bot.DM(rig.User).Say("/acp spawn --label Bench").Want("has the label")

	if afresh := channel.Say("history").Want("history:"); strings.Contains(afresh.Text, "remember me") {
		t.Errorf("the closed session's context came back: %s", afresh.Text)
	}
	if threads := channel.Seen().Threads; len(threads) > 0 {
		t.Errorf("threads were made: %v", threads)
	}
}

func TestStandingBindingWithThreadsGivesEachMessageASession(t *testing.T) {
	t.Parallel()
	bot := rig.New(t)
	channel := bot.Forum(rig.User)
	standIn(channel, "threads: true")
	bot.Start()

	first, second := channel.Say("one").Thread(), channel.Say("two").Thread()
	first.All().Want("echo: one")
	second.All().Want("echo: two")
	own := channel.Topic()
	own.Say("three").Want("echo: three")
	if a, b, c := boundKey(first), boundKey(second), boundKey(own); a == b || b == c {
		t.Errorf("threads share a session: %s, %s, %s", a, b, c)
	}
	wantUnbound(channel)
}

func TestRetryDoesNotStartABindingThatIsGone(t *testing.T) {
	t.Parallel()
	bot := rig.New(t, rig.Agent("missing", "command: [/no/such/program]"))
	channel, plain := bot.Forum(rig.User), bot.ReadFile(bot.ConfigFile)
	standIn(channel, "agent: missing")
	bot.Start()
	failed := channel.Say("hello").WithButton("Retry")
	bot.Stop()
	bot.WriteFile(bot.ConfigFile, plain)
	bot.Start()
	failed.Click("Retry").WantToast("no longer open")
}

func TestChangedBindingStartsAfresh(t *testing.T) {
	t.Parallel()
	bot := rig.New(t)
	bot.WriteFile("old/a.txt", "")
	bot.WriteFile("new/a.txt", "")
	channel, plain := bot.Forum(rig.User), bot.ReadFile(bot.ConfigFile)
	standIn(channel, "cwd: ~/work/old")
	bot.Start()
	channel.Say("cwd").Want(bot.Path("old"))

	bot.Stop()
	bot.WriteFile(bot.ConfigFile, plain)
	standIn(channel, "cwd: ~/work/new")
	bot.Start()
	channel.All().Want("binding in the configuration has changed")
	channel.Say("cwd").Want(bot.Path("new"))
}

package e2e

import (
	"strings"
	"testing"
	"time"

	"github.com/acpbot/acpbot/adapters/adaptertest"
	"github.com/acpbot/acpbot/adapters/telegram/telegramtest"
	"github.com/acpbot/acpbot/e2e/rig"
)

func TestCommandsThatInform(t *testing.T) {
	t.Parallel()
	bot := rig.Start(t)
	dm := bot.DM(rig.User).Spawn("--label web")
	dm.Say("/acp").Want("/acp spawn", "/acp whoami")
	dm.Say("/acp help spawn").Want("--cwd PATH")
	dm.Mention("acp whoami").Want(string(bot.ID(rig.User)), "a user")
	dm.Mention("/acp status").Want("idle", "persistent", bot.Workspace, "Bound: here", "Queue: 0", "approve-reads")
	dm.Say("/acp sessions").Want("web", "here")
	bot.DM(rig.SecondUser).Say("/acp sessions").Want("No sessions")
	bot.DM(rig.Admin).Say("/acp sessions").Want("web")
}

func TestCommandsFromTheClientsMenu(t *testing.T) {
	t.Parallel()
	bot := rig.Start(t)
	bot.DM(rig.User).Slash("/acp whoami").Want("a user")
	forum := bot.Forum(rig.User)
	forum.As(rig.Stranger).Slash("/acp spawn").WantSilence()
	thread := forum.Slash("/acp spawn scripted hello").Thread()
	thread.All().Want("echo: hello")
	thread.Mention("acp close").Want("is closed")
}

func TestOnlyAcpIsACommand(t *testing.T) {
	t.Parallel()
	group := rig.Start(t).Group(rig.User)
	group.Say("just chatting").WantSilence()
	group.Spawn()
	group.Post(adaptertest.Post{Text: "lunch?", Mention: rig.SecondUser})
	for _, text := range []string{"/compact", "/etc/hosts looks wrong", "it’s “fine” — really"} {
		group.Say(text).Want("echo: " + text)
	}
	group.All().WantNo("lunch?")
}

func TestTelegramCommandForAnotherBotIsIgnored(t *testing.T) {
	t.Parallel()
	group := rig.Start(t, rig.On(telegramtest.New(t))).Group(rig.User).Spawn()
	said := group.Say("/acp@otherbot close")
	group.Say("hello").Want("echo: hello")
	said.WantNo("close")
}

func TestCloseCommandWorksMidTurnAndLasts(t *testing.T) {
	t.Parallel()
	bot := rig.Start(t)
	forum := bot.Forum(rig.User)
	topic := forum.Topic().Spawn()
	card := topic.Say("edit a.txt; say late").Card()
	topic.Say("/acp close").Want("is closed")
	card.WantClosed()
	bot.Restart()
	wantUnbound(topic)
	forum.All().WantSilence()
	if strings.Contains(bot.ReadFile(bot.TraceFile), "/acp close") {
		t.Error("the harness was sent a command")
	}
}

func TestCancelCommand(t *testing.T) {
	t.Parallel()
	group := rig.Start(t).Group(rig.User).Spawn()
	group.Say("/acp cancel").Want("Nothing is running")
	group.Say("edit a.txt").Card()
	group.Say("kept")
	group.As(rig.SecondUser).Say("/acp cancel").Want("echo: kept")
	group.Say("edit a.txt").Card()
	group.Say("dropped")
	group.Say("/acp cancel --all").Want("discarded")
	group.Say("next").Want("echo: next")
	group.All().WantNo("echo: dropped")
}

func TestTargets(t *testing.T) {
	t.Parallel()
	bot := rig.Start(t)
	key := boundKey(bot.Group(rig.User).Spawn("--label web"))
	_, id, _ := strings.Cut(key, ":acp:")
	// A label must not capture the ID by which others stop and close a session.
	dm := bot.DM(rig.User).Spawn("--label", id)
	for _, target := range []string{"web", "--session web", key, id, strings.ToUpper(id[:8])} {
		dm.Say("/acp status " + target).Want(key)
	}
	for line, want := range map[string]string{
		"close wbe":                    "No open session",
		"close agent:other:acp:" + id:  "No open session",
		`close ""`:                     "missing",
		"close web --session other":    "Name the session once",
		"spawn --bind off --label web": "Another session has the label",
	} {
		dm.Say("/acp " + line).Want(want)
	}
	for _, command := range []string{"status", "cancel", "close"} {
		bot.DM(rig.SecondUser).Say("/acp " + command + " web").Want("owner or an admin")
	}
	bot.DM(rig.Admin).Say("/acp close web").Want("is closed")
	dm.Say("hello").Want("echo: hello")
}

func TestAmbiguousTargetIsRefused(t *testing.T) {
	t.Parallel()
	bot := rig.Start(t)
	// Of 17 IDs, two begin with the same digit.
	seen := map[string]bool{}
	for {
		_, id, _ := strings.Cut(boundKey(bot.Group(rig.User).Spawn()), ":acp:")
		if seen[id[:1]] {
			bot.DM(rig.User).Say("/acp close " + id[:1]).Want("matches several")
			return
		}
		seen[id[:1]] = true
	}
}

func TestStaleCommandsAndPromptsDoNotJustRun(t *testing.T) {
	t.Parallel()
	dm := rig.Start(t).DM(rig.User).Spawn()
	ago := func(age time.Duration, text string) rig.Said {
		return dm.Post(adaptertest.Post{Text: text, At: time.Now().Add(-age)})
	}
	ago(6*time.Minute, "/acp close").Want("was not run")
	ago(6*time.Minute, "/acp status").Want("Bound: here")
	ago(50*time.Minute, "recent").Want("echo: recent")
	unwanted := ago(2*time.Hour, "unwanted").WithButton("Discard")
	unwanted.Click("Discard")
	unwanted.WantClosed()
	ago(2*time.Hour, "wanted").WithButton("Run").Click("Run").Want("echo: wanted")
	dm.All().WantNo("echo: unwanted")
}

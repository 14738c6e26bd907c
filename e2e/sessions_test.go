package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/acpbot/acpbot/e2e/rig"
)

func TestAgentsAreListedAndPicked(t *testing.T) {
	t.Parallel()
	dm := rig.Start(t).DM(rig.User)
	dm.Say("/acp agents").Want(rig.Scripted, "Default", "Not installed", "claude").Click(rig.Scripted).Want("is ready")
	dm.Say("/acp status").Want("Bound: here")
}

func TestAgentPickedInAForumGetsAThread(t *testing.T) {
	t.Parallel()
	forum := rig.Start(t).Forum(rig.User)
	thread := forum.Say("/acp agents").WithButton(rig.Scripted).Click(rig.Scripted).Thread()
	thread.All().Want("is ready")
	thread.Say("hello").Want("echo: hello")
}

func TestInstallPrintsSteps(t *testing.T) {
	t.Parallel()
	dm := rig.Start(t).DM(rig.User)
	dm.Say("/acp install scripted").Want("is installed")
	dm.Say("/acp install Gemini").Want("To install gemini", "npm")
	picker := dm.Say("/acp install").WithButton("claude")
	picker.Click("claude")
	picker.Want("To install claude", "To sign in")
}

func TestBindAndUnbind(t *testing.T) {
	t.Parallel()
	bot := rig.Start(t)
	group := bot.Group(rig.User)
	group.Say("/acp bind").Want("No sessions")
	group.Say("/acp unbind").Want("No session is bound")
	dm := bot.DM(rig.User).Spawn("--label notes")
	dm.Say("remember this").Want("echo: remember")

	group.As(rig.SecondUser).Say("/acp bind notes").Want("owner")
	group.Say("/acp bind notes").Want("go to session", "notes")
	group.As(rig.SecondUser).Say("/acp unbind").Want("owner")
	dm.Say("/acp unbind").Want("no longer bound")
	bot.Restart()
	wantUnbound(dm)
	group.Say("history").Want("remember this")

	picker := dm.Say("/acp bind").WithButton("notes · scripted")
	picker.Click("notes · scripted")
	picker.Want("go to session")
	dm.Say("history").Want("remember this")
}

func TestBindLeavesAConfiguredBindingAlone(t *testing.T) {
	t.Parallel()
	bot := rig.New(t)
	channel := bot.Group(rig.Admin)
	standIn(channel, "label: bench")
	bot.Start()
	bot.DM(rig.User).Spawn("--label mine")
	channel.As(rig.User).Say("/acp bind mine").Want("The configuration binds")
	channel.Say("hello").Want("echo: hello")
	channel.Say("/acp bind mine").Want("The configuration binds")
	channel.Say("/acp unbind").Want("The configuration binds")
	channel.Say("/acp status").Want("bench")
}

func TestPickersTakeLongNames(t *testing.T) {
	t.Parallel()
	name := strings.Repeat("n", 120)
	bot := rig.Start(t, rig.Config(fmt.Sprintf("projects: {%s: ~/work}", name)))
	picker := bot.DM(rig.Admin).Spawn().Say("/acp cwd").Want("Choose from", name)
	picker.Click(picker.Buttons[0].Label)
	picker.Want("fresh context")
}

// withPastWork starts a bot whose admin has had a turn in the directory "site".
func withPastWork(t *testing.T) *rig.Bot {
	t.Helper()
	bot := rig.Start(t)
	bot.WriteFile("site/index.html", "")
	dm := bot.DM(rig.Admin).Spawn("--cwd", bot.Path("site"))
	dm.Say("paint the shed").Want("echo: paint")
	return bot
}

func TestResumeTakesOverAPastSession(t *testing.T) {
	t.Parallel()
	bot := withPastWork(t)
	dm := bot.DM(rig.Admin)
	// The ID is read only once the answer is whole.
	id := strings.Fields(dm.Say(`session; say " is mine"`).Want("is mine").Text)[0]
	bot.Group(rig.Admin).Say("/acp spawn --bind here --resume "+id).Want("open already", "/acp bind")
	dm.Say("/acp close").Want("losed")

	bot.DM(rig.User).Say("/acp resume").Want("Only an admin")
	bot.DM(rig.User).Say("/acp spawn --resume " + id).Want("Only an admin")
	dm.Say("/acp spawn --resume nothing").Want("has no session", "/acp resume")
	wantUnbound(dm)

	dm.Say("/acp resume").Want("paint the shed", id).Click("paint the shed").Want("is ready")
	dm.Say("history; cwd").Want("paint the shed", bot.Path("site"))
	dm.Say("/acp close").Want("losed")
	dm.Say("/acp spawn --resume " + id).Want("is ready")
	dm.Say("history; cwd").Want("paint the shed", bot.Path("site"))
}

func TestResumeWithNothingToResume(t *testing.T) {
	t.Parallel()
	rig.Start(t).DM(rig.Admin).Say("/acp resume").Want("has no sessions")
}

func TestCommandsUsageAndExport(t *testing.T) {
	t.Parallel()
	bot := rig.Start(t, rig.AgentFlags("-commands", "review"))
	group := bot.Group(rig.User).Spawn()
	group.Say("/review it").Want("echo: /review it")
	group.Say("/acp commands").Want("/compact", "/review")
	group.Say("/acp usage").Want("no use or cost")
	group.Say("update `" + `{"sessionUpdate":"usage_update","used":50,"size":200,"cost":{"amount":1.25,"currency":"USD"}}` + "`; say counted").Want("counted")
	bot.Restart()
	group.Say("/acp commands").Want("/review")
	group.Say("/acp usage").Want("50 of 200", "1.25", "USD")

	group.As(rig.SecondUser).Say("/acp export").Want("owner")
	transcript := string(group.Say("/acp export").File().File.Data)
	if !strings.Contains(transcript, "echo: /review it") || !strings.Contains(transcript, "counted") {
		t.Errorf("the transcript lacks a turn:\n%s", transcript)
	}
}

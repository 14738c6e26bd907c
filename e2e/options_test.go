package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/acpbot/acpbot/e2e/rig"
)

// wantOptions asks the harness itself for its mode, its model and "fast".
func wantOptions(c rig.Chat, mode, model string, fast bool) {
	c.Say(`say "has "; mode; say " "; option model; say " "; option fast`).Want(fmt.Sprintf("has %s %s %t", mode, model, fast))
}

func setEveryOption(c rig.Chat) {
	for _, command := range []string{"set-mode plan", "model large", "set fast true", "timeout 2h", "progress off"} {
		c.Say("/acp " + command).Want("is now")
	}
}

func TestOptionsReachTheHarnessUntilReset(t *testing.T) {
	t.Parallel()
	dm := rig.Start(t).DM(rig.Admin).Spawn()
	setEveryOption(dm)
	wantOptions(dm, "plan", "large", true)
	dm.Say("/acp reset-options").Want("back to their defaults")
	wantOptions(dm, "default", "small", false)
	dm.Say("/acp timeout").WithButton("✓ off")
	dm.Say("/acp progress").WithButton("✓ compact")
}

func TestOptionsSurviveSuspensionAndRestart(t *testing.T) {
	t.Parallel()
	bot := rig.Start(t, rig.Config("idle_timeout: 1s"))
	dm := bot.DM(rig.Admin).Spawn()
	setEveryOption(dm)
	wantOptions(dm, "plan", "large", true)
	rig.Eventually(t, "the suspension", func() bool { return len(bot.Descendants()) == 0 })
	wantOptions(dm, "plan", "large", true)
	bot.Restart()
	dm.Say("/acp set fast false").Want("is now")
	wantOptions(dm, "plan", "large", false)
	dm.Say("/acp timeout").WithButton("✓ 2h")
	dm.Say("/acp progress").WithButton("✓ off")
	bot.Restart()
	dm.Say("/acp reset-options").Want("back to their defaults")
	wantOptions(dm, "default", "small", false)
}

func TestRefusedModeIsReportedAndNoPromptRunsWithoutIt(t *testing.T) {
	t.Parallel()
	bot := rig.Start(t, rig.AgentFlags("-refuse-mode"))
	dm := bot.DM(rig.Admin).Spawn()
	dm.Say("/acp set-mode plan").Want("was not set", "plan")
	wantOptions(dm, "default", "small", false)
	bot.Restart()
	dm.Say("/acp set-mode plan").Want("plan")
	said := dm.Say("hello")
	said.Want("mode")
	said.WantNo("echo: hello")
}

func TestWrongValuesListWhatIsPossibleAndChangeNothing(t *testing.T) {
	t.Parallel()
	bot := rig.Start(t)
	dm := bot.DM(rig.Admin).Spawn()
	setEveryOption(dm)
	for command, want := range map[string][]string{
		"model huge":         {"huge", "small, large"},
		"set-mode wild":      {"wild", "default, plan, auto"},
		"set colour red":     {"colour", "model", "fast"},
		"set fast maybe":     {"maybe", "true", "false"},
		"progress loud":      {"loud", "off", "compact", "full"},
		"timeout soon":       {"soon", "90s", "off"},
		"timeout 5ms":        {"5ms", "90s", "off"},
		"cwd /":              {bot.Workspace},
		"model small nobody": {"nobody"},
		"install nothing":    {"nothing", rig.Scripted},
	} {
		dm.Say("/acp " + command).Want(want...)
	}
	dm.Say("/acp model "+strings.Repeat("x", 1500)).Want("xx…", "small, large")
	wantOptions(dm, "plan", "large", true)
	dm.Say("/acp timeout").WithButton("✓ 2h")
	dm.Say("/acp progress").WithButton("✓ off")
	dm.Say("cwd").Want(bot.Workspace)
}

func TestOptionsAsAPhoneTypesThem(t *testing.T) {
	t.Parallel()
	dm := rig.Start(t).DM(rig.Admin).Spawn()
	dm.Say("/acp Set–mode Plan").Want("is now")
	dm.Say("/acp set Ｍｏｄｅｌ ｌａｒｇｅ").Want("is now")
	wantOptions(dm, "plan", "large", false)
	dm.Say("/acp timeout 90").Want("is now", "30s")
}

func TestOptionPickers(t *testing.T) {
	t.Parallel()
	dm := rig.Start(t).DM(rig.Admin).Spawn()
	models := dm.Say("/acp model").WithButton("large")
	models.Click("large").Want("is now", "large")
	models.Want("chose").WantClosed().Click("large").WantToast("no longer open")
	dm.Say("/acp set-mode").WithButton("plan").Click("plan").Want("is now", "plan")
	options := dm.Say("/acp set").WithButton("fast")
	options.Click("fast")
	options.Want("Choose from").Click("true").Want("is now", "true")
	wantOptions(dm, "plan", "large", true)
	for command, value := range map[string]string{"timeout": "30m", "progress": "full"} {
		picker := dm.Say("/acp " + command).WithButton(value)
		picker.Click(value)
		picker.Want("is now", value)
		dm.Say("/acp " + command).WithButton("✓ " + value)
	}
}

func TestRefusedClickLeavesAPickerOpen(t *testing.T) {
	t.Parallel()
	group := rig.Start(t).Group(rig.User).Spawn()
	picker := group.Say("/acp model").WithButton("large")
	picker.As(rig.SecondUser).Click("large").WantToast("owner")
	wantOptions(group, "default", "small", false)
	picker.WantOpen().Click("large").Want("is now")
}

func TestTimeoutDoesNotCountWaitingForApproval(t *testing.T) {
	t.Parallel()
	bot := rig.Start(t)
	asking, late := bot.DM(rig.Admin).Spawn(), bot.DM(rig.User).Spawn()
	asking.Say("/acp timeout 2s").Want("is now")
	late.Say("/acp timeout 3s").Want("is now")
	asked := asking.Say("edit a.txt")
	card := asked.Card()

	// The other session's longer limit is the clock.
	late.Say("wait").Want("time limit of 3s")
	card.WantOpen().Click("Allow").Want("allowed yes")
	asked.WantNo("time limit")
}

func TestReplyAfterATimeoutDoesNotEndTheNextTurn(t *testing.T) {
	t.Parallel()
	dm := rig.Start(t).DM(rig.Admin).Spawn()
	dm.Say("/acp timeout 2s").Want("is now")
	late := dm.Say("deaf; sleep 3s")
	dm.Say("sleep 1500ms; say fresh")
	late.Want("time limit of 2s").After().Want("fresh")
	late.WantOnce("time limit")
}

func TestProgressOffHidesTools(t *testing.T) {
	t.Parallel()
	bot := rig.Start(t)
	dm := bot.DM(rig.Admin).Spawn()
	dm.Say("/acp progress full").Want("is now")
	shown := dm.Say("tool grinding; wait go; say ground")
	shown.WantShown("grinding")
	bot.WriteFile("go", "")
	shown.Want("ground")
	dm.Say("/acp progress off").Want("is now")
	hidden := dm.Say("tool brewing; sleep 2s; say brewed")
	hidden.Want("brewed")
	hidden.WantNo("brewing")
}

func TestCwdAndNewStartAfreshAndKeepOptions(t *testing.T) {
	t.Parallel()
	bot := rig.New(t, rig.Config("projects: {site: ~/work/site}"))
	bot.WriteFile("site/index.html", "")
	bot.Start()
	dm := bot.DM(rig.Admin).Spawn()
	dm.Say("/acp model large").Want("is now")
	wantAfresh := func(dir string, act func()) {
		dm.Say("remember this").Want("echo: remember")
		act()
		said := dm.Say("history; cwd; say !")
		said.Want("history:", dir+"!")
		said.WantNo("remember")
		wantOptions(dm, "default", "large", false)
	}
	wantAfresh(bot.Path("site"), func() {
		picker := dm.Say("/acp cwd").WithButton("site")
		picker.Click("site")
		picker.Want("fresh context")
	})
	wantAfresh(bot.Path("site"), func() { dm.Say("/acp new").Want("fresh context") })
	wantAfresh(bot.Workspace, func() { dm.Say("/acp cwd ~/work").Want("fresh context") })
}

func TestSpawnWithAModel(t *testing.T) {
	t.Parallel()
	bot := rig.Start(t)
	dm := bot.DM(rig.Admin)
	dm.Say("/acp spawn --model huge").Want("huge", "small, large")
	wantUnbound(dm)
	dm.Say("/acp spawn --model large -- option model; say !").Want("large!")
	bot.Restart()
	wantOptions(dm, "default", "large", false)
}

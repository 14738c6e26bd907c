package e2e

import (
	"fmt"
	"testing"

	"github.com/acpbot/acpbot/e2e/rig"
)

const (
	needsAdmin      = "Only an admin"
	looseningUndone = "went into a mode that asks less"
)

func TestOnlyAnAdminLoosensByCommand(t *testing.T) {
	t.Parallel()
	for command, answer := range map[string]string{
		"permissions approve-all": "allowed yes",
		"set-mode auto":           "unasked",
		"set mode auto":           "unasked",
		"set MODE Auto":           "unasked",
	} {
		t.Run(command, func(t *testing.T) {
			t.Parallel()
			group := rig.Start(t).Group(rig.User).Spawn()
			group.Say("/acp " + command).Want(needsAdmin)
			wantAsked(group, "edit a.txt")
			group.As(rig.Admin).Say("/acp " + command).Want()
			wantSettled(group, answer, "edit a.txt")
		})
	}
}

func TestOnlyAnAdminLoosensByPicker(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ command, label, answer string }{
		{"permissions", "approve-all", "allowed yes"},
		{"set-mode", "auto", "unasked"},
	} {
		t.Run(c.command, func(t *testing.T) {
			t.Parallel()
			group := rig.Start(t).Group(rig.User).Spawn()
			picker := group.As(rig.Admin).Say("/acp " + c.command).WithButton(c.label)
			picker.As(rig.User).Click(c.label).WantToast(needsAdmin)
			wantAsked(group, "edit a.txt")
			picker.Click(c.label).Toast()
			group.Sync()
			wantSettled(group, c.answer, "edit a.txt")
		})
	}
}

func TestOnlyAnAdminResetsStricterPermissions(t *testing.T) {
	t.Parallel()
	group := rig.Start(t).Group(rig.User).Spawn()
	group.Say("/acp permissions deny-all").Want("deny-all")
	group.Say("/acp permissions ask").Want(needsAdmin)
	group.Say("/acp reset-options").Want("only an admin may drop")
	wantSettled(group, "denied no", "edit a.txt")
	group.As(rig.Admin).Say("/acp reset-options").Want()
	wantAsked(group, "edit a.txt")
}

func TestOnlyAnAdminPicksALastingOption(t *testing.T) {
	t.Parallel()
	group := rig.Start(t).Group(rig.User).Spawn()
	card := group.Say("run ls; switch auto; say done").Card()
	always := card.Buttons[len(card.Buttons)-1].Label
	card.Click(always).WantToast(needsAdmin)
	card.WantOpen().As(rig.Admin).Click(always).Want("done")
	wantSettled(group, "unasked", "edit a.txt")
	group.Bot.Restart()
	wantSettled(group, "unasked", "edit a.txt")
}

func TestOnlyAnAdminSendsALooseningSlashCommand(t *testing.T) {
	t.Parallel()
	const command = "/permissions allow"
	group := rig.Start(t, rig.AgentFlags("-steering", "-commands", "permissions")).Group(rig.User)
	group.Say("/acp spawn " + rig.Scripted + " -- " + command).Want(needsAdmin)
	group.Spawn()
	group.Say(command).Want(needsAdmin)

	card := group.Say("edit a.txt").Card()
	group.Say("/acp steer " + command).Want(needsAdmin)
	group.Say("/acp deny " + requestOn(card) + " " + command).Want(needsAdmin)
	card.Click(denyWithNote).Submit(command)
	card.WantOpen().Click("Deny").Want("denied no")
	group.Say("/compact").Want("echo: /compact")
	group.All().WantNo("echo: " + command)
	group.As(rig.Admin).Say(command).Want("echo: " + command)
}

func TestHarnessCannotLoosenItself(t *testing.T) {
	t.Parallel()
	const script = "switch auto; wait"
	for name, start := range map[string]func(rig.Chat){
		"for a user":   func(c rig.Chat) { c.Say(script) },
		"for an admin": func(c rig.Chat) { c.As(rig.Admin).Say(script) },
		"after a user's other option": func(c rig.Chat) {
			card := c.Say("options a:allow_once b:allow_once no:reject_once; run ls; " + script).Card()
			card.Click(card.Buttons[len(card.Buttons)-1].Label)
		},
		"after an admin's refusal": func(c rig.Chat) {
			card := c.Say("options yes:allow_once no:reject_once never:reject_always; run ls; " + script).Card()
			card.As(rig.Admin).Click(card.Buttons[len(card.Buttons)-1].Label)
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			group := rig.Start(t).Group(rig.User).Spawn()
			start(group)
			group.All().Want(looseningUndone)
			wantAsked(group, "edit a.txt")
		})
	}
}

func TestAnAdminsQuickModeChangesLeaveTheTurnRunning(t *testing.T) {
	t.Parallel()
	bot := rig.Start(t, rig.AgentFlags("-delay", "session/set_mode=500ms", "-delay", "session/set_config_option=500ms"))
	dm := bot.DM(rig.Admin).Spawn()
	said := dm.Say("say begun; wait go; mode")
	said.WantShown("begun")
	dm.Say("/acp set-mode auto")
	dm.Say("/acp set-mode plan").Want("plan")
	bot.WriteFile("go", "")
	said.Want("begunplan")
	said.WantNo(looseningUndone)
}

func TestRetryHasNoMoreRightsThanItsPersonHasNow(t *testing.T) {
	t.Parallel()
	bot := rig.Start(t, rig.Agent("missing", "command: [/no/such/program]"))
	admin, demoted := bot.DM(rig.Admin), bot.DM(rig.Stranger)
	id := string(bot.ID(rig.Stranger))
	admin.Say("/acp users add --admin " + id).Want()
	failed := demoted.Say("/acp spawn missing /permissions").WithButton("Retry")
	admin.Say("/acp users remove " + id).Want()
	admin.Say("/acp users add " + id).Want()
	failed.Click("Retry").WantToast(needsAdmin)
}

func TestOnlyAnAdminLeavesASafeModeForTheLooserOneOfTheStart(t *testing.T) {
	t.Parallel()
	group := rig.Start(t, rig.Agent(rig.Scripted, "{harness: claude, mode: auto}")).Group(rig.User).Spawn()
	tightened := group.Say("/acp set-mode plan")
	tightened.Want("is now")
	tightened.WantNo("may act")
	group.Say("/acp set-mode auto").Want(needsAdmin)
	group.Say("/acp reset-options").Want("only an admin may drop")
	group.Say("switch auto; say switched").Want(looseningUndone)
	group.Say("mode; say !").Want("plan!")
	group.As(rig.Admin).Say("/acp reset-options").Want("back to their defaults")
	wantSettled(group, "unasked", "edit a.txt")
}

func TestHarnessCannotTurnOnAnOptionThatAllowsAll(t *testing.T) {
	t.Parallel()
	report := func(id string, on bool) string {
		const update = `{"sessionUpdate":"config_option_update","configOptions":[{"id":%q,"name":"n","type":"boolean","currentValue":%t}]}`
		return fmt.Sprintf("update %q; ", fmt.Sprintf(update, id, on))
	}
	dm := rig.Start(t).DM(rig.User).Spawn()
	dm.Say(report("fast", true) + "say faster").Want("faster")
	dm.Say(report("allow_all", false) + report("allow_all", true) + "say loose").Want(looseningUndone)
	dm.Say("hello").Want("did not take allow_all = false") // it was asked to, but has no such option
}

func TestWaitingPromptHasNoMoreRightsThanItsPersonHasAtItsTurn(t *testing.T) {
	t.Parallel()
	bot := rig.Start(t, rig.AgentFlags("-commands", "permissions"))
	admin, demoted, id := bot.DM(rig.Admin), bot.DM(rig.User), string(bot.ID(rig.User))
	admin.Say("/acp users add --admin " + id).Want("is now an admin")
	demoted.Spawn().Say("say Waiting; wait go").WantShown("Waiting")
	waiting := demoted.Say("/permissions allow")
	demoted.Say("harmless")
	demoted.Say("/acp queue").Want("/permissions allow", "harmless")
	admin.Say("/acp users remove " + id).Want("stays a user")
	bot.WriteFile("go", "")
	waiting.Want("echo: harmless")
	waiting.WantNo("echo: /permissions")
	waiting.Want("discarded")
}

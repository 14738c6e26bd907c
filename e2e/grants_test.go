package e2e

import (
	"testing"

	"github.com/acpbot/acpbot/e2e/rig"
)

const allowForSession = "Allow for this session"

func TestGrantCoversEditsInsideTheDirectory(t *testing.T) {
	t.Parallel()
	bot := rig.Start(t)
	bot.WriteFile(".git/config", "kept\n")
	dm := bot.DM(rig.User)
	card := dm.Say("edit a.txt").Card().Want("edits inside the session's directory")
	card.Click(allowForSession).Want("allowed yes")
	card.Want("Allowed by", "for this session").WantClosed()
	wantSettled(dm, "allowed yes", "edit b.txt")
	bot.WantFile("b.txt", "edited\n")

	wantAsked(dm, "run make")
	for _, script := range []string{"edit .git/config", "edit ../outside.txt"} {
		card := dm.Say(script).Card()
		for _, button := range card.Buttons {
			if button.Label == allowForSession {
				t.Errorf("%q offers a grant", script)
			}
		}
		card.Click("Deny").Want("denied no")
	}
	bot.WantFile(".git/config", "kept\n")
	wantAsked(bot.Group(rig.User).Spawn(), "edit c.txt")
}

func TestGrantCoversOneExactCommand(t *testing.T) {
	t.Parallel()
	dm := rig.Start(t).DM(rig.User)
	dm.Say("run make all").Card().Want("this exact command").Click(allowForSession).Want("allowed yes")
	wantSettled(dm, "allowed yes", "run make all")
	wantAsked(dm, "run make", "run make all install", runStep("make all && ls"), "edit a.txt")
}

func TestGrantsLastUntilRevoked(t *testing.T) {
	t.Parallel()
	bot := rig.Start(t)
	dm := bot.DM(rig.User).Spawn()
	dm.Say("/acp rules").Want("Nothing is allowed")
	for _, script := range []string{"edit a.txt", "run make all"} {
		dm.Say(script).Card().Click(allowForSession).Want("allowed yes")
	}
	bot.Restart()
	wantSettled(dm, "allowed yes", "edit b.txt", "run make all")

	list := dm.Say("/acp rules").Want("edits inside", "make all")
	list.Click("Revoke 1")
	list.Want("1 · allowed for this session: the command")
	wantAsked(dm, "edit b.txt")
	wantSettled(dm, "allowed yes", "run make all")
	list.Now().Click("Revoke 1")
	list.Want("Nothing is allowed")
	bot.Restart()
	wantAsked(dm, "run make all", "edit b.txt")
}

func TestOnlyAnApproverGrants(t *testing.T) {
	t.Parallel()
	group := rig.Start(t).Group(rig.User).Spawn()
	card := group.Say("edit a.txt").Card()
	card.As(rig.SecondUser).Click(allowForSession).WantToast("may not decide")
	card.WantOpen().Click("Deny").Want("denied no")
	card.Click(allowForSession).WantToast("no longer open")
	wantAsked(group, "edit a.txt")
}

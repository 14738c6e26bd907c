package e2e

import (
	"strings"
	"testing"

	"github.com/acpbot/acpbot/e2e/rig"
)

const denyWithNote = "Deny with a note"

// requestOn returns the ID with which an open card ends.
func requestOn(card rig.Message) string {
	words := strings.Fields(card.Text)
	return words[len(words)-1]
}

func TestNoteGoesAheadOfTheQueue(t *testing.T) {
	t.Parallel()
	const note = "use b.txt instead"
	for name, deny := range map[string]func(rig.Message){
		"form": func(card rig.Message) { card.Click(denyWithNote).Submit(note) },
		"text": func(card rig.Message) { card.Chat.Say("/acp deny " + requestOn(card) + " " + note) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dm := rig.Start(t).DM(rig.User)
			card := dm.Say("edit a.txt").Card()
			queued := dm.Say("history")
			dm.Sync()
			deny(card)
			card.Want("Denied by", "Note: "+note).WantClosed()
			queued.Want("denied no")
			queued.WantOnce("echo: " + note)
			queued.Want("history:", note)
			dm.Bot.WantNoFile("a.txt")
		})
	}
}

func TestNoteNeedsAnApproverAndAnOpenRequest(t *testing.T) {
	t.Parallel()
	group := rig.Start(t).Group(rig.User).Spawn()
	card := group.Say("edit a.txt").Card()
	card.As(rig.SecondUser).Click(denyWithNote).WantToast("may not decide")
	group.As(rig.SecondUser).Say("/acp deny " + requestOn(card) + " not mine").Want("may not decide")

	form := card.WantOpen().Click(denyWithNote)
	form.Form()
	card.As(rig.Admin).Click("Allow").Want("allowed yes")
	form.Submit("too late")
	card.Click(denyWithNote).WantToast("no longer open")
	group.Say("hello").Want("echo: hello")
	group.All().WantNo("echo: not mine")
	group.All().WantNo("echo: too late")
}

package e2e

import (
	"testing"

	"github.com/acpbot/acpbot/e2e/rig"
)

func TestGitOverlapIsRememberedAcrossAKill(t *testing.T) {
	t.Parallel()
	bot := startInRepository(t)
	first, second := bot.DM(rig.User), bot.DM(rig.SecondUser)
	earlier := first.Say("edit a.txt; say Waiting; wait")
	earlier.WantShown("Waiting")
	later := second.Say("edit b.txt; say Waiting; wait")
	later.WantShown("Waiting")
	bot.Kill()
	bot.Start()
	for _, turn := range []rig.Said{earlier, later} {
		wantButtons(t, turn.Want("changed", "Another session"), "Diff")
	}

	// The other turn is over before the kill, and leaves nothing to recover.
	earlier = first.Say("edit c.txt; say Waiting; wait")
	earlier.WantShown("Waiting")
	changeFile(second, "d.txt", "theirs\n")
	bot.Kill()
	bot.Start()
	wantButtons(t, earlier.Want("2 files changed", "Another session"), "Diff")
	first.Say("/acp undo").Want("Another session")
	wantButtons(t, changeFile(first, "e.txt", "alone\n"), "Diff", "Undo")
}

func TestGitTurnThatACloseCutsOffCanBeUndone(t *testing.T) {
	t.Parallel()
	git, faulty := rig.NewFaultyGit(t)
	bot := startInRepository(t, faulty)
	dm := bot.DM(rig.User)
	for _, killed := range []bool{false, true} {
		turn := dm.Spawn().Say("edit a.txt; choose Which? tea coffee")
		turn.WithButton("tea")
		if killed {
			git.HangAfter(1)
		}
		dm.Say("/acp close").Want("is closed")
		if killed {
			rig.Eventually(t, "the snapshot to hang", git.Hung)
			bot.Kill()
			git.HangAfter(0)
			bot.Start()
		}
		confirmUndo(turn.Want("1 file changed").Click("Undo").Span)
		bot.WantFile("a.txt", "old\n")
	}

	// A worktree with nothing in it goes only after the snapshot.
	turn := dm.Spawn("--worktree").Say("say Waiting; wait")
	turn.WantShown("Waiting")
	dm.Say("/acp close").Want("are removed")
	turn.WantNo("no snapshot")
}

// An answer shows before its turn ends, and so before its changes are recorded.
func TestGitCommandsSayThatTheTurnIsNotOver(t *testing.T) {
	t.Parallel()
	dm := startInRepository(t).DM(rig.User)
	changeWhile(dm, "edit a.txt", func() {
		for _, command := range []string{"/acp diff", "/acp undo"} {
			dm.Say(command).Want("No turn", "still running")
		}
	})
	var undo rig.Said
	changeWhile(dm, "edit b.txt", func() {
		dm.Say("/acp diff").Want("a.txt", "not in this diff")
		undo = dm.Say("/acp undo")
		undo.Want("A turn is running")
	})
	undo.Want("changed") // the summary; changeWhile may have taken the diff for it
	said := dm.Say("/acp diff")
	said.Want("b.txt")
	said.WantNo("not in this diff")
}

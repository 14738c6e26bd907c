package e2e

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/acpbot/acpbot/e2e/rig"
)

func startShared(t *testing.T) *rig.Bot {
	return rig.Start(t, rig.Agent(rig.Scripted, "share: true"))
}

// wantHarnesses counts from outside, since isolated processes may each see the same PID.
func wantHarnesses(t *testing.T, bot *rig.Bot, want int) []rig.Process {
	t.Helper()
	agent := rig.ScriptedAgent(t)
	found := slices.DeleteFunc(bot.Descendants(), func(p rig.Process) bool { return len(p.Args) == 0 || p.Args[0] != agent })
	if len(found) != want {
		t.Fatalf("want %d harness processes, got %v", want, found)
	}
	return found
}

func waitTouched(t *testing.T, bot *rig.Bot, name string) {
	t.Helper()
	rig.Eventually(t, "the file "+name, func() bool {
		_, err := os.Stat(bot.Path(name))
		return err == nil
	})
}

func TestFailedSessionLosesNoNeighboursMessage(t *testing.T) {
	t.Parallel()
	for name, fault := range map[string]struct {
		script, notice string
		hangs          bool
	}{
		"crash": {`exit 3 "out of memory"`, "exited", false},
		"hang":  {"deaf; touch hung; wait", "another of its sessions hung", true},
		"stall": {"deaf; stall; touch hung; wait", "another of its sessions hung", true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			bot := startShared(t)
			session := func() rig.Chat { return bot.Group(rig.Admin).Spawn() }
			culprit, busy, asking, idle := session(), session(), session(), session()
			idle.Say("remember this").Want("echo: remember this")
			running := busy.Say("say partial; touch running; wait go; say finished")
			waitTouched(t, bot, "running")
			queued := busy.Say("queued")
			queued.WantReaction()
			asked := asking.Say("edit a.txt")
			card := asked.Card()
			shared := wantHarnesses(t, bot, 1)

			culprit.Say(fault.script)
			if fault.hangs {
				waitTouched(t, bot, "hung")
				culprit.Say("/acp cancel").Want("did not stop when asked")
			}
			bot.WantGone(shared)

			running.Want("partial")
			notice := running.WithButton("Retry").Want(fault.notice)
			queued.WantOnce("echo: queued")
			bot.WriteFile("go", "")
			notice.Click("Retry").Want("finished")

			card.WantClosed().Click("Allow").WantToast("no longer open")
			bot.WantNoFile("a.txt")
			asked.WithButton("Retry").Want(fault.notice).Click("Retry").Card().Click("Allow").Want("allowed yes")

			idle.Say("history").Want("history:", "remember this")
			idle.All().WantNo(fault.notice)
			culprit.Say("again").Want("echo: again")
		})
	}
}

func TestMessageToAProcessThatStoppedReadingIsNotLost(t *testing.T) {
	t.Parallel()
	bot := startShared(t)
	culprit, neighbour := bot.Group(rig.Admin).Spawn(), bot.Group(rig.Admin).Spawn()
	culprit.Say("deaf; stall; touch hung; wait")
	waitTouched(t, bot, "hung")
	cancel := culprit.Say("/acp cancel")
	cancel.Want("Stopping")
	said := neighbour.Say("hello")
	cancel.Want("did not stop when asked")
	// On a slow machine the message comes after the restart, and simply runs.
	if answer := said.Want(); len(answer.Buttons) > 0 {
		answer.Want("another of its sessions hung").Click("Retry")
	}
	said.WantOnce("echo: hello")
}

func TestNeighboursSeeOnlyTheirOwnOutput(t *testing.T) {
	t.Parallel()
	bot := startShared(t)
	word := func(i int) string { return fmt.Sprintf("from%d.", i) }
	var turns []rig.Said
	for i := range 4 {
		script := fmt.Sprintf("touch ready%[1]d; wait go; think %[2]s; tool %[2]s; chunks 100 %[2]s 1ms; run %[2]s", i, word(i))
		turns = append(turns, bot.Group(rig.Admin).Spawn().Say(script))
		waitTouched(t, bot, fmt.Sprint("ready", i))
	}
	wantHarnesses(t, bot, 1)
	bot.WriteFile("go", "")
	for i, said := range turns {
		said.Want(strings.Repeat(word(i), 100))
		said.Card().Want(word(i)).Click("Deny").Want("denied no")
	}
	for i, said := range turns {
		said.WantNo(word((i + 1) % 4))
		said.WantNo(word((i + 2) % 4))
		said.WantNo(word((i + 3) % 4))
	}
}

func TestGrantReachesNoNeighbour(t *testing.T) {
	t.Parallel()
	bot := startShared(t)
	granting, neighbour := bot.Group(rig.User).Spawn(), bot.Group(rig.User).Spawn()
	wantHarnesses(t, bot, 1)
	for _, script := range []string{"edit a.txt", "run make all"} {
		open := neighbour.Say(script).Card()
		granting.Say(script).Card().Click(allowForSession).Want("allowed yes")
		wantSettled(granting, "allowed yes", script)
		open.WantOpen().Click("Deny").Want("denied no")
		wantAsked(neighbour, script)
	}
}

func TestOwnersNeverShareAProcess(t *testing.T) {
	t.Parallel()
	bot := startShared(t)
	var chats []rig.Chat
	for i, owner := range []rig.Person{rig.Admin, rig.User, rig.SecondUser} {
		chats = append(chats, bot.DM(owner).Spawn(), bot.Group(owner).Spawn())
		wantHarnesses(t, bot, i+1)
	}

	// A session resumes in its owner's process, whoever wakes it.
	bot.Restart()
	chats[0].Say("hello").Want("echo: hello")
	chats[3].As(rig.Admin).Say("hello").Want("echo: hello")
	wantHarnesses(t, bot, 2)

	running := chats[3].Say("touch running; wait go; say finished")
	waitTouched(t, bot, "running")
	chats[0].Say("exit").Want("exited")
	bot.WriteFile("go", "")
	running.Want("finished")
	running.WantNo("exited")
}

package e2e

import (
	"fmt"
	"testing"

	"github.com/acpbot/acpbot/e2e/rig"
)

func TestWaitingMessagesAreAcknowledgedAndRunInOrder(t *testing.T) {
	t.Parallel()
	bot := rig.Start(t)
	dm := bot.DM(rig.Admin).Spawn()
	dm.Say("wait go; say first")
	dm.Say("second").WantReaction()
	last := dm.Say("third")
	last.WantReaction()
	bot.WriteFile("go", "")
	last.Want("first").After().Want("echo: second").After().Want("echo: third")
}

func TestCancelKeepsTheQueueUnlessToldOtherwise(t *testing.T) {
	t.Parallel()
	dm := rig.Start(t).DM(rig.Admin).Spawn()
	dm.Say("wait")
	dm.Say("kept")
	dm.Say("/acp cancel").Want("echo: kept")
	dm.Say("wait")
	dm.Say("dropped")
	said := dm.Say("/acp cancel --all")
	said.Want("discarded", "1")
	dm.Say("after").Want("echo: after")
	said.WantNo("echo: dropped")
}

func TestFullQueueRefusesAndSaysSo(t *testing.T) {
	t.Parallel()
	dm := rig.Start(t).DM(rig.Admin).Spawn()
	dm.Say("wait")
	for i := range 100 {
		dm.Say(fmt.Sprint("message ", i))
	}
	extra := dm.Say("one too many")
	extra.Want("will not run", "100").WantReplyTo(extra)
	extra.WantOnce("will not run")
}

func TestBusyOrStartingSessionHoldsNothingUp(t *testing.T) {
	t.Parallel()
	bot := rig.Start(t, rig.Agent("stuck", fmt.Sprintf("command: [%q, -hang, initialize]", rig.ScriptedAgent(t))))
	starting, busy := bot.DM(rig.Admin), bot.DM(rig.User)
	starting.Say("/acp spawn stuck")
	busy.Say("tool a; wait").Progress()
	bot.DM(rig.SecondUser).Say("hello").Want("echo: hello")
	starting.Say("/acp status").Want("starting")
	busy.Say("/acp status").Want("running")
	starting.Say("/acp cancel").Want("Cancelled before")
	busy.Say("/acp cancel").Want("Cancelled by")
}

func TestIdleSessionsGiveWayAndBusyOnesAreWaitedFor(t *testing.T) {
	t.Parallel()
	for _, limit := range []string{"max_sessions", "max_processes"} {
		t.Run(limit, func(t *testing.T) {
			t.Parallel()
			bot := rig.Start(t, rig.Config(limit+": 1"))
			first, second := bot.DM(rig.Admin), bot.DM(rig.User)
			first.Say("tool remembered; wait go").Progress()
			waiting := second.Say("hello")
			waiting.Want("is waiting")
			bot.WriteFile("go", "")
			waiting.Want("echo: hello")
			first.Say("/acp status").Want("suspended")
			first.Say("history").Want("history:", "remembered")
		})
	}
}

//go:build e2e && linux

package e2e

import (
	"slices"
	"testing"

	"github.com/acpbot/acpbot/adapters/adaptertest"
	"github.com/acpbot/acpbot/e2e/modeltest"
	"github.com/acpbot/acpbot/e2e/rig"
)

func TestRealHarnessWorksOnEachPlatform(t *testing.T) {
	rig.EachPlatform(t, func(t *testing.T, sim adaptertest.Simulator) {
		// The harnesses take turns, since none can tell the platforms apart.
		recipe := recipes[slices.Index(rig.Platforms(), string(sim.Platform()))%len(recipes)]
		dm := setUpReal(t, recipe, rig.On(sim))
		bot, spawn := dm.Bot, "/acp spawn "+recipe.Harness
		bot.Start()

		forum := bot.Forum(rig.Admin)
		for flags, c := range map[string]rig.Chat{"": dm.Chat, "--bind here": forum, "--thread here": bot.Forum(rig.Admin).Topic()} {
			c.Say(spawn+" "+flags).Want("is ready", "Messages here go")
			dm.in(c).wantAnswer()
			c.Say("/acp close").Want("is closed")
		}
		unbound := dm.Say(spawn + " --thread off --label aside " + dm.model.On("Work alone.", modeltest.Say("Done alone.")))
		unbound.Want("not bound")
		unbound.Want("Done alone.")
		wantUnbound(dm.Chat)
		dm.Say("/acp close aside").Want("is closed")

		s := dm.in(forum.Say(spawn + " --thread auto").Thread())
		s.All().Want("is ready")
		wantUnbound(forum)

		turn := s.ask("Tell a long story.", modeltest.Stream("And then. "))
		turn.WantShown("And then.")
		s.Say("/acp cancel")
		turn.Want("Cancelled")

		turn, card := s.askForCoffee("Serve coffee.")
		card.Click("Allow")
		card.Want("Allowed by").WantClosed()
		turn.Want("That is all.")
		bot.WantFile("menu.txt", coffeeMenu)

		s.wantRecallAfterRestart()
		processes := bot.Descendants()
		s.Say("/acp close").Want("is closed")
		bot.WantGone(processes)
		wantUnbound(s.Chat)
	})
}

func TestRealCodexIsADiscordWorkbench(t *testing.T) {
	s := setUpReal(t, modeltest.Codex, rig.On(rig.Simulate(t, "discord")))
	s = s.in(s.Bot.Forum(rig.User))
	standIn(s.Chat, "agent: codex, cwd: ~/work, label: codex-main")
	s.Bot.Start()
	s.wantRecallAfterRestart()
	s.Say("/acp status").Want("codex-main", "Bound: here")
	if threads := s.Seen().Threads; len(threads) > 0 {
		t.Errorf("threads were made: %v", threads)
	}
}

// wantRecallAfterRestart checks that the model still sees what a person said earlier.
func (s realSession) wantRecallAfterRestart() {
	s.ask("My cat is called Mochi.", modeltest.Say("A fine name.")).WantOnce("A fine name.")
	s.wantAnswer()
	s.Bot.Restart()
	const prompt = "What is her name?"
	s.ask(prompt, modeltest.Say("I remember.")).WantOnce("I remember.")
	if seen := s.model.Last(prompt); !seen.Has(modeltest.User, "Mochi") {
		s.t.Errorf("the model lost the earlier turns, and saw %.200q", seen.Messages)
	}
}

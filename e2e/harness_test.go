//go:build e2e && linux

package e2e

import (
	"slices"
	"testing"

	"github.com/acpbot/acpbot/e2e/modeltest"
	"github.com/acpbot/acpbot/e2e/rig"
)

const (
	teaMenu    = "bread\ntea\n"
	coffeeMenu = "bread\ncoffee\n"
)

// askForCoffee has the harness change the menu, and checks that the edit waits behind a card with its diff.
func (s realSession) askForCoffee(prompt string) (rig.Said, rig.Message) {
	s.Bot.WriteFile("menu.txt", teaMenu)
	turn := s.ask(prompt, modeltest.Edit{Path: s.Bot.Path("menu.txt"), Old: "tea", New: "coffee"}, modeltest.Say("That is all."))
	card := turn.Card().Want("menu.txt", "\n-tea\n", "\n+coffee").WantOpen()
	s.Bot.WantFile("menu.txt", teaMenu)
	return turn, card
}

// wantAnswer checks that the session takes a prompt. All earlier turns have then ended.
func (s realSession) wantAnswer() {
	s.ask("Are you there?", modeltest.Say("I am here.")).WantOnce("I am here.")
}

func TestRealHarnessEditsOnlyWhenAllowed(t *testing.T) {
	eachHarness(t, func(t *testing.T, recipe modeltest.Recipe) {
		s := spawnReal(t, recipe)

		_, card := s.askForCoffee("Serve coffee.")
		card.Click("Deny")
		card.Want("Denied by").WantClosed()
		s.wantAnswer()
		s.Bot.WantFile("menu.txt", teaMenu)

		turn, card := s.askForCoffee("Try once more.")
		card.Click("Allow")
		card.Want("Allowed by").WantClosed()
		turn.Want("That is all.")
		s.Bot.WantFile("menu.txt", coffeeMenu)

		// Allow was for once, so the next change asks too.
		turn = s.ask("Add prices.", modeltest.Write{Path: s.Bot.Path("prices.txt"), Content: "two\nthree\n"}, modeltest.Say("Priced."))
		card = turn.Card().Want("prices.txt", "\n+two\n+three")
		s.Bot.WantNoFile("prices.txt")
		card.Click("Allow")
		turn.Want("Priced.")
		s.Bot.WantFile("prices.txt", "two\nthree\n")
	})
}

func TestRealHarnessCancels(t *testing.T) {
	eachHarness(t, func(t *testing.T, recipe modeltest.Recipe) {
		s := spawnReal(t, recipe)
		harness := s.Bot.Descendants()[0]

		turn := s.ask("Tell a long story.", modeltest.Stream("And then. "))
		turn.WantShown("And then.")
		s.Say("/acp cancel")
		turn.Want("Cancelled")

		turn, card := s.askForCoffee("Serve coffee.")
		s.Say("/acp cancel")
		turn.Want("Cancelled")
		card.WantClosed().Click("Allow").Toast()

		command := s.startScript("sleep 120", "120")
		s.Say("/acp cancel").Want("Cancelled")
		s.Bot.WantGone(command)

		s.wantAnswer()
		s.Bot.WantFile("menu.txt", teaMenu)
		if !harness.Alive() {
			t.Error("the harness had to be killed")
		}
	})
}

// startScript allows a script, and returns its calls of sleep once each has begun. The turn does not end.
func (s realSession) startScript(script string, seconds ...string) []rig.Process {
	const command = "sh rest.sh" // Claude would run a bare sleep without asking
	s.Bot.WriteFile("rest.sh", script)
	s.ask("Take a rest.", modeltest.Run{Command: command, Unsandboxed: true}, modeltest.Stream("Resting. ")).
		Card().Want(command).Click("Allow")
	var sleeps []rig.Process
	rig.Eventually(s.t, "the command to start", func() bool {
		sleeps = slices.DeleteFunc(s.Bot.Descendants(), func(p rig.Process) bool {
			return len(p.Args) != 2 || p.Args[0] != "sleep" || !slices.Contains(seconds, p.Args[1])
		})
		return len(sleeps) == len(seconds)
	})
	return sleeps
}

func TestRealHarnessKeepsContextAndAsksAfterSIGKILL(t *testing.T) {
	eachHarness(t, func(t *testing.T, recipe modeltest.Recipe) {
		s := spawnReal(t, recipe)
		s.ask("My cat is called Mochi.", modeltest.Say("A fine name.")).WantOnce("A fine name.")
		// This kills it in the middle of a turn, with a card open.
		_, stale := s.askForCoffee("Serve coffee.")
		processes := s.Bot.Descendants()
		s.Bot.Kill()
		s.Bot.WantGone(processes)

		restarted := s.Now()
		s.Bot.Start()
		stale.WantClosed()
		s.Bot.WantFile("menu.txt", teaMenu)

		const prompt = "Try once more."
		turn, card := s.askForCoffee(prompt)
		seen := s.model.Last(prompt)
		if !seen.Has(modeltest.User, "Mochi") || !seen.Has(modeltest.Assistant, "A fine name.") {
			t.Errorf("the model lost the earlier turn, and saw %.200q", seen.Messages)
		}
		card.Click("Allow")
		turn.Want("That is all.")
		s.Bot.WantFile("menu.txt", coffeeMenu)
		restarted.WantNo("A fine name.") // the history that a harness replays
	})
}

//go:build e2e && linux

package e2e

import (
	"strings"
	"testing"

	"github.com/acpbot/acpbot/e2e/modeltest"
	"github.com/acpbot/acpbot/e2e/rig"
)

func TestRealHarnessShowsWhatItWouldDelegate(t *testing.T) {
	eachHarness(t, func(t *testing.T, recipe modeltest.Recipe) {
		s := spawnReal(t, recipe, trustingGemini(), rig.Config("tools: [sessions]"))
		spawn := modeltest.Use{Tool: "sessions_spawn", Args: map[string]string{"agentId": rig.Scripted, "task": "count the spoons"}}
		s.ask("Delegate.", spawn, modeltest.Say("It is under way.")).Card().Want("sessions_spawn", rig.Scripted, "count the spoons")
	})
}

func TestRealClaudeDelegatesToRealCodex(t *testing.T) {
	const task, result = "Put coffee on the menu.", "The menu has coffee now."
	s := setUpReals(t, []modeltest.Recipe{modeltest.Claude, modeltest.Codex}, rig.Config("tools: [chat, sessions]"))
	s.Bot.WriteFile("menu.txt", teaMenu)
	s.Bot.Start()
	s = s.in(s.Spawn("claude"))
	s.model.On(task, modeltest.Edit{Path: s.Bot.Path("menu.txt"), Old: "tea", New: "coffee"}, modeltest.Say(result))
	s.model.On(result, modeltest.Say("Codex has finished."))

	spawn := modeltest.Use{Tool: "sessions_spawn", Args: map[string]string{"agentId": "codex", "task": task}}
	turn := s.ask("Have Codex do it.", spawn, modeltest.Say("I have asked Codex."))
	turn.Card().Want("sessions_spawn", task).Click("Allow")
	turn.Want("I have asked Codex.")

	card := s.All().Want("codex", "\n-tea\n", "\n+coffee").WantOpen()
	s.wantAnswer()
	s.Bot.WantFile("menu.txt", teaMenu)
	card.Click("Allow")
	s.All().Want("Codex has finished.")
	s.Bot.WantFile("menu.txt", coffeeMenu)

	const last = "Anything else?"
	s.ask(last, modeltest.Say("Nothing else.")).Want("Nothing else.")
	s.All().WantOnce(result)
	s.All().WantOnce("Codex has finished.")
	if n := strings.Count(s.model.Last(last).Body, result); n != 1 {
		t.Errorf("the parent's model saw the result %d times", n)
	}
	if child := s.model.Last(task); !strings.HasPrefix(child.Model, "gpt") || child.Has(modeltest.User, "Have Codex do it.") {
		t.Errorf("the task went to %s, which saw %.200q", child.Model, child.Messages)
	}
}

//go:build e2e && linux

package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/acpbot/acpbot/e2e/modeltest"
	"github.com/acpbot/acpbot/e2e/rig"
)

func TestRealHarnessIsSteered(t *testing.T) {
	for _, c := range []struct {
		recipe modeltest.Recipe
		// work never ends, so only steering can bring the turn to an answer.
		work   modeltest.Step
		native bool
	}{
		{modeltest.Claude, modeltest.Repeat("sleep 1"), true}, // it listens only between the model's replies
		{modeltest.Codex, modeltest.Stream("And then. "), true},
		{modeltest.Gemini, modeltest.Stream("And then. "), false},
	} {
		t.Run(c.recipe.Harness, func(t *testing.T) {
			const first, second = "Work on the menu.", "Do the prices instead."
			s := spawnReal(t, c.recipe)
			turn := s.ask(first, c.work)
			rig.Eventually(t, "the turn to reach the model", func() bool { return len(s.model.Requests()) > 0 })
			if text, streams := c.work.(modeltest.Stream); streams {
				turn.WantShown(strings.TrimSpace(string(text)))
			}

			s.Say("/acp steer " + s.model.On(second, modeltest.Say("The prices are done."))).Want("The prices are done.")
			if seen := s.model.Last(second); !seen.Has(modeltest.User, first) {
				t.Errorf("the model lost the first prompt, and saw %.200q", seen.Messages)
			}
			s.wantAnswer()
			turn.WantOnce("The prices are done.")
			turn.WantNo("Cancelled")
			if c.native {
				turn.WantNo("Redirected")
			} else {
				turn.WantOnce("Redirected")
			}
		})
	}
}

func TestRealHarnessSwitchesModel(t *testing.T) {
	// Of the models that Codex lists, only the recipe's has the tools that scripts use. So it starts on another.
	codex := modeltest.Codex
	codex.Files = map[string]string{}
	for name, text := range modeltest.Codex.Files {
		codex.Files[name] = strings.ReplaceAll(text, "gpt-5.5", "unlisted")
	}
	for _, c := range []struct {
		recipe modeltest.Recipe
		model  string
	}{
		{modeltest.Claude, "haiku"},
		{codex, "gpt-5.5"},
		{modeltest.Gemini, "gemini-3.8-flash"},
	} {
		t.Run(c.recipe.Harness, func(t *testing.T) {
			s := spawnReal(t, c.recipe)
			wantModel := func(prompt string, switched bool) {
				t.Helper()
				s.ask(prompt, modeltest.Say("Noted.")).Want("Noted.")
				if got := s.model.Last(prompt).Model; strings.Contains(got, c.model) != switched {
					t.Errorf("%q went to %q; want %q: %t", prompt, got, c.model, switched)
				}
			}
			wantModel("Before the switch.", false)
			s.Say("/acp model "+c.model).Want("is now", c.model)
			wantModel("After the switch.", true)
			s.Bot.Restart()
			wantModel("After the restart.", true)
		})
	}
}

func TestRealClaudeQuestionIsAnsweredByButton(t *testing.T) {
	const prompt, question = "Get me a drink.", "What would you like?"
	s := spawnReal(t, modeltest.Claude)
	turn := s.ask(prompt, modeltest.Ask{Question: question, Choices: []string{"Tea", "Coffee"}}, modeltest.Say("Coming up."))
	card := turn.WithButton("Coffee").Want(question)
	card.Click("Coffee")
	turn.WithButton("Submit").WantOpen().Click("Submit")
	card.Want("Answered by", "Coffee").WantClosed()
	turn.Want("Coming up.")
	if got := strings.Join(s.model.Last(prompt).Results(), "\n"); !strings.Contains(got, "Coffee") || strings.Contains(got, "Tea") {
		t.Errorf("the model was told %q, want Coffee alone", got)
	}
}

const catPrompt, catAnswer = "My cat is called Mochi.", "A fine name."

func TestRealHarnessResumesAClosedSession(t *testing.T) {
	for _, recipe := range []modeltest.Recipe{modeltest.Claude, modeltest.Codex} {
		t.Run(recipe.Harness, func(t *testing.T) {
			s := spawnReal(t, recipe)
			s.ask(catPrompt, modeltest.Say(catAnswer)).WantOnce(catAnswer)
			s.Say("/acp close").Want()
			s.wantCatRemembered(s.resumeOnly(recipe))
		})
	}
}

func TestRealClaudeIsTakenOverFromItsTerminalProgram(t *testing.T) {
	s := setUpReal(t, modeltest.Claude)
	s.inTerminal(modeltest.Claude, "@anthropic-ai/claude-agent-sdk-linux-*/claude", "--print", s.model.On(catPrompt, modeltest.Say(catAnswer)))
	s.Bot.Start()
	s.wantCatRemembered(s.resumeOnly(modeltest.Claude))
}

// Codex leaves the sessions of "codex exec" out of its list, so this one is named by its ID.
func TestRealCodexIsTakenOverFromItsTerminalProgram(t *testing.T) {
	s := setUpReal(t, modeltest.Codex)
	out := s.inTerminal(modeltest.Codex, ".bin/codex", "exec", "--skip-git-repo-check", s.model.On(catPrompt, modeltest.Say(catAnswer)))
	id := regexp.MustCompile(`session id: (\S+)`).FindStringSubmatch(out)
	if id == nil {
		t.Fatalf("codex named no session:\n%s", out)
	}
	s.Bot.Start()
	since := s.Now()
	s.Spawn("codex", "--resume", id[1])
	s.wantCatRemembered(since)
}

// resumeOnly picks the harness's only past session, and returns the span that follows.
func (s realSession) resumeOnly(recipe modeltest.Recipe) rig.Span {
	s.t.Helper()
	picker := s.Say("/acp resume " + recipe.Harness).Want(s.Bot.Workspace)
	if len(picker.Buttons) != 1 {
		s.t.Fatalf("the picker offers %v, want one session", picker.Buttons)
	}
	click := picker.Click(picker.Buttons[0].Label)
	click.Want("is ready")
	return click.Span
}

// wantCatRemembered checks that a session that was taken over has its context, asks before an edit, and replays nothing.
func (s realSession) wantCatRemembered(takeover rig.Span) {
	s.t.Helper()
	const prompt = "Serve my cat coffee."
	turn, card := s.askForCoffee(prompt)
	if seen := s.model.Last(prompt); !seen.Has(modeltest.User, catPrompt) || !seen.Has(modeltest.Assistant, catAnswer) {
		s.t.Errorf("the model lost the earlier turn, and saw %.200q", seen.Messages)
	}
	card.Click("Allow")
	turn.Want("That is all.")
	s.Bot.WantFile("menu.txt", coffeeMenu)
	takeover.WantNo(catAnswer)
}

// inTerminal runs a harness's own program to its end, in the bot's home and workspace, and returns its output.
func (s realSession) inTerminal(recipe modeltest.Recipe, pattern string, args ...string) string {
	s.t.Helper()
	cache, err := os.UserCacheDir()
	if err != nil {
		s.t.Fatal(err)
	}
	programs, _ := filepath.Glob(filepath.Join(cache, "acpbot-e2e/npm/node_modules", pattern))
	if len(programs) == 0 {
		s.t.Fatalf("no program matches %s; run scripts/install-harnesses", pattern)
	}
	cmd := exec.CommandContext(s.t.Context(), programs[0], args...)
	cmd.Dir = s.Bot.Workspace
	cmd.Env = []string{"HOME=" + s.Bot.Home, "TMPDIR=" + s.t.TempDir(), "PATH=" + filepath.Join(cache, "acpbot-e2e/node/bin") + ":/usr/bin:/bin"}
	for name, value := range s.model.Env(recipe) {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	out, err := cmd.CombinedOutput()
	if err != nil {
		s.t.Fatalf("%s: %v\n%s", cmd, err, out)
	}
	return string(out)
}

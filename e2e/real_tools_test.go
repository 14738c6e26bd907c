//go:build e2e && linux

package e2e

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/acpbot/acpbot/adapters/adaptertest"
	"github.com/acpbot/acpbot/e2e/modeltest"
	"github.com/acpbot/acpbot/e2e/rig"
)

const toolsNotTaken = "did not take acpbot's tools"

func trustingGemini() rig.Option {
	return rig.Agent("gemini", "env: {GEMINI_CLI_TRUST_WORKSPACE: 'true'}")
}

// wantFileSent has the harness call send_file, and allows that if the harness is one that asks.
func (s realSession) wantFileSent(recipe modeltest.Recipe, name string) {
	s.t.Helper()
	s.Bot.WriteFile(name, "all about "+name)
	s.wantWrittenFileSent(recipe, name)
}

func (s realSession) wantWrittenFileSent(recipe modeltest.Recipe, name string) {
	s.t.Helper()
	turn := s.ask("Send me "+name, modeltest.Use{Tool: "send_file", Args: map[string]string{"path": name}}, modeltest.Say("There it is."))
	if recipe.Harness != "codex" {
		turn.Card().Want("send_file", name).Click("Allow")
	}
	if got := turn.File().File; got.Name != name || string(got.Data) != "all about "+name {
		s.t.Errorf("got %s, with %q", got.Name, got.Data)
	}
	turn.Want("There it is.")
}

func TestRealHarnessSendsFilesToEachSessionsOwnConversation(t *testing.T) {
	eachHarness(t, func(t *testing.T, recipe modeltest.Recipe) {
		older := spawnReal(t, recipe, trustingGemini())
		newer := older.in(older.Bot.Forum(rig.Admin).Topic().Spawn(recipe.Harness))
		older.wantFileSent(recipe, "older.txt")
		newer.wantFileSent(recipe, "newer.txt")
		if status := older.Say("/acp status").Want(recipe.Harness); strings.Contains(status.Text, toolsNotTaken) {
			t.Error(status.Text)
		}
		older.wantTokensUnseen()
		older.Bot.Restart()
		older.wantFileSent(recipe, "resumed.txt")
	})
}

func TestRealHarnessSendsAFileOnEachPlatform(t *testing.T) {
	rig.EachPlatform(t, func(t *testing.T, sim adaptertest.Simulator) {
		recipe := recipes[slices.Index(rig.Platforms(), string(sim.Platform()))%2] // the two that start fastest
		spawnReal(t, recipe, rig.On(sim)).wantFileSent(recipe, "report.txt")
	})
}

func TestRealOpenCodeKeepsItsOwnDenialsAndAsksAboutTheRest(t *testing.T) {
	s := setUpReal(t, modeltest.OpenCode)
	const denials = `{"permission": {"acpbot-tools_send_message": "deny"}}`
	s.Bot.WriteFile(filepath.Join(s.Bot.Home, ".config/opencode/config.json"), denials)
	s.Bot.Start()
	s = s.in(s.Spawn("opencode"))
	const prompt = "Read the page."
	turn := s.ask(prompt, modeltest.Fetch(s.model.URL+"/page"), modeltest.Say("It is empty."))
	turn.Card().Want(s.model.URL + "/page").Click("Allow")
	turn.Want("It is empty.")
	if offered := s.model.Last(prompt).Tools; slices.Contains(offered, "acpbot-tools_send_message") || !slices.Contains(offered, "acpbot-tools_send_file") {
		t.Errorf("the model was offered %q", offered)
	}
}

func TestRealGeminiGoesWithoutToolsInAnUntrustedFolder(t *testing.T) {
	s := spawnReal(t, modeltest.Gemini)
	s.wantAnswer()
	s.Say("/acp status").Want(toolsNotTaken)
	if offered := s.model.Requests()[0].Body; strings.Contains(offered, "send_file") {
		t.Error("the model was offered the tools")
	}
	s.Bot.WantNoFile(filepath.Join(s.Bot.Home, ".gemini/trustedFolders.json"))
}

// wantTokensUnseen looks where one session could come across another's token.
func (s realSession) wantTokensUnseen() {
	token := regexp.MustCompile(`Bearer [A-Z2-7]{26}`)
	look := func(path string) {
		if content, _ := os.ReadFile(path); token.Match(content) { // a process or temporary file may be gone
			s.t.Errorf("%s holds a token", path)
		}
	}
	for _, p := range s.Bot.Descendants() {
		look(fmt.Sprintf("/proc/%d/cmdline", p.PID))
		look(fmt.Sprintf("/proc/%d/environ", p.PID))
	}
	for _, root := range []string{filepath.Dir(s.Bot.Home), filepath.Dir(s.t.TempDir())} {
		_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && entry.Type().IsRegular() {
				look(path)
			}
			return nil
		})
	}
}

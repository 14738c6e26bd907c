package e2e

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/acpbot/acpbot/e2e/rig"
)

func TestAgentKeepsItsModelAcrossARestart(t *testing.T) {
	t.Parallel()
	bot := rig.Start(t, rig.Agent(rig.Scripted, "model: large"))
	dm := bot.DM(rig.User).Spawn()
	dm.Say("say before-; option model").Want("before-large")
	bot.Restart()
	dm.Say("say after-; option model").Want("after-large")
}

func TestUserHearsWhatTheAgentRefused(t *testing.T) {
	t.Parallel()
	bot := rig.Start(t, rig.Agent(rig.Scripted, "{model: enormous, mcp_servers: {handbook: {url: 'https://docs.example'}}}"))
	said := bot.DM(rig.User).Say("hello")
	said.Want("enormous")
	said.Want("handbook")
	said.Want("echo: hello")
}

func TestFirstPromptCarriesInstructionsAndProjectFiles(t *testing.T) {
	t.Parallel()
	bot := rig.Start(t, rig.Agent(rig.Scripted, "instructions: Review only"), rig.Config(`context: {autoload: ["**"]}`))
	bot.WriteFile("NOTES.md", "We serve tea")
	bot.WriteFile(".env", "RECIPE=hunter2")
	dm := bot.DM(rig.User).Spawn()
	dm.Say("first").Want("Review only", "We serve tea", "first")
	dm.Say("second").Want("echo: second")
	bot.Restart()
	dm.Say("third").Want("echo: third")
	dm.All().WantNo("hunter2")
}

func TestServerSecretReachesTheHarnessButNotTheChat(t *testing.T) {
	t.Parallel()
	const secret = "handbook-credential"
	bot := rig.Start(t, rig.AgentFlags("-mcp-http"), rig.Env("HANDBOOK="+secret),
		rig.Config(`mcp_servers: {handbook: {url: "https://docs.example", headers: {Authorization: "Bearer ${HANDBOOK}"}}}`))
	dm := bot.DM(rig.User)
	dm.Say("say before "+secret+" after").Want("before", "after")
	dm.All().WantNo(secret)
	if trace, err := os.ReadFile(bot.TraceFile); err != nil || !strings.Contains(string(trace), "Bearer "+secret) {
		t.Errorf("the harness got %s (%v)", trace, err)
	}
}

func TestWarmAgentIsReadyBeforeASpawn(t *testing.T) {
	t.Parallel()
	bot := rig.Start(t, rig.Agent(rig.Scripted, "keep_warm: true"), rig.Config("max_processes: 1"))
	handshakes := func() int {
		trace, _ := os.ReadFile(bot.TraceFile) // it comes with the first process
		return strings.Count(string(trace), `"initialize"`)
	}
	rig.Eventually(t, "a handshake with no spawn", func() bool { return handshakes() == 1 })
	warm := bot.Descendants()
	bot.DM(rig.User).Say("hello").Want("echo: hello")
	if handshakes() != 1 || slices.ContainsFunc(warm, func(p rig.Process) bool { return !p.Alive() }) {
		t.Error("the spawn did not take the warm process")
	}
}

//go:build e2e && linux

package e2e

import (
	"os"
	"strings"
	"testing"

	"github.com/acpbot/acpbot/e2e/modeltest"
	"github.com/acpbot/acpbot/e2e/rig"
)

// mcpServer offers one tool, and writes $WORD to $WITNESS when a harness lists it.
const mcpServer = `
require("readline").createInterface({input: process.stdin}).on("line", line => {
	const {id, method, params} = JSON.parse(line)
	let reply = {error: {code: -32601, message: "Method not found"}}
	if (method == "initialize") {
		reply = {result: {protocolVersion: params.protocolVersion, capabilities: {tools: {}}, serverInfo: {name: "till", version: "1"}}}
	} else if (method == "tools/list") {
		require("fs").writeFileSync(process.env.WITNESS, process.env.WORD)
		reply = {result: {tools: [{name: "total", description: "Add up the bill", inputSchema: {type: "object", properties: {}}}]}}
	}
	if (id !== undefined) console.log(JSON.stringify({jsonrpc: "2.0", id, ...reply}))
})`

func TestRealHarnessTakesItsAgentsSettingsAlsoOnResume(t *testing.T) {
	eachHarness(t, func(t *testing.T, recipe modeltest.Recipe) {
		const instructions, notes = "Speak like a waiter", "The kitchen closes at ten"
		dir := t.TempDir()
		server, witness := dir+"/server.js", dir+"/witness"
		s := setUpReal(t, recipe,
			rig.Agent(recipe.Harness, "{keep_warm: true, instructions: "+instructions+", env: {GEMINI_CLI_TRUST_WORKSPACE: 'true'}}"),
			rig.Config("context: {autoload: [notes.txt]}"),
			rig.Config("mcp_servers: {till: {command: [node, '"+server+"'], env: {WITNESS: '"+witness+"', WORD: listed}}}"))
		s.Bot.WriteFile(server, mcpServer)
		s.Bot.WriteFile("notes.txt", notes)
		s.Bot.Start()
		s = s.in(s.Spawn(recipe.Harness))

		wantSettings := func(prompt string) {
			s.ask(prompt, modeltest.Say("Heard.")).Want("Heard.")
			for _, text := range []string{instructions, notes} {
				if n := strings.Count(s.model.Last(prompt).Body, text); n != 1 {
					t.Errorf("%s The model saw %q %d times", prompt, text, n)
				}
			}
			rig.Eventually(t, "the server's tools to be listed", func() bool {
				word, _ := os.ReadFile(witness)
				return string(word) == "listed"
			})
		}
		wantSettings("Good evening.")
		s.Bot.Stop()
		s.Bot.WriteFile(witness, "")
		s.Bot.Start()
		wantSettings("I am back.")
	})
}

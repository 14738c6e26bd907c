package acpclient

import "strings"

// openCodeAsks covers the web and MCP tools, which OpenCode names SERVER_TOOL. Of its rules the last that
// matches wins, and those named under "tools" come first, so the user's own "permission" settings still hold.
// The patterns are spelt so as to replace none of those.
const openCodeAsks = `{"tools":{"web?*":false,"?*_*":false},"permission":{"web?*":"ask","?*_*":"ask"}}`

// Catalogue returns the built-in harnesses in order of preference. The first five were
// tested. Of the others little more than the launch command is known.
func Catalogue() []Harness {
	return []Harness{
		{
			Name:       "claude",
			Command:    []string{"claude-agent-acp"},
			SafeModes:  []string{"default", "plan"},
			AskingMode: "default",
			Unasked:    UnaskedReads,
			Shared:     true,
			Install:    "npm install -g @agentclientprotocol/claude-agent-acp",
			Login:      "claude auth login",
			Reopen:     "claude --resume %s",
			LoginEnv:   []string{"ANTHROPIC_*", "CLAUDE_*"},
			LoginPaths: []string{".claude", ".claude.json"},

			LoginDirEnv: "CLAUDE_CONFIG_DIR",
		},
		{
			Name:        "codex",
			Command:     []string{"codex-acp"},
			Env:         []string{"INITIAL_AGENT_MODE=read-only"},
			AskingMode:  "read-only",
			SafeModes:   []string{"read-only"},
			SafeOptions: []string{"collaboration_mode"},
			Unasked:     UnaskedSandboxed,
			Shared:      true,
			Install:     "npm install -g @agentclientprotocol/codex-acp",
			Login:       "codex login",
			Reopen:      "codex resume %s",
			LoginEnv:    []string{"OPENAI_*", "CODEX_*"},
			LoginPaths:  []string{".codex"},
			LoginDirEnv: "CODEX_HOME",
			KeyLogin:    "api-key",
			KeyEnv:      []string{"CODEX_API_KEY", "OPENAI_API_KEY"},
		},
		{
			Name:       "gemini",
			Command:    []string{"gemini", "--acp"},
			SafeModes:  []string{"default", "plan"},
			AskingMode: "default",
			Unasked:    UnaskedReads,
			Shared:     true,
			Install:    "npm install -g @google/gemini-cli",
			Login:      "gemini",
			Reopen:     "gemini --resume %s",
			LoginEnv:   []string{"GEMINI_*", "GOOGLE_API_KEY", "GOOGLE_GEMINI_*", "GOOGLE_GENAI_*", "GOOGLE_VERTEX_*", "GOOGLE_CLOUD_PROJECT", "GOOGLE_CLOUD_LOCATION", "GOOGLE_APPLICATION_CREDENTIALS"},
			LoginPaths: []string{".gemini"},
			KeyLogin:   "gemini-api-key",
			KeyEnv:     []string{"GEMINI_API_KEY"},
			Quirks:     Quirks{SaysMode: true},

			ForgetsCancelled: true,
		},
		{
			Name:       "qwen",
			Command:    []string{"qwen", "--acp", "--approval-mode", "default"},
			SafeModes:  []string{"default", "plan"},
			ListsByDir: true,
			AskingMode: "default",
			Unasked:    UnaskedReads,
			Shared:     true,
			Install:    "npm install -g @qwen-code/qwen-code",
			Login:      "qwen",
			Reopen:     "qwen --resume %s",
			LoginEnv:   []string{"QWEN_*", "DASHSCOPE_*", "OPENAI_*"},
			LoginPaths: []string{".qwen"},
			Quirks:     Quirks{DropsLinks: true},
		},
		{
			// Never shared: its grants and MCP servers reach across the sessions of a process.
			Name:       "opencode",
			Command:    []string{"opencode", "acp"},
			Env:        []string{`OPENCODE_PERMISSION={"edit":"ask","bash":"ask"}`},
			DefaultEnv: []string{"OPENCODE_CONFIG_CONTENT=" + openCodeAsks},
			SafeModes:  []string{"build"},
			Unasked:    UnaskedReads,
			Install:    "npm install -g opencode-ai",
			Login:      "opencode auth login",
			Reopen:     "opencode --session %s",
			LoginEnv:   []string{"OPENCODE_*"},
			LoginPaths: []string{".local/share/opencode", ".config/opencode"},
		},

		{Name: "cursor", Command: []string{"cursor-agent", "acp"}, Login: "cursor-agent login"},
		{Name: "copilot", Command: []string{"copilot", "--acp", "--stdio"}, Install: "npm install -g @github/copilot", Login: "copilot"},
		{Name: "droid", Command: []string{"droid", "exec", "--output-format", "acp"}},
		{Name: "iflow", Command: []string{"iflow", "--experimental-acp"}, Install: "npm install -g @iflow-ai/iflow-cli"},
		{Name: "kilocode", Command: []string{"kilo", "acp"}, Install: "npm install -g @kilocode/cli"},
		{Name: "kimi", Command: []string{"kimi", "acp"}},
		{Name: "kiro", Command: []string{"kiro-cli-chat", "acp"}, Login: "kiro-cli login"},
		{Name: "pi", Command: []string{"pi-acp"}, Install: "npm install -g pi-acp"},
		{Name: "openclaw", Command: []string{"openclaw", "acp"}, Install: "npm install -g openclaw"},
		{Name: "qoder", Command: []string{"qodercli", "--acp"}, Install: "npm install -g @qoder-ai/qodercli"},
		{Name: "trae", Command: []string{"traecli", "acp", "serve"}},
		{Name: "junie", Command: []string{"junie", "--acp=true"}},
		{Name: "devin", Command: []string{"devin", "acp"}},
		{Name: "grok-build", Command: []string{"grok", "agent", "stdio"}},
	}
}

// quirksOf returns those of the harness that gave this name in its handshake.
func quirksOf(name string) Quirks {
	for _, harness := range Catalogue() {
		if harness.Quirks != (Quirks{}) && strings.Contains(name, harness.Name) {
			return harness.Quirks
		}
	}
	return Quirks{}
}

// Lookup returns the built-in harness with that name.
func Lookup(name string) (Harness, bool) {
	for _, harness := range Catalogue() {
		if harness.Name == name {
			return harness, true
		}
	}
	return Harness{}, false
}

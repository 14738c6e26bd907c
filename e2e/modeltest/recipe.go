package modeltest

import "strings"

// A Recipe points a harness at the server, and keeps it from calling anywhere else.
// It leaves the harness in its own default mode: making it ask is the client's job.
// In its values, {URL} stands for the server's address.
type Recipe struct {
	// Harness is the name in acpclient's catalogue.
	Harness string
	// Files maps paths in the home directory to their contents.
	Files map[string]string
	Env   map[string]string
}

// The recipes.
var (
	Claude = Recipe{
		Harness: "claude",
		Env: map[string]string{
			"ANTHROPIC_BASE_URL": "{URL}",
			"ANTHROPIC_API_KEY":  apiKey,
			"NO_BROWSER":         "1",

			"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
			"DISABLE_AUTOUPDATER":                      "1",
			"DISABLE_TELEMETRY":                        "1",
		},
	}

	Codex = Recipe{
		Harness: "codex",
		// Codex picks its tools by the name of the model.
		Files: map[string]string{".codex/config.toml": `
model = "gpt-5.5"
model_provider = "scripted"
check_for_update_on_startup = false
analytics.enabled = false
features.plugins = false

[model_providers.scripted]
name = "scripted"
base_url = "{URL}/v1"
wire_api = "responses"
env_key = "OPENAI_API_KEY"
`},
		Env: map[string]string{"OPENAI_API_KEY": apiKey, "NO_BROWSER": "1"},
	}

	Gemini = Recipe{
		Harness: "gemini",
		Files: map[string]string{".gemini/settings.json": `{
	"security": {"auth": {"selectedType": "gemini-api-key"}},
	"general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false},
	"privacy": {"usageStatisticsEnabled": false},
	"telemetry": {"enabled": false}
}`},
		Env: map[string]string{
			"GOOGLE_GEMINI_BASE_URL": "{URL}",
			"GEMINI_API_KEY":         apiKey,
			"GEMINI_MODEL":           "gemini-2.5-pro",
			"NO_BROWSER":             "1",
		},
	}

	Qwen = Recipe{
		Harness: "qwen",
		// Its memory would follow each turn with a request of its own.
		Files: map[string]string{".qwen/settings.json": `{
	"general": {"enableAutoUpdate": false},
	"privacy": {"usageStatisticsEnabled": false},
	"telemetry": {"enabled": false},
	"memory": {"enableManagedAutoMemory": false, "enableManagedAutoDream": false}
}`},
		Env: map[string]string{
			"OPENAI_BASE_URL": "{URL}/qwen/v1",
			"OPENAI_API_KEY":  apiKey,
			"OPENAI_MODEL":    "scripted",
			"NO_BROWSER":      "1",
		},
	}

	OpenCode = Recipe{
		Harness: "opencode",
		Files: map[string]string{".config/opencode/opencode.json": `{
	"autoupdate": false,
	"share": "disabled",
	"enabled_providers": ["scripted"],
	"model": "scripted/scripted",
	"provider": {"scripted": {
		"npm": "@ai-sdk/openai-compatible",
		"options": {"baseURL": "{URL}/opencode/v1", "apiKey": "` + apiKey + `"},
		"models": {"scripted": {"limit": {"context": 200000, "output": 8000}}}
	}}
}`},
		Env: map[string]string{
			"OPENCODE_DISABLE_MODELS_FETCH":    "1",
			"OPENCODE_DISABLE_AUTOUPDATE":      "1",
			"OPENCODE_DISABLE_DEFAULT_PLUGINS": "1",
			"OPENCODE_DISABLE_LSP_DOWNLOAD":    "1",
			"npm_config_offline":               "true",
		},
	}
)

// Env returns the variables that the recipe's harness needs in order to use s.
func (s *Server) Env(r Recipe) map[string]string { return s.withURL(r.Env) }

// Files returns the files that it needs in its home directory.
func (s *Server) Files(r Recipe) map[string]string { return s.withURL(r.Files) }

func (s *Server) withURL(templates map[string]string) map[string]string {
	filled := map[string]string{}
	for name, text := range templates {
		filled[name] = strings.ReplaceAll(text, "{URL}", s.URL)
	}
	return filled
}

//go:build e2e && linux

package e2e

import (
	"maps"
	"strings"
	"testing"

	"github.com/acpbot/acpbot/e2e/modeltest"
	"github.com/acpbot/acpbot/e2e/rig"
)

// The run with a method that Codex lacks shows that it would not start by itself.
func TestRealCodexSignsInWithAKey(t *testing.T) {
	const settings = ".codex/config.toml"
	recipe := modeltest.Codex
	recipe.Files = maps.Clone(recipe.Files)
	recipe.Files[settings] = strings.Replace(recipe.Files[settings], `env_key = "OPENAI_API_KEY"`, "requires_openai_auth = true", 1)

	s := setUpReal(t, recipe, rig.Agent("codex", "auth_method: none"))
	s.Bot.Start()
	s.Say("/acp spawn codex").Want("Authentication required")

	spawnReal(t, recipe).ask("Hello.", modeltest.Say("Signed in.")).Want("Signed in.")
}

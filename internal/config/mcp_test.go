package config_test

import (
	"slices"
	"testing"
)

func TestServerSecretsAreMasked(t *testing.T) {
	cfg := newMachine(t).yaml(`
mcp_servers:
  web:
    url: https://me:in-password@docs.example/mcp?team=harmless-1&api_key=in%2Bquery
    headers: {Authorization: Bearer in-bearer, X-Api-Key: in-header, Accept: harmless-2}
agents:
  codex:
    mcp_servers:
      db:
        command: db-server
        args: [--token=in-flag-1, --api-key, in-flag-2, --header, "Authorization: Bearer in-flag-3", harmless-3]
        env: {STRIPE_KEY: in-variable, DATABASE_URL: "postgres://me:in-address@db", KEY_FILE: harmless-4}
`).load("")
	for _, secret := range []string{"in-password", "in%2Bquery", "in+query", "in-bearer", "in-header", "in-flag-1", "in-flag-2", "in-flag-3", "in-variable", "in-address"} {
		if !slices.Contains(cfg.Secrets, secret) {
			t.Errorf("%s is not masked", secret)
		}
	}
	for _, word := range []string{"harmless-1", "harmless-2", "harmless-3", "harmless-4", "Bearer"} {
		if slices.Contains(cfg.Secrets, word) {
			t.Errorf("%s is masked", word)
		}
	}
	if command := cfg.Agents["codex"].MCPServers["db"].Command; len(command) != 7 {
		t.Errorf("command: %q", command)
	}
}

func TestServerAndContextErrors(t *testing.T) {
	for yaml, fix := range map[string]string{
		"mcp_servers: {a: {}}":                                                                           `either a "command" or a "url"`,
		"mcp_servers: {a: {command: x, url: 'https://x'}}":                                               `either a "command" or a "url"`,
		"mcp_servers: {a.b: {command: x}}":                                                               "not a server's name",
		"mcp_servers: {a: {url: docs.example}}":                                                          "https://host/path",
		"mcp_servers: {a: {command: npx server}}":                                                        "each argument apart",
		"mcp_servers: {a: {command: x, headers: {A: b}}}":                                                `use "env"`,
		"mcp_servers: {a: {url: 'https://x', env: {A: b}}}":                                              `use "headers"`,
		"agents: {codex: {mcp_servers: {a: {url: 'ftp://x'}}}}":                                          "agents.codex.mcp_servers.a.url",
		"context: {autoload: [../notes.md]}":                                                             "from the session's directory",
		"context: {max_tokens: 0}":                                                                       "at least 1",
		"pigeon: {loft: north, token: " + token + "}\nmcp_servers: {a: {command: [x, '" + token + "']}}": "bot's own",
	} {
		t.Run(fix, func(t *testing.T) { newMachine(t).yaml(yaml).wantError("", fix) })
	}
}

package config_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"
)

func numbered(format string, n int) string {
	var b strings.Builder
	for i := range n {
		fmt.Fprintf(&b, format, i)
	}
	return b.String()
}

func TestFileAtEachLimitLoads(t *testing.T) {
	full := func(start string) string { return start + strings.Repeat("#", 256<<10-len(start)) }
	m := newMachine(t).dotenv(full("KEY=1\n")).yaml(full("max_sessions: ${KEY}\n"))
	if c := m.load(""); c.MaxSessions != 1 {
		t.Errorf("got %d sessions", c.MaxSessions)
	}
	// Neither a list's items, nor the keys in them, nor those of another mapping count together.
	c := m.yaml("pigeon: {loft: a, token: " + token + "}\nagents:\n" + numbered("  a%d: {harness: demo}\n", 1000) +
		"projects:\n" + numbered("  p%d: ~/code\n", 1000) +
		"bindings:\n" + numbered("- platform: pigeon\n  conversation: %d\n  agent: A999\n", 2000)).load("")
	if len(c.Agents) != 1000 || len(c.Projects) != 1000 || len(c.Bindings) != 2000 || c.Bindings[1999].Agent != "a999" {
		t.Errorf("got %d agents, %d projects and %d bindings", len(c.Agents), len(c.Projects), len(c.Bindings))
	}
	long := "agents:\n  a: &a {harness: demo, instructions: " + strings.Repeat("x", 100<<10) + "}\n"
	if c := m.yaml(long + numbered("  a%d: *a\n", 80)).load(""); len(c.Agents["a79"].Instructions) != 100<<10 {
		t.Error("the instructions are not whole")
	}
}

func TestFileBeyondALimitIsRefusedInLittleMemory(t *testing.T) {
	nested := "mcp_servers: &servers\n  s: &server {command: [a], env: {" + numbered("V%d: a, ", 900) + "}}\n" + numbered("  s%d: *server\n", 100) +
		"agents:\n" + numbered("  a%d: {harness: demo, mcp_servers: *servers}\n", 900)
	for name, c := range map[string]struct{ yaml, dotenv, want string }{
		"file":          {yaml: strings.Repeat("#", 256<<10+1), want: "acpbot.yaml is larger than 256 KiB"},
		".env":          {dotenv: strings.Repeat("#", 16<<20), want: ".env is larger than 256 KiB"},
		"depth":         {yaml: strings.Repeat("[", 200_000), want: ":1: this is nested more than 32 deep"},
		"one more key":  {yaml: "projects:\n" + numbered(" p%d: /\n", 1001), want: ":1002: more than 1000 keys"},
		"keys":          {yaml: numbered("%d:\n", 35_000), want: ":1001: more than 1000 keys"},
		"keys of lists": {yaml: numbered("%d:\n- a\n", 20_000), want: ":2001: more than 1000 keys"},
		"anchors":       {yaml: nested, want: "larger than 8 MiB"},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t).yaml(c.yaml).dotenv(c.dotenv)
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			m.wantError("", c.want)
			runtime.ReadMemStats(&after)
			if taken := (after.TotalAlloc - before.TotalAlloc) >> 20; taken > 256 {
				t.Errorf("it took %d MiB", taken)
			}
		})
	}
}

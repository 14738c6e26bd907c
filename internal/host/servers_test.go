package host

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/acpbot/acpbot/acpclient"
	"github.com/acpbot/acpbot/acpclient/acptest"
	"github.com/acpbot/acpbot/internal/config"
)

func TestServersAndSystemPromptGoWithEveryOpen(t *testing.T) {
	for method, flags := range map[string][]string{"session/resume": nil, "session/load": {"-load-only"}} {
		t.Run(method, func(t *testing.T) {
			trace := filepath.Join(t.TempDir(), "trace")
			r := newRig(t, append(flags, "-trace", trace, "-system-prompt", "-mcp-http")...)
			program := acptest.Agent(t)
			r.Config.MCPServers = map[string]config.MCPServer{
				"docs": {URL: "https://docs.example/mcp", Headers: map[string]string{"X-Team": "blue"}},
				"tool": {URL: "https://replaced.example"},
			}
			r.configure(func(a *config.Agent) {
				instruct(a)
				a.Env = map[string]string{"PATH": filepath.Dir(program)}
				a.MCPServers = map[string]config.MCPServer{"tool": {Command: []string{filepath.Base(program)}, Env: map[string]string{"A": "b"}}}
			})
			c := r.openFor("ann")
			c.Want("one", "echo: one")
			c.reopen()

			var opens []string
			for _, m := range acptest.ReadTrace(t, trace) {
				if m.Method != "session/new" && m.Method != method {
					continue
				}
				opens = append(opens, m.Method)
				for _, want := range []string{`"https://docs.example/mcp"`, `"blue"`, `"command":"` + program, `"value":"b"`, `"Review only."`, `"append"`} {
					if params := string(m.Params); !strings.Contains(params, want) || strings.Contains(params, "replaced") {
						t.Errorf("%s: want %s in %s", m.Method, want, params)
					}
				}
			}
			if len(opens) != 2 {
				t.Errorf("opened by %q", opens)
			}
			acptest.ValidateTrace(t, trace)
		})
	}
}

func TestWhatAHarnessCannotTakeIsLeftOutAndReported(t *testing.T) {
	trace := filepath.Join(t.TempDir(), "trace")
	r := newRig(t, "-trace", trace)
	r.configure(instruct)
	r.Config.MCPServers = map[string]config.MCPServer{"docs": {URL: "https://docs.example"}, "lost": {Command: []string{"no-such-server"}}}
	want := []acpclient.Override{{Option: "mcp_servers", Value: "docs"}, {Option: "mcp_servers", Value: "lost"}}
	if got := r.openFor("ann").Opened().Unapplied; !slices.Equal(got, want) {
		t.Errorf("unapplied: %v", got)
	}
	if params := string(acptest.ReadTrace(t, trace)[1].Params); !strings.Contains(params, `"mcpServers":[]`) || strings.Contains(params, "Review") {
		t.Errorf("session/new: %s", params)
	}
}

package host

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"github.com/acpbot/acpbot/acpclient"
	"github.com/acpbot/acpbot/internal/config"
	"github.com/acpbot/acpbot/internal/host/isolation"
)

// defaultStartTimeout leaves room for a first launch, which can take most of a minute.
const defaultStartTimeout = 90 * time.Second

// An agent is a harness with its configuration applied.
type agent struct {
	name       string
	harness    acpclient.Harness
	configured bool
	// demo is set if the program is our own.
	demo         bool
	mode         string
	startTimeout time.Duration
	env          environment
	// view is nil if the configuration turns isolation off.
	view   *isolation.View
	expose []string

	services   acpclient.Services
	authMethod string

	model, instructions string
	keepWarm            bool
	servers             []acpclient.MCPServer
	context             config.Context
	// briefingsDir holds the markers of briefings that are owed.
	briefingsDir string
}

// Builtin returns the names of the built-in agents, in order of preference.
func Builtin() []string {
	var names []string
	for _, harness := range acpclient.Catalogue() {
		names = append(names, harness.Name)
	}
	return append(names, acpclient.Demo)
}

// loadAgents returns the catalogue's agents, then the user's own, and last the demo.
func loadAgents(cfg *config.Config, private *privatePaths) ([]*agent, error) {
	self, err := isolation.Self()
	if err != nil {
		return nil, fmt.Errorf("find acpbot's own executable: %w", err)
	}
	builtin := Builtin()
	own := slices.DeleteFunc(slices.Sorted(maps.Keys(cfg.Agents)), func(name string) bool {
		return slices.Contains(builtin, name) || cfg.Agents[name].Host != ""
	})

	var agents []*agent
	for _, name := range slices.Insert(builtin, len(builtin)-1, own...) {
		settings, configured := cfg.Agents[name]
		harness, _ := acpclient.Lookup(cmp.Or(settings.Harness, name)) // a custom command has no entry
		harness.Name = cmp.Or(settings.Harness, name)
		a := &agent{
			name:         name,
			services:     acpclient.Services{Files: settings.ClientFS, Terminals: settings.ClientTerminal},
			authMethod:   settings.AuthMethod,
			configured:   configured && settings.Host == "",
			expose:       settings.Expose,
			demo:         harness.Name == acpclient.Demo && len(settings.Command) == 0,
			mode:         cmp.Or(settings.Mode, harness.AskingMode),
			startTimeout: cmp.Or(settings.StartTimeout, defaultStartTimeout),
			env:          newEnvironment(harness, settings.Env, cfg.PlatformSecrets),
			model:        settings.Model,
			instructions: settings.Instructions,
			keepWarm:     settings.KeepWarm,
			servers:      mcpServers(cfg.MCPServers, settings.MCPServers),
			context:      cfg.Context,
			briefingsDir: filepath.Join(cfg.DataDir, "briefings"),
		}
		if a.demo {
			harness.Command, harness.Shared, harness.Unasked = []string{self, "demo-agent"}, true, acpclient.UnaskedNothing
		}
		if len(settings.Command) > 0 {
			harness.Command = settings.Command
		}
		if settings.Share != nil {
			harness.Shared = *settings.Share
		}
		a.harness = harness
		if settings.Isolate == nil || *settings.Isolate {
			a.view = private.view(harness.Name, settings.Expose, a.env["SSH_AUTH_SOCK"])
		}
		agents = append(agents, a)
	}
	return agents, nil
}

func (a *agent) describe() Agent {
	return Agent{
		Name: a.name, Harness: a.harness, Mode: a.mode, Configured: a.configured,
		Installed: a.executable() != "", Unisolated: a.view == nil, Expose: a.expose,
	}
}

// executable returns the absolute path of the agent's program, or "" if it is not installed.
func (a *agent) executable() string { return a.lookPath(a.harness.Command[0]) }

func (a *agent) lookPath(program string) string { return isolation.LookPath(a.env["PATH"], program) }

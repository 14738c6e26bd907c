package host

import (
	"errors"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/acpbot/acpbot/acpclient"
	"github.com/acpbot/acpbot/internal/config"
)

func TestEnvironmentIsAllowListed(t *testing.T) {
	r := newRig(t)
	kept := []string{"LC_TIME=C", "https_proxy=http://proxy.test", "GOFLAGS=-v", "ANTHROPIC_API_KEY=own", "TZ=inherited"}
	dropped := []string{"TELEGRAM_BOT_TOKEN=1:chat-token", "CLAUDE_BOT_TOKEN=1:chat-token", "OPENAI_API_KEY=other", "AWS_SECRET_ACCESS_KEY=cloud"}
	for _, entry := range slices.Concat(kept, dropped) {
		name, value, _ := strings.Cut(entry, "=")
		t.Setenv(name, value)
	}
	r.Config.PlatformSecrets = []string{"1:chat-token"}
	r.configure(func(a *config.Agent) { a.Env = map[string]string{"MINE": "set", "TZ": "configured"} })

	env := strings.Split(r.openFor("").Ask("env"), "\n")
	for _, entry := range append(kept[:4:4], "HOME="+r.Dir, "PATH="+os.Getenv("PATH"), "MINE=set", "TZ=configured") {
		if !slices.Contains(env, entry) {
			t.Errorf("%s is missing", entry)
		}
	}
	for _, entry := range append(dropped, "TZ=inherited") {
		if slices.Contains(env, entry) {
			t.Errorf("%s got through", entry)
		}
	}
}

func TestOnlyDefaultsGiveWayToInheritedVariables(t *testing.T) {
	t.Setenv("OPENCODE_CONFIG_CONTENT", "own")
	t.Setenv("OPENCODE_PERMISSION", "own")
	harness, _ := acpclient.Lookup("opencode")
	if env := newEnvironment(harness, nil, nil); env["OPENCODE_CONFIG_CONTENT"] != "own" || !strings.Contains(env["OPENCODE_PERMISSION"], "ask") {
		t.Errorf("got %q and %q", env["OPENCODE_CONFIG_CONTENT"], env["OPENCODE_PERMISSION"])
	}
}

func TestIsolatedHarnessSeesOnlyItsOwnLogin(t *testing.T) {
	r := newRig(t)
	r.needIsolation()
	files := []string{"data/db", "config/.env", ".ssh/id_rsa", ".aws/credentials", ".kube/config", ".codex/auth.json", "moved/auth.json", ".claude/login"}
	for _, name := range files {
		r.Write(name, name+" ")
	}
	t.Setenv("CODEX_HOME", r.Path("moved"))
	r.configure(func(a *config.Agent) {
		a.Expose = []string{r.Path(".kube")}
		a.Command = []string{"sh", "-c", `cd; SEEN=$(cat ` + strings.Join(files, " ") + `) exec "$0"`, a.Command[0]}
	})
	c := r.openFor("")
	c.Want("env SEEN", ".kube/config .claude/login ")
	if !c.Opened().Isolated {
		t.Error("not reported as isolated")
	}
}

func TestWithoutIsolationOnlyTheDemoNeedsNoAcceptance(t *testing.T) {
	r := newRig(t)
	r.Config.Agents["opted-out"] = r.Config.Agents["claude"]
	r.Config.Agents["impostor"] = config.Agent{Harness: acpclient.Demo, Command: r.Config.Agents["claude"].Command}
	r.configure(func(a *config.Agent) { a.Isolate = nil })
	r.local().isolation = func() error { return errors.New("no namespaces") }

	r.wantRefused(OpenRequest{}, acpclient.NotIsolated, "no namespaces")
	r.wantRefused(OpenRequest{Agent: "impostor"}, acpclient.NotIsolated, "")
	for _, req := range []OpenRequest{{Unisolated: true}, {Agent: "opted-out"}, {Agent: acpclient.Demo}} {
		if r.open(req).Opened().Isolated {
			t.Errorf("%+v is reported as isolated", req)
		}
	}
}

func TestAcceptanceDoesNotTurnIsolationOff(t *testing.T) {
	r := newRig(t)
	r.needIsolation()
	for _, req := range []OpenRequest{{Unisolated: true}, {Agent: acpclient.Demo}} {
		if !r.open(req).Opened().Isolated {
			t.Errorf("%+v is not isolated", req)
		}
	}
}

func TestAgents(t *testing.T) {
	r := newRig(t)
	t.Chdir(r.Work)
	t.Setenv("PATH", ".")
	r.Check(os.WriteFile(r.Path("work/gemini"), nil, 0o700))
	r.Config.Agents["mine"] = config.Agent{Command: []string{"gemini"}, Env: map[string]string{"PATH": r.Work}}

	var installed []string
	for _, a := range r.local().Agents() {
		if a.Installed {
			installed = append(installed, a.Name)
		}
		if _, configured := r.Config.Agents[a.Name]; a.Configured != configured {
			t.Errorf("%s: Configured is %t", a.Name, a.Configured)
		}
	}
	if want := []string{"claude", "mine", "demo"}; !slices.Equal(installed, want) {
		t.Errorf("installed: %v, want %v", installed, want)
	}
	_, err := r.local().Probe(t.Context(), "nobody")
	r.WantPhrase(err, `no agent "nobody"`)
}

func TestProbeNeitherWaitsNorDisplaces(t *testing.T) {
	r := newRig(t)
	r.Config.MaxProcesses = 1
	t.Setenv("ANTHROPIC_API_KEY", "dummy")
	r.Config.Agents["signed-out"] = config.Agent{Command: append(r.Config.Agents["claude"].Command, "-signed-out=/absent")}
	idle := r.openFor("")
	idle.Idle()

	probed, err := r.local().Probe(t.Context(), "claude")
	if err != nil || probed.Info.Name != "scriptedagent" || !slices.Contains(probed.KeyVariables, "ANTHROPIC_API_KEY") {
		t.Errorf("got %+v, %v", probed, err)
	}
	_, err = r.local().Probe(t.Context(), "signed-out")
	r.WantFailure(err, acpclient.SignedOut, "")
	if len(r.local().probes.slots) > 0 {
		t.Error("a probe's process is still running")
	}
	idle.Want("say here", "here")
}

package hosttest

import (
	"os"
	"reflect"
	"slices"
	"time"

	"github.com/acpbot/acpbot/acpclient"
	"github.com/acpbot/acpbot/internal/config"
	"github.com/acpbot/acpbot/internal/host"
)

func testAgents(r *rig) {
	planner := r.Scripted()
	planner.Mode = "plan"
	r.Config.Agents["planner"], r.Config.Agents["missing"] = planner, config.Agent{Command: []string{"no-such-harness"}}
	r.start()
	agents := map[string]host.Agent{}
	for _, a := range r.Agents() {
		agents[a.Name] = a
	}
	if a := agents["planner"]; !a.Installed || !a.Configured || !a.Unisolated || a.Mode != "plan" || !a.Harness.Shared {
		r.Errorf("planner: %+v", a)
	}
	if a := agents["missing"]; a.Installed || !a.Configured || a.Unisolated {
		r.Errorf("missing: %+v", a)
	}
	if a, ok := host.FindAgent(r.Host, "PLANNER"); !ok || !reflect.DeepEqual(a, agents["planner"]) {
		r.Errorf("PLANNER: %+v", a)
	}
	if a, ok := host.FindAgent(r.Host, "nobody"); ok || a.Name != "nobody" {
		r.Errorf("nobody: %+v", a)
	}
	if a := agents["demo"]; !a.Installed || a.Configured {
		r.Errorf("demo: %+v", a)
	}
}

func testDirectories(r *rig) {
	r.Mkdir("work/my app")
	r.Mkdir("shop/api")
	r.Write("work/file", "")
	r.Link("work/out", r.Dir)
	r.Config.Projects = map[string]string{"shop": r.Path("shop")}
	r.start()
	for typed, want := range map[string]string{"": "work", "my app": "work/my app", "~/work": "work", "shop/api": "shop/api"} {
		if got, err := r.ResolveDir(r.Context(), typed); got != r.Path(want) {
			r.Errorf("%q: got %q, %v; want %s", typed, got, err, want)
		}
	}
	for typed, want := range map[string]string{"out": "outside the workspaces", "shpo": `the projects are "shop"`, "file": "is a file"} {
		_, err := r.ResolveDir(r.Context(), typed)
		r.WantPhrase(err, want)
	}
	r.open(host.OpenRequest{Dir: r.Path("shop/api")}).Want("cwd", r.Path("shop/api"))
}

func testProbe(r *rig) {
	r.Setenv("ANTHROPIC_API_KEY", "dummy")
	r.Config.Agents["signed-out"] = r.Scripted("-signed-out=/absent")
	r.start()
	probed, err := r.Probe(r.Context(), agentName)
	if err != nil || probed.Info.Name != "scriptedagent" || !slices.Contains(probed.KeyVariables, "ANTHROPIC_API_KEY") {
		r.Errorf("got %+v, %v", probed, err)
	}
	_, err = r.Probe(r.Context(), "signed-out")
	r.WantFailure(err, acpclient.SignedOut, "")
	_, err = r.Probe(r.Context(), "nobody")
	r.WantPhrase(err, `no agent "nobody"`)
}

func testPast(r *rig) {
	r.Mkdir("work/sub")
	r.Link("work/out", r.Dir)
	var flags []string
	for id, dir := range map[string]string{
		"a": r.Work, "b": r.Dir, "c": r.Path("work/out"), "d": r.Path("work/gone"), "e": "sub", "f": r.Path("work/sub"),
	} {
		flags = append(flags, "-past", id+","+dir+",title "+id)
	}
	r.start(flags...)
	r.openNew() // it has no prompt, and is not listed
	r.Check(os.Chtimes(r.Path(".scriptedagent/a"), time.Time{}, time.Unix(1000, 0)))

	past, err := r.Past(r.Context(), agentName, "", false)
	r.Check(err)
	if len(past) != 2 || past[0].Title != "title f" || past[1].Title != "title a" {
		r.Fatalf("got %+v", past)
	}
	r.open(host.OpenRequest{Resume: past[0].ID, Dir: past[0].Dir}).Want("history", "history:\ntitle f")
}

func testPastByDirectory(r *rig) {
	r.Mkdir("work/sub")
	agent := r.Scripted("-past", "a,"+r.Path("work/sub")+",hello")
	agent.Harness = "qwen"
	r.Config.Agents["qwen"] = agent
	r.start()
	if past, err := r.Past(r.Context(), "qwen", "", false); len(past) != 1 {
		r.Errorf("got %v, %v", past, err)
	}
}

func testPastNotOffered(r *rig) {
	r.start("-no-list")
	_, err := r.Past(r.Context(), agentName, "", false)
	r.WantPhrase(err, "claude cannot list")
}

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
	planner := r.scripted()
	planner.Mode = "plan"
	r.cfg.Agents["planner"], r.cfg.Agents["missing"] = planner, config.Agent{Command: []string{"no-such-harness"}}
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
	r.mkdir("work/my app")
	r.mkdir("shop/api")
	r.write("work/file", "")
	r.link("work/out", r.home)
	r.cfg.Projects = map[string]string{"shop": r.path("shop")}
	r.start()
	for typed, want := range map[string]string{"": "work", "my app": "work/my app", "~/work": "work", "shop/api": "shop/api"} {
		if got, err := r.ResolveDir(r.Context(), typed); got != r.path(want) {
			r.Errorf("%q: got %q, %v; want %s", typed, got, err, want)
		}
	}
	for typed, want := range map[string]string{"out": "outside the workspaces", "shpo": `the projects are "shop"`, "file": "is a file"} {
		_, err := r.ResolveDir(r.Context(), typed)
		r.wantPhrase(err, want)
	}
	r.open(host.OpenRequest{Dir: r.path("shop/api")}).want("cwd", r.path("shop/api"))
}

func testProbe(r *rig) {
	r.Setenv("ANTHROPIC_API_KEY", "dummy")
	r.cfg.Agents["signed-out"] = r.scripted("-signed-out=/absent")
	r.start()
	probed, err := r.Probe(r.Context(), agentName)
	if err != nil || probed.Info.Name != "scriptedagent" || !slices.Contains(probed.KeyVariables, "ANTHROPIC_API_KEY") {
		r.Errorf("got %+v, %v", probed, err)
	}
	_, err = r.Probe(r.Context(), "signed-out")
	r.wantFailure(err, acpclient.SignedOut, "")
	_, err = r.Probe(r.Context(), "nobody")
	r.wantPhrase(err, `no agent "nobody"`)
}

func testPast(r *rig) {
	r.mkdir("work/sub")
	r.link("work/out", r.home)
	var flags []string
	for id, dir := range map[string]string{
		"a": r.work, "b": r.home, "c": r.path("work/out"), "d": r.path("work/gone"), "e": "sub", "f": r.path("work/sub"),
	} {
		flags = append(flags, "-past", id+","+dir+",title "+id)
	}
	r.start(flags...)
	r.openNew() // it has no prompt, and is not listed
	r.check(os.Chtimes(r.path(".scriptedagent/a"), time.Time{}, time.Unix(1000, 0)))

	past, err := r.Past(r.Context(), agentName, "", false)
	r.check(err)
	if len(past) != 2 || past[0].Title != "title f" || past[1].Title != "title a" {
		r.Fatalf("got %+v", past)
	}
	r.open(host.OpenRequest{Resume: past[0].ID, Dir: past[0].Dir}).want("history", "history:\ntitle f")
}

func testPastByDirectory(r *rig) {
	r.mkdir("work/sub")
	agent := r.scripted("-past", "a,"+r.path("work/sub")+",hello")
	agent.Harness = "qwen"
	r.cfg.Agents["qwen"] = agent
	r.start()
	if past, err := r.Past(r.Context(), "qwen", "", false); len(past) != 1 {
		r.Errorf("got %v, %v", past, err)
	}
}

func testPastNotOffered(r *rig) {
	r.start("-no-list")
	_, err := r.Past(r.Context(), agentName, "", false)
	r.wantPhrase(err, "claude cannot list")
}

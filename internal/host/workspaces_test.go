package host

import (
	"os"
	"slices"
	"testing"

	"github.com/acpbot/acpbot/acpclient"
)

func TestResolveDir(t *testing.T) {
	r := newRig(t)
	for _, dir := range []string{"work/my app/src", "work/shop", "work/..dots", "work-old", "shop/api", "outside/deep"} {
		r.Mkdir(dir)
	}
	r.Write("work/file", "")
	r.Link("work/in", "my app/src")
	r.Link("work/out", "../outside/deep")
	r.Link("work/loop", "loop")
	r.Link("alias", "work")
	r.Config.Workspaces, r.Config.Projects = []string{r.Path("alias")}, map[string]string{"shop": r.Path("shop")}
	r.Config.DataDir = r.Path("work/data")

	for typed, want := range map[string]string{
		"": "work", ".": "work", "~/work/": "work", r.Path("alias"): "work", "..dots": "work/..dots",
		"my app": "work/my app", "in": "work/my app/src", "in/..": "work/my app",
		"shop": "shop", "shop/api": "shop/api", "~/shop": "shop", "./shop": "work/shop",
	} {
		if got, err := r.local().ResolveDir(t.Context(), typed); got != r.Path(want) {
			t.Errorf("%q: got %q, %v; want %s", typed, got, err, want)
		}
	}
	const outside = "outside the workspaces"
	for typed, want := range map[string]string{
		"..": outside, "~": outside, "~/work-old": outside, "out": outside, "out/..": outside, "shop/..": outside,
		"~/absent": outside, "absent/../out": outside,
		"~/work/absent": "does not exist", "~/work/loop": "does not exist", "~/work/a\x00b": "does not exist",
		"shpo": `the projects are "shop"`, "file": "is a file", "data": "hidden from agents",
	} {
		_, err := r.local().ResolveDir(t.Context(), typed)
		r.WantPhrase(err, want)
	}

	r.Check(os.RemoveAll(r.Path("shop")))
	r.Link("shop", "outside")
	_, err := r.local().ResolveDir(t.Context(), "shop")
	r.WantPhrase(err, outside)
}

func TestResolveDirWithoutAWorkspace(t *testing.T) {
	r := newRig(t)
	r.Config.Workspaces = nil
	for _, typed := range []string{"", "app", r.Work} {
		_, err := r.local().ResolveDir(t.Context(), typed)
		r.WantPhrase(err, "No workspace is set")
	}
}

func TestResolvePaths(t *testing.T) {
	r := newRig(t)
	t.Chdir(r.Work)
	r.Mkdir("work/src/deep")
	r.Link("work/in", "src/deep")
	r.Link("work/out", r.Dir)
	r.Link("work/dangling", "../new.txt")
	r.Link("work/innocent", ".env")
	r.Link("work/loop", "loop")
	r.Config.DataDir = r.Path("work/data")
	inside := func(path string) acpclient.ResolvedPath { return acpclient.ResolvedPath{Inside: true, Path: path} }
	outside := func(name string) acpclient.ResolvedPath { return acpclient.ResolvedPath{Path: r.Path(name)} }

	for _, test := range []struct {
		dir, path string
		want      acpclient.ResolvedPath
	}{
		{"", r.Path("work/new/a.txt"), inside("new/a.txt")},
		{"", "in/new.txt", inside("src/deep/new.txt")},
		{"", "innocent", inside(".env")},
		{"src", "../a.txt", inside("a.txt")},
		{r.Dir, "a.txt", outside("a.txt")},
		{"", "out/new/a.txt", outside("new/a.txt")},
		{"", "dangling", outside("new.txt")},
		{"", "../work-old/a.txt", outside("work-old/a.txt")},
		{"", "~/a.txt", outside("a.txt")},
		{"", "~root/a.txt", outside("work/~root/a.txt")},
		{"", "in/../../a.txt", outside("work/a.txt")},
		{"", "loop/a.txt", outside("work/loop/a.txt")},
		{"", "data/db", outside("work/data/db")},
		{"", "/proc/self/cwd/a.txt", acpclient.ResolvedPath{Path: "/proc/self/cwd/a.txt"}},
	} {
		got := r.local().workspaces().resolvePaths(r.Work, acpclient.ToolCall{Dir: test.dir, Paths: []string{test.path}})
		if !slices.Equal(got, []acpclient.ResolvedPath{test.want}) {
			t.Errorf("%q in %q: got %v, want %v", test.path, test.dir, got, test.want)
		}
	}
}

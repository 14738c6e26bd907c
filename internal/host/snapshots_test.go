//go:build unix

package host

import (
	"slices"
	"strings"
	"testing"

	"github.com/acpbot/acpbot/internal/checkout"
)

func TestSnapshotFindsItsRoot(t *testing.T) {
	r := newRig(t)
	r.Mkdir("work/app/src")
	want := func(root, top string) {
		t.Helper()
		got, err := r.local().Snapshot(t.Context(), r.Path("work/app/src"), "keeper")
		if err != nil || got.Root != root || got.Top != top || got.IsZero() != (root == "") {
			t.Errorf("got %+v, %v; want the root %q and the top %q", got, err, root, top)
		}
	}
	want("", "")
	r.Mkdir(".git")
	want(r.Path("work/app/src"), r.Dir)
	r.Mkdir("work/app/.git")
	want(r.Path("work/app"), r.Path("work/app"))

	_, err := r.local().Snapshot(t.Context(), r.Dir, "keeper")
	r.WantPhrase(err, "outside the workspaces")
	_, err = r.local().Reverse(t.Context(), checkout.Reversal{Span: checkout.Span{After: checkout.Snapshot{Root: r.Dir}}}, "keeper")
	r.WantPhrase(err, "outside the workspaces")
}

func TestDiffKeepsSecrets(t *testing.T) {
	r := newRig(t)
	r.Mkdir("work/.git")
	r.Mkdir("work/app/conf")
	r.Config.DataDir, r.Config.Context.Exclude = r.Path("work/data"), []string{"conf/*"}
	before, err := r.local().Snapshot(t.Context(), r.Work, "keeper")
	r.Check(err)
	r.Write("work/app/conf/token", "secret")
	r.Write("work/data/db", "secret")
	r.Write("work/app/main.go", "public")
	after, err := r.local().Snapshot(t.Context(), r.Work, "keeper")
	r.Check(err)
	patch, err := r.local().Diff(t.Context(), checkout.Span{Before: before, After: after})
	r.Check(err)
	if text := string(patch.Text); strings.Contains(text, "secret") || !strings.Contains(text, "+public") || !slices.Equal(patch.Withheld, []string{"app/conf/token"}) {
		t.Errorf("got %s, withheld %q", text, patch.Withheld)
	}
}

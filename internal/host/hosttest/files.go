package hosttest

import (
	"bytes"
	"encoding/json"
	"io"
	"math/rand/v2"
	"os"
	"slices"
	"strings"

	"github.com/acpbot/acpbot/acpclient/acptest"
	"github.com/acpbot/acpbot/internal/checkout"
	"github.com/acpbot/acpbot/internal/host"
	"github.com/acpbot/acpbot/internal/locale"
)

func noise() io.Reader { return rand.NewChaCha8([32]byte{}) }

// largeImage returns bytes that pass for a PNG, and do not compress.
func (r *rig) largeImage() []byte {
	data, err := io.ReadAll(io.MultiReader(strings.NewReader("\x89PNG\r\n\x1a\n"), io.LimitReader(noise(), large)))
	r.Check(err)
	return data
}

func testAttachments(r *rig) {
	r.start("-media")
	image := r.largeImage()
	file, err := r.Stash(r.Context(), "../shot.png", "text/plain", bytes.NewReader(image))
	if err != nil || file.Name != "shot.png" || file.MIME != "image/png" {
		r.Fatalf("got %+v, %v", file, err)
	}
	c := r.openNew()
	c.Send("say seen", file)
	c.Rest()

	type block struct{ Data []byte }
	var params struct{ Prompt []block }
	trace := acptest.ReadTrace(r.T, r.Path("trace"))
	r.Check(json.Unmarshal(trace[len(trace)-1].Params, &params))
	if !slices.ContainsFunc(params.Prompt, func(b block) bool { return bytes.Equal(b.Data, image) }) {
		r.Errorf("the harness was not sent the image: %.300s", trace[len(trace)-1].Params)
	}

	_, err = r.Stash(r.Context(), "endless", "", noise())
	r.WantError(err, host.ErrFileTooLarge)
}

func testReadFile(r *rig) {
	image := r.largeImage()
	r.Write("work/out/plot", string(image))
	r.Write("work/.env", "secret")
	r.Write("work/huge", "")
	r.Check(os.Truncate(r.Path("work/huge"), host.MaxFile+1))
	r.Config.Context.Exclude = []string{"**/.env*"}
	r.start()
	media, err := r.ReadFile(r.Context(), r.Work, "out/plot")
	if err != nil || media.Name != "plot" || media.MIME != "image/png" || !bytes.Equal(media.Data, image) {
		r.Errorf("got %q, %q, %d bytes, %v", media.Name, media.MIME, len(media.Data), err)
	}
	for path, want := range map[string]error{"../a": locale.FileOutside, ".env": locale.FileExcluded, "absent": locale.FileMissing, "huge": locale.FileTooLarge} {
		_, err := r.ReadFile(r.Context(), r.Work, path)
		r.WantError(err, want)
	}
}

// commit makes the workspace a repository whose one file, a, holds "one\n".
func (r *rig) commit() {
	r.Write("work/a", "one\n")
	r.git("init", "-qb", "main")
	r.git("add", "a")
	r.git("commit", "-qm", "first")
}

func (r *rig) snapshot() checkout.Snapshot {
	r.Helper()
	snapshot, err := r.Snapshot(r.Context(), r.Work, "keeper")
	r.Check(err)
	return snapshot
}

func testUndo(r *rig) {
	r.start()
	if snapshot := r.snapshot(); !snapshot.IsZero() {
		r.Errorf("outside a checkout: %+v", snapshot)
	}
	_, err := r.Snapshot(r.Context(), r.Dir, "keeper")
	r.WantError(err, locale.DirOutside)

	r.commit()
	span := checkout.Span{Before: r.snapshot()}
	r.Write("work/a", "two\n")
	r.Write("work/b", "new\n")
	span.After = r.snapshot()
	files := []checkout.File{{Path: "a", Kind: checkout.Modified, Added: 1, Removed: 1}, {Path: "b", Kind: checkout.Created, Added: 1}}
	if difference, err := r.Compare(r.Context(), span); !slices.Equal(difference.Files, files) {
		r.Errorf("got %+v, %v", difference, err)
	}
	if patch, err := r.Diff(r.Context(), span); !bytes.Contains(patch.Text, []byte("-one\n+two\n")) {
		r.Errorf("got %s, %v", patch.Text, err)
	}

	reverse := func(reversal checkout.Reversal, a, b string, conflicts ...string) {
		r.Helper()
		reversal.Span = span
		if reversed, err := r.Reverse(r.Context(), reversal, "keeper"); err != nil || !slices.Equal(reversed.Conflicts, conflicts) {
			r.Errorf("%s: got %+v, %v", reversal.Key, reversed, err)
		}
		r.WantText("work/a", a)
		r.WantText("work/b", b)
	}
	reverse(checkout.Reversal{Key: "none", Only: []string{}}, "two\n", "new\n")
	r.Write("work/a", "three\n")
	reverse(checkout.Reversal{Key: "conflict"}, "three\n", "new\n", "a")
	r.Write("work/a", "two\n")
	reverse(checkout.Reversal{Key: "all"}, "one\n", "")
	reverse(checkout.Reversal{Key: "all"}, "one\n", "")
}

func testWorktrees(r *rig) {
	r.commit()
	r.start()
	_, err := r.AddWorktree(r.Context(), agentName, r.Work, "../w")
	r.WantError(err, locale.WorktreeBadName)
	w, err := r.AddWorktree(r.Context(), agentName, r.Work, "w")
	r.Check(err)
	c := r.open(host.OpenRequest{Dir: w.Dir, Mode: "auto"})
	c.Want("edit a; cwd", "unasked\n"+r.Path("trees/w"))
	c.Close()
	r.WantText("work/a", "one\n")

	if cleared, err := r.ClearWorktree(r.Context(), agentName, w, false); !cleared.Unmerged {
		r.Errorf("before the merge: %+v, %v", cleared, err)
	}
	if merged, err := r.Merge(r.Context(), agentName, w, "Work"); merged.Into != "main" || merged.Files != 1 || merged.Commit == "" {
		r.Errorf("merged %+v, %v", merged, err)
	}
	r.WantText("work/a", "edited\n")
	if cleared, err := r.ClearWorktree(r.Context(), agentName, w, false); err != nil || cleared.Unmerged {
		r.Errorf("after the merge: %+v, %v", cleared, err)
	}
	r.WantText("trees/w/a", "")
}

package worktree

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/acpbot/acpbot/internal/checkout"
)

// salvage gives refs to the commits that only the reflogs of a worktree and its branch hold, and returns
// the directory of those refs, if there are any. Such commits do not stop a removal, since every amend leaves one.
func (r *repository) salvage(ctx context.Context, w checkout.Worktree, present bool) (string, error) {
	g, head := r.in(w.Path), "HEAD"
	if !present {
		g, head = r.git, "worktrees/"+filepath.Base(w.Path)+"/HEAD"
	}
	visited, err := g.line(ctx, "rev-list", "--ignore-missing", "--walk-reflogs", head, heads+w.Branch, "--")
	if err != nil {
		return "", err
	}
	strays, err := r.reading(visited).line(ctx, "rev-list", "--children", "--stdin", "--not", "--all")
	if err != nil {
		return "", err
	}
	dir := "refs/" + w.Branch
	var updates strings.Builder
	for line := range strings.Lines(strays) {
		if commit, _, hasChild := strings.Cut(strings.TrimSpace(line), " "); !hasChild {
			fmt.Fprintf(&updates, "update %s/%.12s %s\n", dir, commit, commit)
		}
	}
	if err := r.reading(updates.String()).do(ctx, "update-ref", "--stdin"); err != nil {
		return "", err
	}
	// An interrupted attempt may have made them.
	if saved, err := r.line(ctx, "for-each-ref", "--count=1", dir); err != nil || saved == "" {
		return "", err
	}
	return dir, nil
}

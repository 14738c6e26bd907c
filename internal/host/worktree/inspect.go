package worktree

import (
	"context"
	"path"
	"path/filepath"
	"strings"

	"github.com/acpbot/acpbot/internal/checkout"
)

// inspect says what would be lost with a checkout's files, and with the repositories nested in it.
func inspect(ctx context.Context, g git, withheld func(change) bool, halfRemoved bool) (found checkout.Cleared, err error) {
	work := checkout.Cleared{Unmerged: true}
	changes, err := g.status(ctx, ignoredDirs)
	if err != nil {
		return found, err
	}
	for _, c := range changes {
		if c.state == ignored || withheld(c) {
			found.Ignored = append(found.Ignored, c.path)
		} else if !halfRemoved || !c.isMissing() {
			return work, nil
		}
	}
	x, err := g.index(ctx)
	if err != nil {
		return found, err
	}
	if edited, err := g.differing(ctx, "HEAD", x.unwatched); err != nil || len(edited) > 0 {
		return checkout.Cleared{Unmerged: err == nil}, err
	}
	files, err := g.everyFile(ctx, ".")
	if err != nil {
		return found, err
	}
	submodules := setOf(x.submodules)
	for _, name := range files {
		if submodules.holdsParentOf(name) { // Git overlooks files in a submodule that is not checked out
			return work, nil
		}
		if !strings.HasSuffix(name, "/") {
			continue
		}
		nested := g.in(filepath.Join(g.dir, name))
		inner, err := inspect(ctx, nested, func(change) bool { return false }, halfRemoved)
		if err == nil && !inner.Unmerged {
			inner.Unmerged, err = nested.hasOwnCommits(ctx)
		}
		if err != nil || inner.Unmerged {
			return inner, err
		}
		for _, file := range inner.Ignored {
			found.Ignored = append(found.Ignored, name+file)
		}
	}
	return found, nil
}

// everyFile lists the files in a directory, tracked or not. A nested repository is one entry, which ends with a slash.
func (g git) everyFile(ctx context.Context, dir string) ([]string, error) {
	scratch, discard, err := g.withEmptyIndex()
	if err != nil {
		return nil, err
	}
	defer discard()
	return scratch.list(ctx, "ls-files", "-z", "--others", "--", dir)
}

// hasOwnCommits reports whether a repository has commits that none of its remotes is known to have.
func (g git) hasOwnCommits(ctx context.Context) (bool, error) {
	commit, err := g.line(ctx, "rev-list", "--max-count=1", "--all", "--reflog", "--not", "--remotes")
	return commit != "", err
}

// keepsSubmoduleCommits looks into the submodules' repositories, which go with a worktree even if none is checked out.
func (g git) keepsSubmoduleCommits(ctx context.Context) (bool, error) {
	dir, err := g.line(ctx, "rev-parse", "--absolute-git-dir")
	if err != nil {
		return false, err
	}
	asFiles := g.in(dir).with("GIT_DIR="+dir, "GIT_WORK_TREE="+dir)
	files, err := asFiles.everyFile(ctx, "modules")
	if err != nil {
		return false, err
	}
	exists := setOf(files)
	for _, name := range files {
		module := path.Dir(name)
		if path.Base(name) != "HEAD" || !exists[module+"/config"] {
			continue
		}
		if own, err := asFiles.with("GIT_DIR=" + filepath.Join(dir, module)).hasOwnCommits(ctx); err != nil || own {
			return own, err
		}
	}
	return false, nil
}

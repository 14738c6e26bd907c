package worktree

import (
	"context"
	"path/filepath"
	"strings"

	"github.com/acpbot/acpbot/internal/checkout"
)

type state byte

// The states are spelt as "git status --porcelain=v2" spells them.
const (
	tracked   state = '1'
	unmerged  state = 'u'
	untracked state = '?'
	ignored   state = '!'
)

// A change is a path that differs from HEAD. That of a directory ends with a slash.
type change struct {
	path  string
	state state
	// staged and unstaged are Git's letters for a tracked path, or a dot for no difference.
	staged, unstaged byte
	submodule        bool
}

// isNew reports whether HEAD lacks the path.
func (c change) isNew() bool {
	return c.state == untracked || c.state == tracked && (c.staged == 'A' || c.unstaged == 'A')
}

func (c change) isNestedRepository() bool {
	return c.state == untracked && strings.HasSuffix(c.path, "/")
}

// isMissing reports whether a file's absence is all that has changed.
func (c change) isMissing() bool { return c.state == tracked && c.staged == '.' && c.unstaged == 'D' }

// How status lists ignored files.
const (
	noIgnored   = "--ignored=no"
	ignoredDirs = "--ignored=matching"
	eachIgnored = "--ignored=traditional"
)

func (g git) status(ctx context.Context, listIgnored string) ([]change, error) {
	records, err := g.list(ctx, "status", "--porcelain=v2", "-z", "--no-renames", "--untracked-files=all", "--ignore-submodules=none", listIgnored)
	fieldCount := map[state]int{tracked: 9, unmerged: 11, untracked: 2, ignored: 2}
	var changes []change
	for _, record := range records {
		c := change{state: state(record[0])}
		fields := strings.SplitN(record, " ", fieldCount[c.state])
		if len(fields) == 0 { // a header
			continue
		}
		c.path = fields[len(fields)-1]
		if len(fields) > 3 && len(fields[1]) == 2 {
			c.staged, c.unstaged, c.submodule = fields[1][0], fields[1][1], strings.HasPrefix(fields[2], "S")
		}
		changes = append(changes, c)
	}
	return changes, err
}

// An index is the content of a checkout's index.
type index struct {
	// entries are in the form that update-index reads.
	entries    []string
	submodules []string
	// unwatched are the files that status has been told to overlook.
	unwatched []string
}

func (g git) index(ctx context.Context) (index, error) {
	sparse, _, err := g.ask(ctx, "config", "--type=bool", "core.sparseCheckout")
	if err != nil {
		return index{}, err
	}
	records, err := g.list(ctx, "ls-files", "-z", "--stage", "-v")
	var x index
	for _, record := range records {
		tag, entry, _ := strings.Cut(record, " ")
		_, name, _ := strings.Cut(entry, "\t")
		x.entries = append(x.entries, entry)
		if strings.HasPrefix(entry, gitlinkMode) {
			x.submodules = append(x.submodules, name)
		} else if tag == "h" || strings.EqualFold(tag, "s") && sparse != "true" {
			x.unwatched = append(x.unwatched, name)
		}
	}
	return x, err
}

const gitlinkMode = "160000"

// differing returns those of the files that are not as in the commit. It stores none of their contents.
func (g git) differing(ctx context.Context, commit string, files []string) ([]string, error) {
	if len(files) == 0 {
		return nil, nil
	}
	scratch, discard, err := g.withEmptyIndex()
	if err != nil {
		return nil, err
	}
	defer discard()
	if err := scratch.do(ctx, "read-tree", commit); err != nil {
		return nil, err
	}
	if err := scratch.updateIndex(ctx, files, "--add", "--remove", "--replace", "--info-only", "--stdin"); err != nil {
		return nil, err
	}
	return scratch.list(ctx, "diff-index", "--cached", "-z", "--name-only", commit, "--")
}

// withheld reports whether a change is a new file that counts as ignored.
func (e *Engine) withheld(w checkout.Worktree, c change) bool {
	if !c.isNew() || c.isNestedRepository() {
		return false
	}
	fromDir, err := filepath.Rel(w.Dir, filepath.Join(w.Path, c.path))
	return e.Excluded(c.path) || err == nil && filepath.IsLocal(fromDir) && e.Excluded(filepath.ToSlash(fromDir))
}

func paths(changes []change, keep func(change) bool) (kept []string) {
	for _, c := range changes {
		if keep(c) {
			kept = append(kept, c.path)
		}
	}
	return kept
}

type pathSet map[string]bool

func setOf(paths []string) pathSet {
	set := make(pathSet, len(paths))
	for _, p := range paths {
		set[p] = true
	}
	return set
}

// holdsParentOf reports whether one of the directories above name is in the set.
func (s pathSet) holdsParentOf(name string) bool {
	for dir := range checkout.Parents(name) {
		if s[dir] {
			return true
		}
	}
	return false
}

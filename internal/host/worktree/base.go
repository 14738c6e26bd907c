package worktree

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/acpbot/acpbot/internal/checkout"
	"github.com/acpbot/acpbot/internal/locale"
)

// A base is what a worktree goes back to.
type base struct {
	// git runs in the checkout that has it, if checkedOut is set.
	git
	checkedOut  bool
	branch, tip string
}

func (e *Engine) findBase(ctx context.Context, r *repository, w checkout.Worktree) (base, error) {
	holder, found, err := r.holderOf(ctx, w)
	if err != nil {
		return base{}, err
	}
	b := base{git: r.git, checkedOut: found, branch: w.Base}
	name := heads + w.Base
	if found {
		if !e.Permitted(holder.dir) {
			return base{}, locale.WorktreeOutside.With(holder.dir)
		}
		b.git, name = holder, "HEAD"
		err = holder.checkSettled(ctx, mergeHead, cherryPickHead, revertHead)
	} else {
		err = r.checkNotRebased(ctx, w.Base)
	}
	if err != nil {
		return base{}, err
	}
	if b.tip, err = b.resolve(ctx, name); err == nil && b.tip == "" {
		err = locale.WorktreeBaseGone.With(w.Base, w.Branch)
	}
	return b, err
}

// holderOf returns the checkout that has a worktree's base, if any does.
func (r *repository) holderOf(ctx context.Context, w checkout.Worktree) (holder git, found bool, err error) {
	// The original is asked first: the list misnames a checkout whose repository lies elsewhere.
	origin, err := r.top(ctx, w.From)
	if w.Base == "" || err != nil && !errors.Is(err, locale.WorktreeNoRepository) {
		return origin, err == nil, err
	}
	if err == nil {
		branch, err := origin.branch(ctx)
		if err != nil {
			return git{}, false, err
		}
		if branch == w.Base {
			// If the original is gone, this may be another repository around it.
			if ours, err := origin.resolve(ctx, heads+w.Branch); err != nil || ours != "" {
				return origin, true, err
			}
		}
	}
	for _, c := range r.checkouts {
		if c.branch == w.Base {
			return r.in(c.path), true, nil
		}
	}
	return git{}, false, nil
}

// checkNotRebased refuses a branch that no checkout has only because one is rebasing it.
func (r *repository) checkNotRebased(ctx context.Context, branch string) error {
	named, err := r.reading(heads+branch+"\n").line(ctx, "hash-object", "--stdin")
	if err != nil {
		return err
	}
	for _, c := range r.checkouts {
		if c.branch != "" {
			continue
		}
		if rebased, err := r.in(c.path).rebasing(ctx); err != nil {
			return err
		} else if rebased == named {
			return locale.WorktreeInProgress.With("rebase", c.path)
		}
	}
	return nil
}

// survey returns the uncommitted changes that a move to result would overwrite, ignored files included.
// Those that arrived are in that state already, as an interrupted move leaves them.
func (b base) survey(ctx context.Context, result string, files []string) (obstacles, arrived []string, err error) {
	if !b.checkedOut {
		return nil, nil, nil
	}
	changes, err := b.status(ctx, eachIgnored)
	if err != nil {
		return nil, nil, err
	}
	written, above := setOf(files), pathSet{}
	for _, file := range files {
		for dir := range checkout.Parents(file) {
			above[dir] = true
		}
	}
	var onDisk, staged []string
	for _, c := range changes {
		name, isDir := strings.CutSuffix(c.path, "/")
		switch {
		case c.state == unmerged:
			obstacles = append(obstacles, c.path)
		case !written[name] && !above[name] && !written.holdsParentOf(name), c.isMissing():
		case isDir, c.submodule, !written[name], c.state == tracked && c.staged != '.' && c.unstaged != '.':
			obstacles = append(obstacles, c.path)
		case c.unstaged == '.':
			staged = append(staged, name)
		default:
			onDisk = append(onDisk, name)
		}
	}
	different, err := b.differing(ctx, result, onDisk)
	if err != nil {
		return nil, nil, err
	}
	if len(staged) > 0 {
		inIndex, err := b.list(ctx, "diff-index", "--cached", "-z", "--name-only", result, "--")
		if err != nil {
			return nil, nil, err
		}
		different = append(different, inIndex...)
	}
	differs := setOf(different)
	for _, name := range slices.Concat(onDisk, staged) {
		if differs[name] {
			obstacles = append(obstacles, name)
		}
	}
	slices.Sort(obstacles)
	return slices.Compact(obstacles), onDisk, nil
}

// fastForward moves the base, and with it any checkout that has it.
func (b base) fastForward(ctx context.Context, result string, arrived []string) error {
	if !b.checkedOut {
		return b.do(ctx, "update-ref", "-m", "acpbot: merge", heads+b.branch, result, b.tip)
	}
	if err := b.updateIndex(ctx, arrived, "--add", "--remove", "--replace", "--stdin"); err != nil {
		return err
	}
	return b.with("GIT_REFLOG_ACTION=acpbot").do(ctx, "merge", "--quiet", "--ff-only",
		"--no-overwrite-ignore", "--no-autostash", "--no-squash", "--no-verify-signatures", result)
}

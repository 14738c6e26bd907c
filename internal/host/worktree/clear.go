package worktree

import (
	"context"
	"slices"
	"strings"

	"github.com/acpbot/acpbot/internal/checkout"
)

// removing is the reason for which a worktree is locked while it is deleted.
// It tells a later call that missing files are not the session's work.
const removing = "acpbot is removing it"

// Clear removes a worktree and its branch, unless work would be lost. Ignored files stop it, unless dropIgnored is set.
func (e *Engine) Clear(ctx context.Context, w checkout.Worktree, dropIgnored bool) (checkout.Cleared, error) {
	r, present, err := e.open(ctx, w)
	if err != nil {
		return checkout.Cleared{}, err
	}
	defer r.release()
	own, known := r.at(w.Path)
	tip, err := r.resolve(ctx, heads+w.Branch)
	if err != nil {
		return checkout.Cleared{}, err
	}
	if lacks, err := r.baseLacks(ctx, w, tip, own.head); err != nil || lacks {
		return checkout.Cleared{Unmerged: lacks}, err
	}
	if present {
		found, err := inspect(ctx, r.in(w.Path), func(c change) bool { return e.withheld(w, c) }, own.lockReason == removing)
		if err == nil && !found.Unmerged {
			found.Unmerged, err = r.in(w.Path).keepsSubmoduleCommits(ctx)
		}
		if err != nil || found.Unmerged {
			return checkout.Cleared{Unmerged: found.Unmerged}, err
		}
		if len(found.Ignored) > 0 && !dropIgnored {
			slices.Sort(found.Ignored)
			return found, nil
		}
	}
	saved, err := r.salvage(ctx, w, present)
	if err != nil {
		return checkout.Cleared{}, err
	}
	if known {
		if err := r.remove(ctx, own); err != nil {
			return checkout.Cleared{}, err
		}
	}
	if tip == "" || slices.ContainsFunc(r.checkouts, func(c listed) bool { return c.branch == w.Branch && c.path != w.Path }) {
		return checkout.Cleared{Saved: saved}, nil
	}
	return checkout.Cleared{Saved: saved}, r.do(ctx, "update-ref", "-d", heads+w.Branch, tip)
}

func (r *repository) remove(ctx context.Context, own listed) error {
	if own.lockReason != removing { // this fails if a person has locked it
		if err := r.do(ctx, "worktree", "lock", "--reason", removing, own.path); err != nil {
			return err
		}
	}
	return r.do(ctx, "worktree", "remove", "--force", "--force", own.path)
}

// baseLacks reports whether any of the commits is not merged. If the base is gone, the original checkout's HEAD stands in.
func (r *repository) baseLacks(ctx context.Context, w checkout.Worktree, commits ...string) (lacks bool, err error) {
	var tip string
	if w.Base != "" {
		if tip, err = r.resolve(ctx, heads+w.Base); err != nil {
			return false, err
		}
	}
	if tip == "" {
		origin, err := r.top(ctx, w.From)
		if err != nil {
			return false, err
		}
		if tip, err = origin.resolve(ctx, "HEAD"); err != nil || tip == "" {
			return err == nil, err
		}
	}
	for _, commit := range commits {
		if strings.Trim(commit, "0") == "" { // an unborn branch is listed with zeros
			continue
		}
		if held, err := r.holds(ctx, tip, commit); err != nil || !held {
			return err == nil, err
		}
	}
	return false, nil
}

package host

import (
	"context"
	"os"
	"path/filepath"
	"regexp"

	"github.com/acpbot/acpbot/internal/checkout"
	"github.com/acpbot/acpbot/internal/host/worktree"
	"github.com/acpbot/acpbot/internal/locale"
	"github.com/acpbot/acpbot/internal/policy"
)

// AddWorktree implements [Worktrees].
func (l *Local) AddWorktree(ctx context.Context, agent, dir, name string) (checkout.Worktree, error) {
	dir, err := l.workspaces().resolveDir(dir)
	if err != nil {
		return checkout.Worktree{}, err
	}
	if !regexp.MustCompile(`^[\pL\pN_][\pL\pN_.-]*$`).MatchString(name) {
		return checkout.Worktree{}, locale.WorktreeBadName.With(name)
	}
	path := filepath.Join(l.workspaces().worktrees, name)
	engine, err := l.worktreeEngine(agent, path)
	if err != nil {
		return checkout.Worktree{}, err
	}
	// Git would let other accounts read it.
	if err := os.MkdirAll(l.workspaces().worktrees, 0o700); err != nil {
		return checkout.Worktree{}, locale.WorktreeDirUnfit.With(l.workspaces().worktrees)
	}
	return engine.Add(ctx, dir, path)
}

// Merge implements [Worktrees].
func (l *Local) Merge(ctx context.Context, agent string, w checkout.Worktree, message string) (checkout.Merged, error) {
	engine, err := l.worktreeEngine(agent, w.Path)
	if err != nil {
		return checkout.Merged{}, err
	}
	return engine.Merge(ctx, w, message)
}

// ClearWorktree implements [Worktrees].
func (l *Local) ClearWorktree(ctx context.Context, agent string, w checkout.Worktree, dropIgnored bool) (checkout.Cleared, error) {
	engine, err := l.worktreeEngine(agent, w.Path)
	if err != nil {
		return checkout.Cleared{}, err
	}
	return engine.Clear(ctx, w, dropIgnored)
}

// worktreeEngine returns an engine that runs git as the agent would be run, for the worktree at path.
func (l *Local) worktreeEngine(agent, path string) (*worktree.Engine, error) {
	a, err := l.agent(agent)
	if err != nil {
		return nil, err
	}
	w := l.workspaces()
	if target, sure := follow(path); !sure || target != path || !w.inWorktree(path) || withinAny(w.private, path) {
		return nil, locale.WorktreeDirUnfit.With(path)
	}
	runner := agentGit{path: a.lookPath("git"), env: a.env}
	if runner.path == "" {
		return nil, locale.WorktreeNoGit
	}
	if a.view != nil && l.isolation() == nil {
		runner.view = a.view
	}
	return &worktree.Engine{
		Runner:    runner,
		Locks:     &l.repositories,
		Permitted: func(top string) bool { return withinAny(w.roots, top) && !withinAny(w.private, top) },
		Excluded:  policy.Policy{Exclude: w.exclude}.Sensitive,
	}, nil
}

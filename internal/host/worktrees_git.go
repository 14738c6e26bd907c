package host

import (
	"context"
	"io"
	"maps"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/acpbot/acpbot/internal/host/isolation"
	"github.com/acpbot/acpbot/internal/host/worktree"
	"github.com/acpbot/acpbot/internal/locale"
)

// The bounds on one run of git, whose filters and merge drivers may be anything.
const (
	agentGitMinutes   = 5
	agentGitOutputMiB = 256
)

// agentGit runs git with an agent's environment, and sees no more than the agent.
type agentGit struct {
	path string
	env  environment
	view *isolation.View
}

// Run implements [worktree.Runner].
func (g agentGit) Run(ctx context.Context, c worktree.Command) (worktree.Result, error) {
	if err := ctx.Err(); err != nil {
		return worktree.Result{}, err
	}
	env := maps.Clone(g.env)
	for _, name := range []string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"} { // these would name another checkout
		delete(env, name)
	}
	env.set(c.Env)
	p, err := isolation.Start(isolation.Command{Path: g.path, Args: append([]string{"git"}, c.Args...), Env: env.list(), Dir: "/", View: g.view})
	if err != nil {
		return worktree.Result{}, locale.WorktreeGitStopped.With(err.Error())
	}
	defer p.CloseOutput()
	ctx, cancel := context.WithTimeoutCause(ctx, agentGitMinutes*time.Minute, locale.WorktreeGitOverran.With(agentGitMinutes, agentGitOutputMiB))
	defer cancel()
	context.AfterFunc(ctx, func() {
		p.Kill()
		p.CloseOutput()
		_ = p.Stdin.Close()
	})

	var stdout, stderr strings.Builder
	var pipes sync.WaitGroup
	for from, to := range map[*os.File]*strings.Builder{p.Stdout: &stdout, p.Stderr: &stderr} {
		pipes.Go(func() {
			if _, err := io.CopyN(to, from, agentGitOutputMiB<<20); err == nil {
				cancel()
			}
		})
	}
	_, _ = io.WriteString(p.Stdin, c.Stdin) // git's status tells if it stopped reading
	_ = p.Stdin.Close()
	status := p.Wait()
	pipes.Wait()
	if max(stdout.Len(), stderr.Len()) == agentGitOutputMiB<<20 {
		return worktree.Result{}, locale.WorktreeGitOverran.With(agentGitMinutes, agentGitOutputMiB)
	}
	if ctx.Err() != nil {
		return worktree.Result{}, context.Cause(ctx)
	}
	exit := exitOf(status)
	if exit.Signal != "" {
		return worktree.Result{}, locale.WorktreeGitStopped.With(status)
	}
	return worktree.Result{Stdout: stdout.String(), Stderr: stderr.String(), Code: int(exit.Code)}, nil
}

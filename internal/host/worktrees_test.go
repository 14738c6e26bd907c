package host

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/acpbot/acpbot/internal/config"
	"github.com/acpbot/acpbot/internal/locale"
)

// newWorktreeRig makes the workspace a repository with one commit, and then runs script in it.
func newWorktreeRig(t *testing.T, script string) *rig {
	r := newRig(t)
	r.Config.WorktreeDir = r.Path("trees")
	cmd := exec.CommandContext(t.Context(), "sh", "-ec", "git init -qb main; echo a >a; git add a; git -c user.name=U -c user.email=u@example.com commit -qm first\n"+script)
	cmd.Dir, cmd.Env = r.Work, []string{"HOME=" + r.Dir, "PATH=" + os.Getenv("PATH")}
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return r
}

func TestWorktreeIsOnlyForItsSession(t *testing.T) {
	r := newWorktreeRig(t, "")
	w, err := r.local().AddWorktree(t.Context(), "claude", r.Work, "w")
	r.Check(err)
	r.open(OpenRequest{Dir: w.Dir})
	if media, err := r.local().ReadFile(t.Context(), w.Dir, "a"); err != nil || string(media.Data) != "a\n" {
		t.Errorf("read %q, %v", media.Data, err)
	}
	if _, err := r.local().ResolveDir(t.Context(), w.Dir); !errors.Is(err, locale.DirInWorktree) {
		t.Errorf("typed: %v", err)
	}
	if _, err := r.local().ReadFile(t.Context(), r.Config.WorktreeDir, "w/a"); !errors.Is(err, locale.DirOutside) {
		t.Errorf("above the worktrees: %v", err)
	}
	if _, err := r.local().AddWorktree(t.Context(), "claude", r.Work, "../w"); !errors.Is(err, locale.WorktreeBadName) {
		t.Errorf("bad name: %v", err)
	}
	w.Path = r.Work
	if _, err := r.local().ClearWorktree(t.Context(), "claude", w, true); !errors.Is(err, locale.WorktreeDirUnfit) {
		t.Errorf("clearing the original: %v", err)
	}
}

func TestWorktreeWithoutGit(t *testing.T) {
	r := newWorktreeRig(t, "")
	r.configure(func(a *config.Agent) { a.Env = map[string]string{"PATH": r.Work} })
	if _, err := r.local().AddWorktree(t.Context(), "claude", r.Work, "w"); !errors.Is(err, locale.WorktreeNoGit) {
		t.Error(err)
	}
}

func TestWorktreeRunsNoHooksAndIsolatesFilters(t *testing.T) {
	for name, isolated := range map[string]bool{"isolated": true, "not isolated": false} {
		t.Run(name, func(t *testing.T) {
			r := newWorktreeRig(t, `mkdir -p .git/hooks .git/info
				for hook in post-checkout post-merge pre-commit reference-transaction post-index-change fsmonitor; do
					printf '#!/bin/sh\necho %s >>"$HOME/ran"\n' $hook >.git/hooks/$hook; chmod +x .git/hooks/$hook
				done
				git config core.fsmonitor "$PWD/.git/hooks/fsmonitor"
				git config commit.gpgSign true; git config gpg.program false
				echo '* filter=peek' >.git/info/attributes
				for way in clean smudge; do git config filter.peek.$way 'echo filter-$(cat "$HOME/data/hidden") >>"$HOME/ran"; cat'; done`)
			r.Write("data/hidden", "seen")
			want := "filter-seen"
			if isolated {
				r.needIsolation()
				want = "filter-"
			}
			w, err := r.local().AddWorktree(t.Context(), "claude", r.Work, "w")
			r.Check(err)
			r.Write("trees/w/a", "changed")
			_, err = r.local().Merge(t.Context(), "claude", w, "Work")
			r.Check(err)
			cleared, err := r.local().ClearWorktree(t.Context(), "claude", w, false)
			r.Check(err)
			if text, _ := os.ReadFile(filepath.Join(r.Work, "a")); string(text) != "changed" || cleared.Unmerged {
				t.Errorf("merged %q, cleared %+v", text, cleared)
			}
			ran, err := os.ReadFile(r.Path("ran"))
			r.Check(err)
			for line := range strings.FieldsSeq(string(ran)) {
				if line != want {
					t.Fatalf("ran %q, want only %q", line, want)
				}
			}
		})
	}
}

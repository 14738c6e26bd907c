package rig

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// WithGit makes git the one program on the bot's PATH.
func WithGit(tb testing.TB) Option {
	tb.Helper()
	dir := scratchDir(tb)
	check(tb, os.Symlink(gitProgram(tb), filepath.Join(dir, "git")))
	return Env("PATH=" + dir)
}

func gitProgram(tb testing.TB) string {
	tb.Helper()
	path, err := exec.LookPath("git")
	check(tb, err)
	return path
}

// TryGit runs git as a person would, in the directory at [Bot.Path]. It returns the output without its last newline.
func (b *Bot) TryGit(dir string, args ...string) (string, error) {
	b.tb.Helper()
	// Maintenance would go on in the background, past the end of the test.
	settings := []string{"-c", "user.name=Test", "-c", "user.email=test@example.org", "-c", "gc.auto=0", "-c", "maintenance.auto=false"}
	cmd := exec.Command(gitProgram(b.tb), append(settings, args...)...)
	cmd.Dir, cmd.Env = b.Path(dir), []string{"HOME=" + b.Home, "PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}
	output, err := cmd.CombinedOutput()
	return strings.TrimSuffix(string(output), "\n"), err
}

// Git is [Bot.TryGit] for a command that must succeed.
func (b *Bot) Git(dir string, args ...string) string {
	b.tb.Helper()
	output, err := b.TryGit(dir, args...)
	if err != nil {
		b.tb.Fatalf("git %q: %v\n%s", args, err, output)
	}
	return output
}

// WantGit checks all that a git command prints in the workspace.
func (b *Bot) WantGit(want string, args ...string) {
	b.tb.Helper()
	if got := b.Git(".", args...); got != want {
		b.tb.Fatalf("git %q printed %q, want %q", args, got, want)
	}
}

// Commit commits all that is in a directory, on the branch main of a new repository if it has none of its own.
func (b *Bot) Commit(dir string) {
	b.tb.Helper()
	if _, err := os.Stat(filepath.Join(b.Path(dir), ".git")); err != nil {
		b.Git(dir, "init", "--initial-branch=main")
	}
	b.Git(dir, "add", "--all")
	b.Git(dir, "commit", "--quiet", "--allow-empty", "--message=Work")
}

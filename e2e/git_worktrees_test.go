package e2e

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/acpbot/acpbot/e2e/rig"
)

var listedWorktree = regexp.MustCompile(`(?m)^worktree (.*)$`)

// worktrees returns the paths of those beside the workspace.
func worktrees(bot *rig.Bot) (paths []string) {
	for _, match := range listedWorktree.FindAllStringSubmatch(bot.Git(".", "worktree", "list", "--porcelain"), -1)[1:] {
		paths = append(paths, match[1])
	}
	return paths
}

func onlyWorktree(t *testing.T, bot *rig.Bot) string {
	t.Helper()
	paths := worktrees(bot)
	if len(paths) != 1 {
		t.Fatalf("the worktrees are %q, want one", paths)
	}
	return paths[0]
}

func wantNoWorktree(t *testing.T, bot *rig.Bot) {
	t.Helper()
	rig.Eventually(t, "the worktree and its branch to go", func() bool {
		list, err := bot.TryGit(".", "worktree", "list")
		return err == nil && !strings.Contains(list, "\n") && bot.Git(".", "branch") == "* main"
	})
}

func TestGitWorktreeIsMergedBack(t *testing.T) {
	t.Parallel()
	bot := startInRepository(t)
	bot.WriteFile("draft.txt", "mine\n")
	dm := bot.DM(rig.User)
	dm.Say("/acp spawn --worktree").Want("is ready", "acpbot/", "uncommitted changes")
	tree := onlyWorktree(t, bot)
	bot.WantNoFile(tree + "/draft.txt")
	dm.Say("/acp merge").Want("nothing that main lacks")
	dm.Say("/acp cwd " + bot.Workspace).Want("stays in its worktree")

	changeFile(dm, "a.txt", "new\n")
	bot.WantFile("a.txt", "old\n")
	bot.Kill()
	bot.Start()
	dm.Say("cwd; history").Want(tree, "edit a.txt")
	dm.Say("/acp status").Want("acpbot/")

	bot.WriteFile("a.txt", "mine\n")
	dm.Say("/acp merge").Want("would overwrite uncommitted work", "a.txt")
	bot.WantFile("a.txt", "mine\n")
	bot.Git(".", "restore", "a.txt")

	dm.Say(`/acp merge --message "Renew a"`).Want("Merged", "into main", "Files changed: 1")
	bot.WantFile("a.txt", "new\n")
	bot.WantGit("Renew a", "log", "-1", "--format=%s")
	bot.WantGit("?? draft.txt", "status", "--porcelain")

	changeFile(dm, "b.txt", "more\n")
	undoLast(dm)
	bot.WantNoFile(tree + "/b.txt")
	dm.Say("/acp close").Want("is closed", "are removed")
	wantNoWorktree(t, bot)
	bot.WantNoFile(tree)
}

func TestGitSecondWorktreeIsToldOfItsConflict(t *testing.T) {
	t.Parallel()
	bot := startInRepository(t)
	first, second := bot.DM(rig.User).Spawn("--worktree"), bot.DM(rig.SecondUser).Spawn("--worktree")
	summary := changeWhile(first, `edit a.txt "first\n"`, func() {
		first.Say("/acp merge").Want("at work")
		wantButtons(t, changeFile(second, "a.txt", "second\n"), "Diff", "Undo")
	})
	wantButtons(t, summary, "Diff", "Undo")
	first.Say("/acp merge").Want("Merged")
	first.Say("/acp close").Want("are removed")
	second.Say("/acp merge").Want("Nothing was merged", "conflicting", "a.txt")
	bot.WantFile("a.txt", "first\n")
	bot.WantGit("", "status", "--porcelain")
	bot.WantFile(onlyWorktree(t, bot)+"/a.txt", "second\n")
}

func TestGitCloseKeepsUnmergedWork(t *testing.T) {
	t.Parallel()
	for name, leave := range map[string]func(rig.Chat) rig.Span{
		"close": func(c rig.Chat) rig.Span {
			changeFile(c.Spawn("--worktree"), "a.txt", "edited\n")
			return c.Say("/acp close").Span
		},
		"oneshot": func(c rig.Chat) rig.Span {
			return c.Say("/acp spawn scripted --worktree --mode oneshot edit a.txt").Span
		},
		"replaced": func(c rig.Chat) rig.Span {
			changeFile(c.Spawn("--worktree"), "a.txt", "edited\n")
			return c.Say("/acp spawn").WithButton("Replace").Click("Replace").Span
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			bot := startInRepository(t)
			kept := leave(bot.DM(rig.User)).Want("is not merged")
			bot.WantFile(onlyWorktree(t, bot)+"/a.txt", "edited\n")
			bot.Restart()
			kept.Click("Merge").Want("Merged", "are removed")
			bot.WantFile("a.txt", "edited\n")
			wantNoWorktree(t, bot)
			kept.Click("Merge").Want("worktree")
		})
	}
}

func TestGitCloseAsksBeforeDeletingIgnoredFiles(t *testing.T) {
	t.Parallel()
	for _, label := range []string{"Keep", "Delete them"} {
		t.Run(label, func(t *testing.T) {
			t.Parallel()
			bot := startInRepository(t)
			dm := bot.DM(rig.User).Spawn("--worktree")
			dm.Say("edit build.log; say Done").Want("Done")
			card := dm.Say("/acp close").Want("ignored files", "build.log")
			log := onlyWorktree(t, bot) + "/build.log"
			bot.WantFile(log, "edited\n")
			card.Click(label)
			if card.WantClosed(); label == "Keep" {
				bot.WantFile(log, "edited\n")
				return
			}
			wantNoWorktree(t, bot)
			bot.WantNoFile(log)
		})
	}
}

func TestGitCloseKeepsACommitThatWasResetAway(t *testing.T) {
	t.Parallel()
	bot := startInRepository(t)
	dm := bot.DM(rig.User).Spawn("--worktree")
	tree := onlyWorktree(t, bot)
	bot.Git(tree, "commit", "--allow-empty", "-m", "second thoughts")
	bot.Git(tree, "reset", "HEAD~")
	dm.Say("/acp close").Want("are kept", "git log --glob=refs/acpbot/"+filepath.Base(tree))
	wantNoWorktree(t, bot)
	if log := bot.Git("", "log", "--glob=refs/acpbot/"+filepath.Base(tree)); !strings.Contains(log, "second thoughts") {
		t.Errorf("the command shows %q", log)
	}
}

func TestGitFailedSpawnLeavesNoWorktree(t *testing.T) {
	t.Parallel()
	bot := startInRepository(t, rig.AgentFlags("-signed-out", "/no/such/file"))
	failed := bot.DM(rig.User).Say("/acp spawn --worktree").WithButton("Retry")
	wantNoWorktree(t, bot)
	failed.Click("Retry").WithButton("Retry")
	wantNoWorktree(t, bot)
}

func TestGitWorktreeNeedsACommit(t *testing.T) {
	t.Parallel()
	bot := rig.Start(t, rig.WithGit(t))
	bot.Git(".", "init")
	bot.DM(rig.User).Say("/acp spawn --worktree").Want("commit")
}

func TestGitWorktreeFromASubdirectoryAndADetachedHEAD(t *testing.T) {
	t.Parallel()
	bot := startInRepository(t)
	bot.WriteFile("sub/b.txt", "old\n")
	bot.Commit(".")
	bot.Git(".", "switch", "--detach")
	dm := bot.DM(rig.User).Spawn("--worktree", "--cwd", bot.Path("sub"))
	dm.Say("cwd").Want(filepath.Join(onlyWorktree(t, bot), "sub"))
	changeFile(dm, "b.txt", "new\n")
	dm.Say("/acp merge").Want("Merged", "into HEAD")
	bot.WantFile("sub/b.txt", "new\n")
	bot.WantGit("old", "show", "main:sub/b.txt")
}

func TestGitStandingBindingHasAWorktree(t *testing.T) {
	t.Parallel()
	bot := newInRepository(t)
	channel := bot.Forum(rig.Admin)
	standIn(channel, "worktree: true")
	bot.Start()
	changeFile(channel, "a.txt", "new\n")
	bot.Restart()
	channel.Say("cwd").Want(onlyWorktree(t, bot))
	bot.WantFile("a.txt", "old\n")
	channel.Say("/acp merge").Want("Merged")
	bot.WantFile("a.txt", "new\n")
}

func TestGitStandingBindingGivesEachThreadAWorktree(t *testing.T) {
	t.Parallel()
	bot := newInRepository(t)
	channel := bot.Forum(rig.User)
	standIn(channel, "worktree: true, threads: true")
	bot.Start()
	threads := []rig.Chat{channel.Say("edit one.txt").Thread(), channel.Say("edit two.txt").Thread()}
	for _, thread := range threads {
		wantButtons(t, thread.All().Want("1 file changed"), "Diff", "Undo")
	}
	if paths := worktrees(bot); len(paths) != len(threads) {
		t.Fatalf("the worktrees are %q", paths)
	}
	for _, thread := range threads {
		thread.Say("/acp merge").Want("Merged")
	}
	bot.WantFile("one.txt", "edited\n")
	bot.WantFile("two.txt", "edited\n")
	bot.WantGit("", "status", "--porcelain")
}

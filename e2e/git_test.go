package e2e

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/acpbot/acpbot/adapters/adaptertest"
	"github.com/acpbot/acpbot/e2e/rig"
)

var approveAll = rig.Config("permissions: {mode: approve-all}")

// newInRepository sets a bot up whose workspace is a repository, in which a.txt holds "old".
func newInRepository(tb testing.TB, options ...rig.Option) *rig.Bot {
	tb.Helper()
	bot := rig.New(tb, append([]rig.Option{rig.WithGit(tb), approveAll}, options...)...)
	bot.WriteFile("a.txt", "old\n")
	bot.WriteFile(".gitignore", "*.gate\n*.log\n")
	bot.Commit(".")
	return bot
}

func startInRepository(tb testing.TB, options ...rig.Option) *rig.Bot {
	tb.Helper()
	bot := newInRepository(tb, options...)
	bot.Start()
	return bot
}

// changeFile has a turn write a file, and returns its summary.
func changeFile(c rig.Chat, name, text string) rig.Message {
	return c.Say(fmt.Sprintf("edit %s %q", name, text)).Want("1 file changed")
}

// changeWhile runs a script, and lets a person act before its turn ends. It returns the summary.
func changeWhile(c rig.Chat, script string, act func()) rig.Message {
	gate := c.Bot.Home + "/gate"
	_ = os.Remove(gate) // an earlier turn's, if any
	turn := c.Say(script + "; say Waiting; wait " + gate)
	turn.WantShown("Waiting")
	act()
	c.Bot.WriteFile(gate, "")
	return turn.Want("changed")
}

// confirmUndo presses Undo on the card of an undo, and returns the result.
func confirmUndo(s rig.Span) rig.Message {
	card := s.Want("Undo change")
	card.Click("Undo")
	return card.Want("Undid change")
}

func undoLast(c rig.Chat) rig.Message { return confirmUndo(c.Say("/acp undo").Span) }

func wantButtons(t *testing.T, m rig.Message, want ...string) {
	t.Helper()
	var got []string
	for _, button := range m.Buttons {
		got = append(got, button.Label)
	}
	if fmt.Sprintf("%q", got) != fmt.Sprintf("%q", want) {
		t.Fatalf("%s has the buttons %q, want %q", m, got, want)
	}
}

func TestPlatformsEachOfferDiffAndUndo(t *testing.T) {
	t.Parallel()
	rig.EachPlatform(t, func(t *testing.T, sim adaptertest.Simulator) {
		t.Parallel()
		bot := startInRepository(t, rig.On(sim))
		thread := bot.Forum(rig.User).Topic().Spawn()
		summary := thread.Say(`edit a.txt "new\n"; edit b.txt "one\ntwo\n"`).Want("2 files changed, +3 −1")
		wantButtons(t, summary, "Diff", "Undo")
		summary.Click("Diff").Want("\n-old\n+new\n", "\n+one\n+two")

		card := summary.Click("Undo").Want("Undo change 1?", "Revert a.txt", "Delete b.txt", "Git ignores")
		wantButtons(t, card, "Undo", "Keep")
		bot.WantFile("a.txt", "new\n")
		card.Click("Undo")
		card.Want("Undid change 1", "2 files changed, +1 −3")
		bot.WantGit("", "status", "--porcelain")
	})
}

func TestGitTurnWithoutChangesHasNoSummary(t *testing.T) {
	t.Parallel()
	dm := startInRepository(t).DM(rig.User).Spawn()
	dm.Say("hello").Want("echo: hello")
	dm.Say(`edit a.txt "old\n"; edit build.log; say Done`).Want("Done")
	dm.Say("again").Want("echo: again") // so the last turn's review is over
	dm.Say("/acp diff").Want("No turn of this session")
	dm.Say("/acp undo").Want("No turn of this session")
	dm.All().WantNo("changed")
}

func TestGitSnapshotsLeaveTheRepositoryAlone(t *testing.T) {
	t.Parallel()
	bot := startInRepository(t)
	bot.WriteFile("a.txt", "stashed\n")
	bot.Git(".", "stash")
	bot.WriteFile("staged.txt", "staged\n")
	bot.Git(".", "add", "staged.txt")
	bot.WriteFile("untracked.txt", "private\n")
	for _, hook := range []string{"post-index-change", "reference-transaction", "post-checkout"} {
		bot.WriteFile(".git/hooks/"+hook, "#!/bin/sh\n: >"+bot.Home+"/hooked\n")
		succeed(t, os.Chmod(bot.Path(".git/hooks/"+hook), 0o700))
	}
	state := func() string {
		return bot.ReadFile(".git/index") + bot.Git(".", "show-ref", "--head") + bot.Git(".", "count-objects", "-v")
	}
	before := state()

	dm := bot.DM(rig.User)
	changeFile(dm, "a.txt", "new\n")
	undoLast(dm)
	if state() != before {
		t.Error("the index, a ref or the objects changed")
	}
	bot.WantNoFile(bot.Home + "/hooked")
	bot.WantGit("A  staged.txt\n?? untracked.txt", "status", "--porcelain")
}

func TestGitDiff(t *testing.T) {
	t.Parallel()
	bot := startInRepository(t)
	dm := bot.DM(rig.User)
	changeFile(dm, "a.txt", "new\n")
	changeFile(dm, "b.txt", "```\n*bold*\n")
	last := dm.Say("/acp diff")
	last.Want("1 file changed", "+*bold*")
	last.WantNo("+new")
	dm.Say("/acp diff --all").Want("2 files changed", "+new", "+*bold*")
	dm.Say("/acp diff --change 1").Want("1 file changed", "+new")
	dm.Say("/acp diff --change 9").Want("no change 9")
	dm.Say("/acp diff --change 1 --all").Want("not both")

	summary := changeWhile(dm, "say", func() { bot.WriteFile("long.txt", strings.Repeat("a long line\n", 1000)) })
	if file := summary.Want("+1000 −0").Click("Diff").File().File; file.Name != "change-3.diff" || strings.Count(string(file.Data), "+a long line\n") != 1000 {
		t.Errorf("got the file %s, with %.200q", file.Name, file.Data)
	}

	summary = changeWhile(dm, "edit c.txt visible", func() { bot.WriteFile(".env", "KEY=hunter2\n") })
	summary.Click("Diff").Want(".env", "withheld", "+visible")
	if file := dm.Say("/acp diff --all").File().File; strings.Contains(string(file.Data), "hunter2") {
		t.Error("the session's diff holds an excluded file")
	}
	dm.All().WantNo("hunter2")
}

func TestGitUndoGoesSeveralTurnsDeepAndCanBeUndone(t *testing.T) {
	t.Parallel()
	bot := startInRepository(t)
	dm := bot.DM(rig.User)
	first := changeFile(dm, "a.txt", "one\n")
	changeFile(dm, "a.txt", "two\n")

	card := dm.Say("/acp undo").Want("Undo change 2?")
	card.Click("Keep")
	card.WantClosed().Click("Undo").WantToast("no longer open")
	bot.WantFile("a.txt", "two\n")

	undoLast(dm).Want("Undid change 2")
	bot.WantFile("a.txt", "one\n")
	undone := undoLast(dm).Want("Undid change 1")
	bot.WantFile("a.txt", "old\n")
	dm.Say("/acp undo").Want("No turn of this session")
	first.Click("Undo").Want("undone already")

	confirmUndo(undone.Click("Undo").Span).Want("Undid change 4")
	bot.WantFile("a.txt", "one\n")
	undoLast(dm).Want("Undid change 1")
	bot.WantFile("a.txt", "old\n")
}

func TestGitUndoMarksFilesThatNoToolNamed(t *testing.T) {
	t.Parallel()
	for label, status := range map[string]string{"Undo only the named": "?? mine.txt", "Undo all": ""} {
		bot := startInRepository(t)
		summary := changeWhile(bot.DM(rig.User), "edit a.txt", func() { bot.WriteFile("mine.txt", "mine\n") })
		card := summary.Click("Undo").Want("⚠️ Delete mine.txt", "\nRevert a.txt", "no tool call named (1)")
		wantButtons(t, card, "Undo all", "Undo only the named", "Keep")
		card.Click(label)
		card.Want("Undid change")
		bot.WantGit(status, "status", "--porcelain")
	}
}

func TestGitUndoKeepsLaterEditsAndRefusesOnConflict(t *testing.T) {
	t.Parallel()
	const middle = "\n2\n3\n4\n5\n6\n"
	bot := startInRepository(t)
	bot.WriteFile("a.txt", "top"+middle+"end\n")
	dm := bot.DM(rig.User)
	dm.Say(fmt.Sprintf("edit a.txt %q; edit b.txt", "TOP"+middle+"end\n")).Want("2 files changed")
	card := dm.Say("/acp undo").Want("Undo change")

	bot.WriteFile("a.txt", "mine"+middle+"end\n")
	card.Click("Undo").Want("Nothing was undone", "a.txt")
	dm.Say("/acp undo").Want("Nothing was undone", "a.txt")
	bot.WantFile("a.txt", "mine"+middle+"end\n")
	bot.WantFile("b.txt", "edited\n")

	bot.WriteFile("a.txt", "TOP"+middle+"mine\n")
	undoLast(dm)
	bot.WantFile("a.txt", "top"+middle+"mine\n")
	bot.WantNoFile("b.txt")
}

func TestGitUndoIsToldToTheHarnessOnce(t *testing.T) {
	t.Parallel()
	bot := startInRepository(t)
	dm := bot.DM(rig.User)
	changeFile(dm, "a.txt", "new\n")
	undoLast(dm)
	bot.Restart()
	dm.Say("first").Want("The user undid", "a.txt", "first")
	dm.Say("second").Want("echo: second")
	if n := strings.Count(bot.ReadFile(bot.TraceFile), "The user undid"); n != 1 {
		t.Errorf("the harness was told %d times", n)
	}
}

func TestGitWorkbenchIsForTheOwnerAndAdmins(t *testing.T) {
	t.Parallel()
	bot := startInRepository(t)
	thread := bot.Forum(rig.User).Topic().Spawn()
	summary := changeFile(thread, "a.txt", "new\n")
	card := summary.Click("Undo").Want("Undo change")
	for _, command := range []string{"diff", "undo", "merge"} {
		thread.As(rig.SecondUser).Say("/acp " + command).Want("owner or an admin")
	}
	summary.As(rig.SecondUser).Click("Diff").WantToast("owner or an admin")
	summary.As(rig.Stranger).Click("Undo").WantToast("not permitted")
	card.As(rig.SecondUser).Click("Undo").WantToast("owner or an admin")
	card.As(rig.SecondUser).Click("Keep").WantToast("owner or an admin")
	thread.All().WantNo("+new")
	bot.WantFile("a.txt", "new\n")

	card.WantOpen().As(rig.Admin).Click("Undo")
	card.Want("Undid change")
	bot.WantFile("a.txt", "old\n")
}

func TestGitUndoOutlastsAOneshotSession(t *testing.T) {
	t.Parallel()
	bot := startInRepository(t)
	dm := bot.DM(rig.User)
	summary := dm.Say("/acp spawn scripted --mode oneshot edit a.txt").Want("1 file changed")
	dm.Say("/acp sessions").Want("No sessions")
	summary.Click("Diff").Want("+edited")
	confirmUndo(summary.Click("Undo").Span)
	bot.WantFile("a.txt", "old\n")
}

func TestGitCommandsWaitForTheLastTurnsChanges(t *testing.T) {
	t.Parallel()
	for command, want := range map[string]string{"diff": "+diff", "undo": "Delete undo.txt", "merge": "Merged", "close": "is closed"} {
		dm := startInRepository(t).DM(rig.User).Spawn("--worktree")
		// The Retry button comes with the turn's very end, and ahead of its summary.
		turn := dm.Say(fmt.Sprintf("edit %s.txt %[1]s; fail -32603 stopped", command))
		turn.WithButton("Retry")
		dm.Say("/acp " + command).Want(want)
		turn.Want("1 file changed")
	}
}

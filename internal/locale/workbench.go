package locale

// What is said of a turn's changes, of undoing them, and of worktrees.
var (
	HelpDiff  = New("show what the last turn changed; with `--all`, the whole session", "查看上一轮的改动；加 `--all` 查看整个会话的改动")
	HelpUndo  = New("take back the last turn's changes to files", "撤销上一轮对文件的改动")
	HelpMerge = New("commit the session's worktree and merge it back", "提交会话的工作树并合并回原分支")

	ButtonDiff      = New("Diff", "差异")
	ButtonUndo      = New("Undo", "撤销")
	ButtonUndoAll   = New("Undo all", "全部撤销")
	ButtonUndoNamed = New("Undo only the named", "仅撤销已指明的文件")
	ButtonMerge     = New("Merge", "合并")
	ButtonDelete    = New("Delete them", "删除")

	PathList   = New("%q", "%q")
	AndMore    = New("%s and %s more", "%s 及另外 %s 项")
	FlagsClash = New("Give %q or %q, not both.", "%q 和 %q 只能指定其一。")

	ChangedFile     = New("📝 1 file changed, +%s −%s", "📝 改动了 1 个文件，+%s −%s")
	ChangedFiles    = New("📝 %s files changed, +%s −%s", "📝 改动了 %s 个文件，+%s −%s")
	ChangeCommands  = New("`/acp diff` shows them, and `/acp undo` takes them back.", "`/acp diff` 可查看改动，`/acp undo` 可撤销。")
	ChangeUncovered = New(
		"Also changed, and beyond Diff and Undo as too large, unreadable or a repository of its own: %s",
		"以下路径也有改动，但因过大、不可读或属于独立仓库，无法查看差异或撤销：%s")
	ChangeShared = New(
		"Another session worked in this checkout during the turn, so the changes cannot be told apart or undone. `/acp spawn --worktree` gives each session its own.",
		"本轮期间另一个会话也在此工作副本中工作，改动无法区分，也无法撤销。`/acp spawn --worktree` 可为每个会话提供独立的工作树。")
	NoSnapshot    = New("There is no snapshot, and so no Diff or Undo: %s", "没有快照，因此无法查看差异或撤销：%s")
	SnapshotSlow  = New("recording the checkout takes too long. That goes on in the background, for later turns.", "记录工作副本耗时过长。记录会在后台继续，供后续轮次使用。")
	CheckoutGone  = New("the directory is no longer in the same Git repository.", "该目录已不在原来的 Git 仓库中。")
	NoCheckout    = New("%q is in no Git repository, so its changes are not recorded. Run `git init` there to have them.", "%q 不在 Git 仓库中，因此不会记录改动。如需记录，请在该目录运行 `git init`。")
	NoChanges     = New("No turn of this session has recorded changes that still stand.", "此会话没有仍然有效的已记录改动。")
	NoChangesYet  = New("%s One is still running, and its changes are recorded when it ends.", "%s仍有一轮正在运行，其改动会在结束时记录。")
	DiffLacksTurn = New("A turn is still running. Its changes are not in this diff.", "仍有一轮正在运行，其改动不在此差异中。")
	NoSuchChange  = New("This session has no change %q.", "此会话没有编号为 %q 的改动。")
	DiffWithheld  = New("The contents of %s are withheld, since `context.exclude` lists them.", "%s 在 `context.exclude` 中，其内容不予显示。")

	UndoHead     = New("**Undo change %s?**", "**撤销改动 %s？**")
	UndoDeletes  = New("Delete %q", "删除 %q")
	UndoReverts  = New("Revert %q", "还原 %q")
	UndoRestores = New("Restore %q", "恢复 %q")
	UndoUnnamed  = New("⚠️ %s", "⚠️ %s")
	UndoMore     = New("… and %s more, which Diff shows", "……以及另外 %s 个，可在差异中查看")
	UndoDoubt    = New(
		"⚠️ marks files that no tool call named (%s). A command may have changed them, or a person meanwhile.",
		"⚠️ 表示没有任何工具调用指明的文件（%s 个）。它们可能由命令改动，也可能是期间有人改动。")
	UndoIgnored   = New("Files that Git ignores are not covered.", "被 Git 忽略的文件不在撤销范围内。")
	UndoConflicts = New("Nothing was undone, since later changes conflict in %s.", "未撤销任何内容，因为 %s 中的后续改动存在冲突。")
	UndoOnlyNamed = New("Later changes conflict in %s, so only the named files can be undone.", "%s 中的后续改动存在冲突，因此只能撤销已指明的文件。")
	UndoneAlready = New("Change %s has been undone already.", "改动 %s 已被撤销。")
	DidUndo       = New("↩️ Undid change %s.", "↩️ 已撤销改动 %s。")
	CheckoutBusy  = New("A turn is running in this checkout. Wait for its end, or cancel it.", "此工作副本中有一轮正在运行。请等待其结束，或取消它。")
	SessionBusy   = New("The session is at work. Wait for its turn to end, or cancel it.", "会话正在工作。请等待本轮结束，或取消它。")

	OnBranch          = New("It has its own worktree, on the branch %q. `/acp merge` brings the work back.", "它有独立的工作树，位于分支 %q。`/acp merge` 可将工作合并回去。")
	ChangesLeftBehind = New("The uncommitted changes in %q are not in it.", "%q 中未提交的改动不在其中。")
	NoOwnWorktree     = New("%s has no worktree, so there is nothing to merge. `/acp spawn --worktree` starts a session with one.", "%s 没有工作树，无需合并。`/acp spawn --worktree` 可创建带工作树的会话。")
	WorktreeIsFixed   = New("A session stays in its worktree. Spawn another for that directory.", "会话不能离开其工作树。请为该目录另建一个会话。")
	DidMerge          = New("🔀 Merged %q into %q as %q. Files changed: %s.", "🔀 已将 %q 合并到 %q，提交为 %q。改动文件数：%s。")
	MergedAlready     = New("There is nothing that %q lacks.", "%q 已包含全部改动。")
	MergeClashes      = New(
		"Nothing was merged: %q has conflicting changes in %s. Ask the agent to merge %q into its branch and resolve them, and then merge again.",
		"未合并：%q 在 %s 中有冲突的改动。请让智能体把 %q 合并到它的分支并解决冲突，然后再次合并。")
	MergeBlocked = New(
		"Nothing was merged: that would overwrite uncommitted work in %s. Commit or move it, and then merge again.",
		"未合并：合并会覆盖 %s 中未提交的工作。请先提交或移走，然后再次合并。")
	WorkKept             = New("Its work is not merged, and stays on the branch %q, in %q.", "其工作尚未合并，保留在分支 %q，位于 %q。")
	WorktreeStays        = New("Its worktree %q stays: %s", "其工作树 %q 保留：%s")
	WorktreeCleared      = New("Its worktree and the branch %q held nothing unmerged, and are removed.", "其工作树和分支 %q 没有未合并的内容，已删除。")
	WorktreeCommitsSaved = New("Commits that were amended, reset or left on no branch there are kept. %q shows them.", "其中被修订、重置或不在任何分支上的提交已保留，可用 %q 查看。")
	WorktreeHasIgnored   = New("Its worktree %q holds nothing unmerged, but removing it would delete these ignored files: %s", "其工作树 %q 没有未合并的内容，但删除它会一并删除这些被忽略的文件：%s")
)

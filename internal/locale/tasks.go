package locale

// What is said of acpbot's tools, of tasks and of handoffs.
var (
	HelpTask    = New("have an agent do something in the background", "让某个智能体在后台完成一项任务")
	HelpTasks   = New("list the background tasks, each with Cancel", "列出后台任务，可逐个取消")
	HelpHandoff = New("have another agent go on, with the transcript as its context", "改由另一个智能体继续，并以对话记录作为其上下文")

	ToolNotOffered = New("This session is not offered that tool.", "此会话未获得该工具。")
	TooManyPosts   = New("At most %s messages and files may be sent in one turn.", "每轮最多可发送 %s 条消息和文件。")
	StatusNoTools  = New(
		"The harness did not take acpbot's tools, such as `send_file`. It needs HTTP MCP servers; Gemini takes them only in a folder that you have trusted.",
		"该程序未接受 acpbot 的工具（如 `send_file`）。它需要支持 HTTP MCP 服务器；Gemini 仅在你已信任的文件夹中接受。")
	StatusParent = New("It works for session %q.", "它为会话 %q 工作。")

	TaskHanded      = New("🧵 Task %q for **%s**, in session %q:", "🧵 任务 %q 已交给 **%s**，会话 %q：")
	TaskRunning     = New("⏳ Task %q by **%s** is running.", "⏳ 任务 %q（**%s**）正在运行。")
	TaskDone        = New("✅ Task %q by **%s** is done.", "✅ 任务 %q（**%s**）已完成。")
	TaskFailed      = New("❌ Task %q by **%s** ended unfinished.", "❌ 任务 %q（**%s**）未完成即结束。")
	TaskCancelled   = New("⏹ Task %q by **%s** was cancelled.", "⏹ 任务 %q（**%s**）已取消。")
	TaskInterrupted = New("⚠️ Task %q by **%s** was interrupted.", "⚠️ 任务 %q（**%s**）被中断。")
	TaskLine        = New("%s %s", "%s %s")
	TaskFollow      = New("%q shows what it has said.", "%q 可查看其输出。")
	TaskAsks        = New("A task of **%s** waits for a decision on request %q. The web page shows it, under Approvals.", "**%s** 的一项任务正在等待对请求 %q 的决定。可在网页的“审批”中查看。")
	TaskOver        = New("That task has ended.", "该任务已结束。")
	NoTasks         = New("There are no tasks. `/acp task AGENT TEXT` starts one.", "没有任务。`/acp task AGENT TEXT` 可创建任务。")
	UnknownTask     = New("There is no task %q. See `/acp tasks`.", "没有任务 %q。请查看 `/acp tasks`。")

	ButtonCancelTask = New("Cancel %s", "取消 %s")

	TooDeep          = New("Tasks may be handed on only %s levels deep.", "任务最多只能逐级委派 %s 层。")
	TooManyTasks     = New("%s tasks are running already. Let one end, or cancel it.", "已有 %s 项任务在运行。请等待其中一项结束，或将其取消。")
	TooManyChildren  = New("%s sessions that this one spawned are open already. Close one.", "此会话已创建了 %s 个仍打开的会话。请先关闭一个。")
	TooMuchDelegated = New("Agents have handed on %s tasks since a person last spoke. Report to the user before you hand on more.", "自上次有人发言以来，智能体已委派 %s 项任务。请先向用户汇报，再继续委派。")

	ViaSchedule = New("⏰ Scheduled by %s:", "⏰ %s 的定时任务：")
	ViaTask     = New("🧵 Handed on for %s:", "🧵 代 %s 委派：")

	HandedTo   = New("🤝 **%s** goes on from here, and gets the transcript with the next message.", "🤝 接下来由 **%s** 继续，它会随下一条消息收到对话记录。")
	HandoffCut = New("It gets only the last %s KiB of that.", "它只会收到最后 %s KiB。")
	SameAgent  = New("%s has this session already. `/acp new` starts it afresh.", "此会话已由 %s 负责。`/acp new` 可重新开始。")
)

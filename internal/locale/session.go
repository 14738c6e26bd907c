package locale

// A session's start and end.
var (
	Starting       = New("Starting %s…", "正在启动 %s…")
	WaitingForRoom = New(
		"%s is waiting: every session or process that acpbot may run is busy. It starts when one finishes; `/acp sessions` shows them.",
		"%s 正在等待：acpbot 可运行的会话或进程都在忙。有空位后即会启动；可用 `/acp sessions` 查看。")
	Ready          = New("**%s** is ready in %q.", "**%s** 已在 %q 中就绪。")
	ReachBound     = New("Messages here go to session %q.", "这里的消息会发送到会话 %q。")
	ReachUnbound   = New("Session %q is not bound to any conversation. Name it in commands, as in %q.", "会话 %q 未绑定任何对话。请在命令中指定它，例如 %q。")
	Oneshot        = New("The session closes after its first turn.", "会话将在第一轮结束后关闭。")
	NotIsolated    = New("It runs without isolation.", "它在未隔离的状态下运行。")
	SpawnCancelled = New("Cancelled before %s had started.", "已在 %s 启动前取消。")
	ContextLost    = New(
		"%s no longer has this session's context, so it starts afresh and does not know the earlier messages.",
		"%s 已丢失此会话的上下文，将重新开始，不记得之前的消息。")
	Unapplied = New("%s did not take %q = %q, and goes on without it.", "%s 未接受 %q = %q，将在没有该设置的情况下继续。")

	SessionClosed  = New("That session is closed. Start another with `/acp spawn`.", "该会话已关闭。请用 `/acp spawn` 新建会话。")
	LabelTaken     = New("Another session has the label %q. Choose another, or close that one.", "已有会话使用标签 %q。请换一个标签，或关闭该会话。")
	BoundMeanwhile = New(
		"Another session has been bound here meanwhile. Use `/acp spawn` to replace it.",
		"此处已绑定了另一个会话。如需替换，请使用 `/acp spawn`。")
	QueueFull = New(
		"This message will not run: %d are waiting already. Send it again later, or clear the queue with `/acp cancel --all`.",
		"这条消息不会执行：已有 %d 条在排队。请稍后重发，或用 `/acp cancel --all` 清空队列。")
	Discarded = New("Waiting messages discarded, from this one on: %d.", "已丢弃排队中的消息（自本条起）：%d 条。")
)

// A turn's progress.
var (
	Working         = New("⏳ Working · %s", "⏳ 处理中 · %s")
	MoreSteps       = New("… and %d more", "…另有 %d 步")
	Worked          = New("Worked for %s", "用时 %s")
	WorkedWithTools = New("Worked for %s · tool calls: %d", "用时 %s · 工具调用 %d 次")
	Silent          = New("%s has been silent for %s. It may still be working.", "%s 已有 %s 没有动静，可能仍在工作。")
	Stopping        = New("Stopping…", "正在停止…")

	FileRefused = New("The file %q could not be sent here (%s).", "文件 %q 无法在此发送（%s）。")

	NothingRunning = New("Nothing is running.", "当前没有正在运行的任务。")
	TurnOver       = New("That turn is over.", "该轮已经结束。")
)

// How a turn ended.
var (
	Finished    = New("Finished after %s.", "已完成，用时 %s。")
	NoAnswer    = New("%s finished without an answer.", "%s 已结束，但没有给出回答。")
	Cancelled   = New("Cancelled.", "已取消。")
	CancelledBy = New("Cancelled by %s.", "已由 %s 取消。")
	Forced      = New("%s %s did not stop when asked, so its process was ended. The next message resumes the session.", "%s %s 未响应停止请求，其进程已被结束。下一条消息会恢复会话。")
	Interrupted = New(
		"This turn was interrupted because acpbot stopped. It was not run again, since part of it may be done.",
		"acpbot 停止运行，本轮已中断。由于可能已完成一部分，没有自动重新执行。")
	AnswerTooLong      = New("Cancelled: the answer passed the limit of 16 MiB. What came until then is above.", "已取消：回答超过了 16 MiB 的上限。已收到的内容见上方。")
	StoppedUnattended  = New("Cancelled: nobody decided the request.", "已取消：没有人处理该请求。")
	StoppedAfterDenial = New("%s stopped after the denial. Tell it what to do instead.", "%s 在被拒绝后停止了。请告诉它接下来怎么做。")
	MaxTokens          = New("%s stopped at its token limit. Ask it to go on.", "%s 达到 token 上限后停止。可以让它继续。")
	MaxRequests        = New("%s stopped at its limit of model requests for one turn. Ask it to go on.", "%s 达到单轮模型请求次数上限后停止。可以让它继续。")
	Refused            = New("%s refused to go on with this prompt.", "%s 拒绝继续处理这条提示。")
	OddEnding          = New("%s stopped, with the reason %q.", "%s 已停止，原因：%q。")
)

// Buttons.
var (
	ButtonAllow      = New("Allow", "允许")
	ButtonDeny       = New("Deny", "拒绝")
	ButtonStop       = New("Stop", "停止")
	ButtonRetry      = New("Retry", "重试")
	ButtonRun        = New("Run", "执行")
	ButtonDiscard    = New("Discard", "丢弃")
	ButtonReplace    = New("Replace", "替换")
	ButtonKeep       = New("Keep", "保留")
	ButtonUnisolated = New("Run without isolation", "不隔离，继续运行")
)

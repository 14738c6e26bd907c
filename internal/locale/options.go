package locale

// Setting a session's options.
var (
	StillStarting       = New("The session is still starting. Try again once it is ready.", "会话仍在启动，请在就绪后重试。")
	LooseningNeedsAdmin = New("Only an admin may do that, since it could make the session ask less.", "此操作可能减少会话的询问，只有管理员可以执行。")
	NoOptions           = New("This agent offers no options.", "此智能体没有可设置的选项。")
	UnknownOption       = New("This agent has no option %q, only %q.", "此智能体没有 %q 选项，只有 %q。")
	OptionIs            = New("%q is %q.", "%q 当前为 %q。")
	OptionSet           = New("%q is now %q.", "%q 已设为 %q。")
	OptionRefused       = New("%q was not set to %q. %s", "未能将 %q 设为 %q。%s")
	OptionChoices       = New("Choose from: %q", "可选值：%q")
	OptionLine          = New("%q = %q, of %q", "%q = %q，可选 %q")
	OptionsReset        = New("The options of session %q are back to their defaults.", "会话 %q 的选项已恢复默认。")
	OptionsKept         = New("What makes it ask more stays, since only an admin may drop that.", "更严格的设置已保留，只有管理员可以撤销。")
	BadTimeout          = New("%q is no time limit. Give one of a second or more, such as `90s`, `10m` or `2h`, or `off`.", "%q 不是有效的时限。请输入至少一秒的时长，如 `90s`、`10m`、`2h`，或 `off`。")
	Refreshed           = New("Session %q starts a fresh context in %q. Its grants are gone; its options stay.", "会话 %q 将在 %q 中使用全新的上下文。授权已清除，选项保持不变。")
	NoSuchPast          = New("%s has no session %q in this directory. `/acp resume` lists those that it has.", "%s 在此目录中没有会话 %q。可用 `/acp resume` 查看现有会话。")
	NotWaiting          = New("That message is no longer waiting.", "该消息已不在队列中。")
	TimedOut            = New("Cancelled: the turn passed its time limit of %s. `/acp timeout` changes it.", "已取消：本轮超过了 %s 的时限。可用 `/acp timeout` 修改。")
	Redirected          = New("Redirected by %s.", "已由 %s 改变方向。")
	LooseningUndone     = New(
		"Cancelled: the agent went into a mode that asks less, which only an admin may choose. The next message runs in the mode that it had.",
		"已取消：智能体切换到了询问更少的模式，而这只有管理员可以选择。下一条消息将恢复原来的模式。")
)

// The rest of a card.
var (
	ButtonGrant  = New("Allow for this session", "本会话内允许")
	ButtonNote   = New("Deny with a note", "拒绝并说明")
	ButtonRemove = New("Remove %d", "移除 %d")
	ButtonRevoke = New("Revoke %d", "撤销 %d")

	GrantOffer   = New("For this session means: %s.", "“本会话内”指：%s。")
	GrantEdits   = New("edits inside the session's directory", "会话目录内的修改")
	GrantThis    = New("this exact command", "这条完全相同的命令")
	GrantCommand = New("the command %q", "命令 %q")
	GrantedBy    = New("✅ Allowed by %s, for this session", "✅ 已由 %s 允许（本会话内有效）")
	NoteTitle    = New("What should it do instead?", "希望它怎么做？")
	Reminder     = New("%s is still waiting for a decision on request %q, above.", "%s 仍在等待对上方请求 %q 的决定。")
)

// Questions from a harness.
var (
	Asks         = New("**%s** asks", "**%s** 提问")
	AsksToOpen   = New("**%s** asks you to open this address, and to say when you are done", "**%s** 请你打开以下地址，完成后告知")
	FieldAnswer  = New("%s: **%s**", "%s：**%s**")
	FieldInHand  = New("👉 **%s**", "👉 **%s**")
	ChoiceLine   = New("• %s: %s", "• %s：%s")
	FieldDefault = New("Suggested: %q", "建议值：%q")
	AnsweredBy   = New("✅ Answered by %s", "✅ 已由 %s 回答")
	DeclinedBy   = New("🚫 Declined by %s", "🚫 %s 已拒绝回答")
	AnswerTitle  = New("Your answer", "你的回答")
	DidAnswer    = New("Noted.", "已记录。")
	FieldOver    = New("That part of the question is answered already.", "该问题已经回答过了。")

	ButtonType    = New("Type an answer", "输入回答")
	ButtonSkip    = New("Skip", "跳过")
	ButtonNext    = New("Next", "下一项")
	ButtonAgain   = New("Start over", "重新填写")
	ButtonSubmit  = New("Submit", "提交")
	ButtonDone    = New("Done", "已完成")
	ButtonDecline = New("Decline", "拒绝回答")
	ButtonCancel  = New("Cancel", "取消")
)

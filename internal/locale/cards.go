package locale

// What a card asks.
var (
	WantsRead   = New("**%s** wants to read", "**%s** 请求读取")
	WantsEdit   = New("**%s** wants to edit", "**%s** 请求修改")
	WantsDelete = New("**%s** wants to delete", "**%s** 请求删除")
	WantsMove   = New("**%s** wants to move", "**%s** 请求移动")
	WantsRun    = New("**%s** wants to run a command", "**%s** 请求运行命令")
	WantsFetch  = New("**%s** wants to fetch", "**%s** 请求访问网络")
	WantsMode   = New("**%s** wants to change its mode", "**%s** 请求切换模式")
	WantsTool   = New("**%s** wants to use a tool", "**%s** 请求使用工具")

	CardPath  = New("%q", "%q")
	CardDir   = New("in %q", "目录：%q")
	Withheld  = New("The change to %q is not shown, because `context.exclude` lists the file.", "对 %q 的修改未显示，因为该文件在 `context.exclude` 中。")
	Attached  = New("**This is only the beginning.** The whole is attached above, as %q.", "**这里只是开头。** 完整内容见上方附件 %q。")
	RequestID = New("Request %q", "请求 %q")
)

// How a request was settled.
var (
	AllowedBy      = New("✅ Allowed by %s", "✅ 已由 %s 允许")
	DeniedBy       = New("🚫 Denied by %s", "🚫 已由 %s 拒绝")
	ChosenOption   = New("Option: %s", "选项：%s")
	Note           = New("Note: %s", "备注：%s")
	Expired        = New("⌛ Denied, because nobody decided in time", "⌛ 超时无人处理，已拒绝")
	Retired        = New("This request is no longer open, and was not allowed", "此请求已失效，未被允许")
	Undeliverable  = New("The request %q could not be shown here, so it was not allowed.", "请求 %q 无法在此显示，因此未被允许。")
	DeniedByPolicy = New("🚫 %q was denied by the permission settings.", "🚫 %q 已被权限设置拒绝。")
)

// Answers to a click or its command.
var (
	DidAllow        = New("Allowed.", "已允许。")
	DidDeny         = New("Denied.", "已拒绝。")
	RequestOver     = New("That request is no longer open.", "该请求已失效。")
	NotApprover     = New("You may not decide this request.", "你无权处理此请求。")
	GrantNeedsAdmin = New("Only an admin may choose an option that reaches beyond this request.", "只有管理员可以选择效力超出本次请求的选项。")
	NoSuchOption    = New("The agent offers no such option. Use a button on the card.", "智能体未提供该选项。请使用卡片上的按钮。")
)

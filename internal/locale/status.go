package locale

// What a session is doing.
var (
	StateStarting  = New("starting", "启动中")
	StateRunning   = New("running", "运行中")
	StateAsking    = New("waiting for approval", "等待批准")
	StateIdle      = New("idle", "空闲")
	StateSuspended = New("suspended", "已挂起")
)

// The lines of a session's status.
var (
	StatusHead        = New("Session %q: **%s**", "会话 %q：**%s**")
	StatusKey         = New("Key: %q", "完整名称：%q")
	StatusAgent       = New("Agent: %s (%s)", "智能体：%s（%s）")
	StatusOwner       = New("Owner: %s · %s · started %s ago", "所有者：%s · %s · %s 前创建")
	StatusDir         = New("Directory: %q", "目录：%q")
	StatusBound       = New("Bound: %s", "绑定：%s")
	StatusUnbound     = New("Bound: nowhere", "绑定：无")
	StatusQueue       = New("Queue: %d", "排队：%d")
	StatusRequest     = New("Open request: %q", "待处理请求：%q")
	StatusPermissions = New("Permissions: %q", "权限：%q")
	StatusOptions     = New("Options: %q", "选项：%q")
	StatusAbilities   = New("Capabilities: %s", "能力：%s")
	StatusContext     = New("Context: %d of %d tokens (%d%%)", "上下文：%d / %d token（%d%%）")
	StatusCost        = New("Cost: %s %s", "费用：%s %s")
	StatusIsolated    = New("It is isolated, so `sudo` does not work.", "它在隔离环境中运行，因此无法使用 `sudo`。")
	StatusFailure     = New("Last error: %s", "最近的错误：%s")

	Persistent = New("persistent", "持久")
	OneTurn    = New("oneshot", "一次性")
	Here       = New("here", "此处")
)

// The list of sessions.
var (
	SessionLine  = New("%q · %s · %s · %q · %s", "%q · %s · %s · %q · %s")
	SessionHere  = New("%s · **here**", "%s · **此处**")
	NoSessions   = New("No sessions. Start one with `/acp spawn`.", "暂无会话。请用 `/acp spawn` 新建。")
	MoreSessions = New("These are the %d most recently active.", "以上是最近活跃的 %d 个会话。")
)

// Other lists, and their pickers.
var (
	Picked        = New("▶️ %s chose %q.", "▶️ %s 选择了 %q。")
	PickSession   = New("Which session should this conversation talk to?", "要将此对话绑定到哪个会话？")
	DidUnbind     = New("Session %q is no longer bound here. %q brings it back.", "会话 %q 已与此处解绑。可用 %q 重新绑定。")
	StandingStays = New("The configuration binds this conversation. Use `/acp new` to start afresh, or change its `bindings`.", "此对话由配置文件绑定。可用 `/acp new` 重新开始，或修改配置中的 `bindings`。")

	DidSteer  = New("Passed on to the agent, ahead of the queue.", "已优先转交给智能体。")
	QueueLine = New("**%d** · %s: %s", "**%d** · %s：%s")
	RuleLine  = New("Rule: %q", "规则：%q")
	GrantLine = New("**%d** · allowed for this session: %s", "**%d** · 本会话内允许：%s")
	NoGrants  = New("Nothing is allowed for this session alone.", "本会话没有额外的授权。")

	AgentLine     = New("%q: %s", "%q：%s")
	AgentDefault  = New("%s **Default.**", "%s **默认。**")
	AgentsMissing = New("Not installed: %s. `/acp install` shows how.", "未安装：%s。可用 `/acp install` 查看安装步骤。")
	PickInstall   = New("Which harness do you want to install?", "想安装哪个智能体？")
	InstallDone   = New("%s is installed.", "%s 已安装。")
	InstallWith   = New("To install %s, run %q on the bot's machine.", "要安装 %s，请在机器人所在的机器上运行 %q。")
	InstallByHand = New("Install %s as its maker says, so that %q is on the bot's `PATH`.", "请按官方说明安装 %s，并确保 %q 在机器人的 `PATH` 中。")
	InstallLogin  = New("To sign in, run %q there. `/acp doctor` then checks it.", "登录请在该机器上运行 %q，之后可用 `/acp doctor` 检查。")

	PickPast     = New("Which of %s's sessions should go on here?", "要在此继续 %s 的哪个会话？")
	PastLine     = New("**%s** · %q · %q", "**%s** · %q · %q")
	PastAge      = New("%s · %s ago", "%s · %s 前")
	NoPast       = New("%s has no sessions in the workspaces.", "%s 在工作区内没有历史会话。")
	PastIsOpen   = New("That session is open already. Use %q.", "该会话已经打开。请使用 %q。")
	StatusReopen = New("To go on in a terminal, close it here, and run %q in its directory.", "如需回到终端继续，请先在此关闭会话，再在其目录中运行 %q。")

	NoCommands = New("%s has named no slash commands.", "%s 没有提供斜杠命令。")
	UsageHead  = New("Session %q, started %s ago", "会话 %q，创建于 %s 前")
	NoUsage    = New("%s has reported no use or cost.", "%s 尚未报告用量或费用。")
)

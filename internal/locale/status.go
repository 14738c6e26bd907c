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

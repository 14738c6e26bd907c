package locale

// What each command does.
var (
	HelpSpawn    = New("start a session", "新建会话")
	HelpStatus   = New("show a session", "查看会话")
	HelpCancel   = New("stop the running turn; `--all` also discards the queue", "停止当前一轮；加 `--all` 同时清空队列")
	HelpClose    = New("end a session", "结束会话")
	HelpSessions = New("list sessions", "列出会话")
	HelpApprove  = New("allow a request", "允许请求")
	HelpDeny     = New("refuse a request", "拒绝请求")
	HelpDoctor   = New("check platforms, agents and this machine", "检查平台、智能体和本机")
	HelpPair     = New("become an admin with a pairing code", "用配对码成为管理员")
	HelpWhoami   = New("show your ID and role", "查看你的 ID 和角色")
	HelpHelp     = New("list commands, or show one with its flags", "列出命令，或查看某条命令及其选项")

	HelpLine   = New("%q: %s", "%q：%s")
	HelpTarget = New("`T` is a session's label or ID. Without it, the session bound here.", "`T` 是会话的标签或 ID；省略时指绑定在此处的会话。")
)

// Mistakes in a command.
var (
	UnknownCommand   = New("There is no command %q. `/acp help` explains these: %s.", "没有 %q 这条命令。`/acp help` 可查看以下命令的说明：%s。")
	UnknownFlag      = New("There is no flag %q, only %q.", "没有 %q 这个选项，只有 %q。")
	UnknownValue     = New("%q is not one of %q.", "%q 不是可用的值：%q。")
	UnknownAgent     = New("There is no agent %q; choose from %q. A prompt goes after the agent, or after `--`.", "没有名为 %q 的智能体，可选：%q。提示词请写在智能体名称或 `--` 之后。")
	DidYouMean       = New("%s Did you mean %q?", "%s 是否想输入 %q？")
	WithUsage        = New("%s\nUsage: %q", "%s\n用法：%q")
	NoFlags          = New("This command takes no flag such as %q.", "此命令不接受 %q 这样的选项。")
	FlagNeedsValue   = New("%q needs a value.", "%q 需要一个值。")
	FlagTakesNothing = New("%q takes no value.", "%q 不接受值。")
	FlagTwice        = New("%q is given twice, with different values.", "%q 出现了两次，且值不同。")
	MissingArgument  = New("An argument is missing.", "缺少参数。")
	ExtraArgument    = New("%q is one argument too many. Put quotes around a value with spaces.", "多了一个参数 %q。含空格的值请加引号。")
	OpenQuote        = New("The quote %q is not closed.", "引号 %q 没有闭合。")
	StaleCommand     = New("This command was not run, because it was sent %s ago. Send it again if you still want it.", "这条命令发送于 %s 前，因此没有执行。如仍需要，请重新发送。")
	InternalError    = New("acpbot failed: %q\nTry again. If it keeps failing, see `/acp doctor` and the log.", "acpbot 出错：%q\n请重试。若持续失败，请查看 `/acp doctor` 和日志。")
)

// Naming a session.
var (
	NothingBound    = New("No session is bound here. Name one from `/acp sessions`, or start one with `/acp spawn`.", "此处没有绑定会话。请从 `/acp sessions` 中指定一个，或用 `/acp spawn` 新建。")
	UnknownTarget   = New("No open session matches %q. `/acp sessions` lists them.", "没有与 %q 匹配的会话。可用 `/acp sessions` 查看。")
	AmbiguousTarget = New("%q matches several sessions: %q. Give more of the ID.", "%q 匹配多个会话：%q。请输入更完整的 ID。")
	TwoTargets      = New("Name the session once, either as an argument or with `--session`.", "请只指定一次会话：作为参数，或使用 `--session`。")
	NotYours        = New("Only the session's owner or an admin may do that.", "只有会话所有者或管理员可以执行此操作。")
)

// Spawning, prompting and ending.
var (
	BadLabel      = New("A label is one line of at most %d visible characters.", "标签必须是单行、最多 %d 个可见字符。")
	NotInThread   = New("`--thread here` works only inside a thread or topic. Use `--thread auto` or `--bind here`.", "`--thread here` 只能在话题内使用。请改用 `--thread auto` 或 `--bind here`。")
	ThreadIgnored = New("`--thread` was ignored, because of `--bind here`.", "由于指定了 `--bind here`，已忽略 `--thread`。")
	BoundInPlace  = New("This conversation itself is bound, since no thread could be made. %s", "无法创建话题，因此直接绑定了当前对话。%s")
	NoThreads     = New("There are no threads here.", "此处不支持话题。")
	ThreadFailed  = New("Nothing was started, because the thread could not be made (%s). Send it again, or use `/acp spawn --bind here`.", "话题创建失败（%s），因此未启动任何会话。请重新发送，或使用 `/acp spawn --bind here`。")
	BoundByOther  = New("Session %q of %s is bound here. Only its owner or an admin may replace it.", "此处已绑定会话 %q（所有者：%s）。只有所有者或管理员可以替换它。")
	ReplaceBound  = New("Session %q (%s) is bound here. Close it, and start %s in its place?", "此处已绑定会话 %q（%s）。要关闭它并改为启动 %s 吗？")

	StandingChanged = New("Session %q is closed, because its binding in the configuration has changed.", "会话 %q 已关闭，因为配置中的对应绑定已更改。")
	OwnerStanding   = New("the configuration", "配置文件")

	EmptyPrompt   = New("Add what you want done, or see `/acp help`.", "请写明要做什么，或查看 `/acp help`。")
	PromptTooLong = New("This message was not run: it is over the limit of 1 MiB.", "这条消息超过 1 MiB 的上限，没有执行。")
	StalePrompt   = New("This message was sent %s ago, and has not run. Run it now?", "这条消息发送于 %s 前，尚未执行。现在执行吗？")

	OfferTaken    = New("▶️ %s chose to go ahead.", "▶️ %s 已选择继续。")
	OfferDeclined = New("%s chose not to go ahead.", "%s 已选择不继续。")
	OfferOver     = New("That button is no longer open.", "该按钮已失效。")
	NotYourOffer  = New("Only the sender or an admin may choose that.", "只有发送者或管理员可以选择。")

	DidCancel = New("Cancelling the turn of session %q.", "正在取消会话 %q 的当前一轮。")
	DidClose  = New("Session %q is closed.", "会话 %q 已关闭。")
)

// Access.
var (
	Stranger      = New("You are not on this bot's list. Its admin can add your ID: %q", "你不在此机器人的名单中。管理员可以添加你的 ID：%q")
	NotPermitted  = New("You are not permitted to do that.", "你没有权限执行此操作。")
	AdminsOnly    = New("Only an admin may do that.", "只有管理员可以执行此操作。")
	PairNeedsCode = New("Add the code that acpbot printed: `/acp pair CODE`.", "请附上 acpbot 打印的配对码：`/acp pair CODE`。")
	PairWrongCode = New("That code is wrong, used or expired. `acpbot pair` on the bot's machine prints a new one.", "配对码错误、已使用或已过期。在机器人所在的机器上运行 `acpbot pair` 可获取新码。")
	PairTooMany   = New("Too many attempts. Try again in an hour.", "尝试次数过多，请一小时后再试。")
	Paired        = New("Paired: you are an admin. Start with `/acp spawn`, or just say what you want done.", "配对成功，你已成为管理员。可用 `/acp spawn` 开始，或直接说出要做的事。")
	Whoami        = New("Your ID is %q, and you are %s.", "你的 ID 是 %q，角色是%s。")
	WhereAmI      = New("This conversation is %q.", "当前对话是 %q。")
	RoleUser      = New("a user", "用户")
	RoleAdmin     = New("an admin", "管理员")
)

package locale

// Reaching the daemon.
var (
	NoDaemon = New(
		"acpbot is not running, or cannot be reached. Start it with `acpbot run`. If it runs, give this command the same `--config`, or check the gateway's address.",
		"acpbot 未运行，或无法连接。请用 `acpbot run` 启动。如果它已在运行，请为此命令指定相同的 `--config`，或检查网关地址。")
)

// Commands and turns in a terminal.
var (
	TerminalChoose    = New("Type a number from 1 to %d: ", "请输入 1 到 %d 之间的数字：")
	TerminalOrLeave   = New("Type a number from 1 to %d, or only Enter to leave: ", "请输入 1 到 %d 之间的数字，或直接按回车退出：")
	TerminalForm      = New("%s: ", "%s：")
	TerminalNeedsText = New("This button needs a text (%s). Give it after the action.", "此按钮需要文字（%s）。请在动作之后提供。")
	TerminalBinary    = New("%q is not text. Save it with `--output FILE`, or redirect the output.", "%q 不是文本。请用 `--output FILE` 保存，或重定向输出。")
	TerminalNoPrompt  = New("There is no prompt. Give it after the target, or on the standard input.", "没有提示词。请在目标之后提供，或通过标准输入传入。")
	TerminalTooLarge  = New("%q is larger than %d MiB.", "%q 超过了 %d MiB。")
	TerminalNotSent   = New("No session has started, so the prompt was not sent.", "会话尚未启动，因此未发送提示词。")
	TerminalQueued    = New("The session is busy, so this prompt waits for its turn. Ctrl-C takes it back.", "会话正忙，此提示词正在排队。按 Ctrl-C 可撤回。")
	TerminalDiscarded = New("The prompt was discarded before its turn.", "提示词在轮到之前已被丢弃。")
	TerminalDenied    = New("A request was not allowed. Without a terminal, `--wait` leaves requests open for someone to decide elsewhere.", "有请求未获允许。没有终端时，可用 `--wait` 让请求保持待定，以便在别处处理。")
)

// Access from a terminal.
var (
	TerminalLink    = New("This link signs one browser in as %s, within %s:", "此链接可让一个浏览器以 %s 的身份登录，%s 内有效：")
	TerminalToken   = New("Token %s acts as %s. It is shown only now:", "令牌 %s 代表 %s，仅显示这一次：")
	TerminalRevoked = New("Revoked: %s", "已撤销：%s")
	TerminalTokens  = New("ID\tPERSON\tKIND\tCREATED\tEXPIRES", "ID\t人员\t类型\t创建时间\t过期时间")
	TerminalAudit   = New("TIME\tPERSON\tACTION\tSESSION\tDETAIL", "时间\t人员\t操作\t会话\t详情")
)

// Mistakes in a command line.
var (
	TerminalSeeHelp  = New("%s\nSee %q.", "%s\n请查看 %q。")
	TerminalBadLimit = New("`--limit` must be 1 or more.", "`--limit` 必须不小于 1。")
)

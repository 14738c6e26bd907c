package locale

// What the gateway answers, and what chats are told of its clients.
var (
	BadToken = New(
		"The token is missing, wrong or no longer valid. On the bot's machine, `acpbot web` gives a sign-in link and `acpbot token add` a token.",
		"令牌缺失、错误或已失效。在机器人所在的机器上，`acpbot web` 可生成登录链接，`acpbot token add` 可生成令牌。")
	UnknownToken      = New("No token has the ID or the person %q. See `acpbot token list`.", "没有 ID 或持有人为 %q 的令牌。请查看 `acpbot token list`。")
	BadPerson         = New("%q names nobody. Give a name of letters, digits and dashes, or an ID such as `telegram:1001`.", "%q 不是有效的人员。请使用由字母、数字和连字符组成的名称，或形如 `telegram:1001` 的 ID。")
	UserNeedsPlatform = New("Say where, as in `telegram:%s`.", "请注明平台，例如 `telegram:%s`。")
	ForeignHost       = New("The gateway does not answer to the name %q. If that is its address, set `gateway.url`.", "网关不响应名称 %q。如果这是它的地址，请设置 `gateway.url`。")
	ForeignOrigin     = New("Pages from %q may not use the gateway.", "来自 %q 的页面不能使用网关。")
	BodyTooLarge      = New("The request is larger than %s KiB.", "请求超过 %s KiB。")
	BadRequest        = New("The request cannot be read: %s", "无法解析请求：%s")
	NoSuchRoute       = New("The gateway has no %q.", "网关没有 %q。")
	ServersLocal      = New("Only a client on the bot's own account may give a session MCP servers.", "只有机器人所在账户上的客户端才能为会话指定 MCP 服务器。")

	BadConversation   = New("%q is no conversation of this bot. Write it as `/acp whoami` shows it there.", "%q 不是此机器人的对话。请按该处 `/acp whoami` 显示的形式填写。")
	NeedsConversation = New("This needs a conversation. Run it in a chat, or name one with `--in`.", "此操作需要一个对话。请在聊天中执行，或用 `--in` 指定。")
	NameSession       = New("Name a session. `sessions` lists them.", "请指定会话。`sessions` 可列出所有会话。")
	NobodyToAsk       = New("⛔ Not allowed, since nobody could be asked.", "⛔ 无人可询问，因此未被允许。")
	WholeChangeAt     = New("The whole change, in colour:", "查看完整的彩色差异：")

	ViaWeb      = New("🌐 %s, in the browser:", "🌐 %s（来自浏览器）：")
	ViaTerminal = New("⌨️ %s, in a terminal:", "⌨️ %s（来自终端）：")
	ViaEditor   = New("📝 %s, in an editor:", "📝 %s（来自编辑器）：")
	ViaMCP      = New("🔌 %s, through MCP:", "🔌 %s（通过 MCP）：")

	StartLink = New("Open this link within %s to chat in your browser. It works once.\n\n    %s\n", "请在 %s 内打开此链接，即可在浏览器中对话。链接仅可使用一次。\n\n    %s\n")
	StartPage = New("The web page is at %s. `acpbot web` gives a link that signs you in.", "网页地址：%s。`acpbot web` 可生成登录链接。")
)

// The refusals of requests that are too large.
var (
	RefTooLong     = New("A prompt's `ref` can have %s bytes at most.", "提示的 `ref` 最多为 %s 字节。")
	ContextTooLong = New("This message was not run: its context is over the limit of %s MiB.", "这条消息的上下文超过 %s MiB 的上限，没有执行。")
	FilesTooLarge  = New("Together the files are larger than %d MiB.", "这些文件合计超过了 %d MiB。")
	TooManyValues  = New("The request has more than %s values.", "请求包含的值超过 %s 个。")
)

package locale

// TelegramMenu describes /acp in Telegram's menu of commands.
var TelegramMenu = New("Start and control coding agents", "启动和管理编程智能体")

// Why Telegram opens no topic.
var (
	TelegramNoTopics = New(
		"This chat has no topics. Turn on Topics in the group's settings, or for private chats in BotFather.",
		"此聊天未启用话题。请在群组设置中开启“话题”；私聊则需在 BotFather 中开启。")
	TelegramNoTopicRight = New(
		"The bot may not open topics here. Make it an administrator with the right to manage topics.",
		"机器人无权在此创建话题。请将其设为管理员，并授予“管理话题”权限。")
)

// Why Telegram hands over no file.
var (
	TelegramFileTooBig = New(
		"Telegram lets bots download files of up to %s MB. Send a smaller one, or put it in the session's directory.",
		"Telegram 只允许机器人下载不超过 %s MB 的文件。请发送更小的文件，或将其放入会话目录。")
	TelegramNoFile = New(
		"This kind of message holds no file. Send its content as text.",
		"此类消息不含文件。请以文字形式发送其内容。")
)

// What a check of Telegram can find.
var (
	TelegramMalformedToken = New(
		"The Telegram token should look like `123456:ABC-DEF`. Copy all of it from BotFather into `TELEGRAM_BOT_TOKEN` or `telegram.token`.",
		"Telegram 令牌的格式应类似 `123456:ABC-DEF`。请从 BotFather 完整复制到 `TELEGRAM_BOT_TOKEN` 或 `telegram.token`。")
	TelegramBadToken = New(
		"Telegram refuses the token. Get the current one from BotFather, put it in `TELEGRAM_BOT_TOKEN` or `telegram.token`, and restart acpbot.",
		"Telegram 拒绝了该令牌。请从 BotFather 获取当前令牌，填入 `TELEGRAM_BOT_TOKEN` 或 `telegram.token`，然后重启 acpbot。")
	TelegramUnreachable = New(
		"Telegram cannot be reached: %q. If this lasts, check the network, `telegram.proxy` and `telegram.api_url`.",
		"无法连接 Telegram：%q。如果持续如此，请检查网络、`telegram.proxy` 和 `telegram.api_url`。")
	TelegramRival = New(
		"A second instance is polling Telegram with this token, and takes some of the messages. Stop it, or give each instance its own bot.",
		"另一个实例正在使用同一令牌轮询 Telegram，会取走部分消息。请停止该实例，或为每个实例使用单独的机器人。")
	TelegramWebhook = New(
		"This bot has a webhook, so Telegram sends acpbot nothing. Remove it with the Bot API's `deleteWebhook`, or use another bot.",
		"此机器人设置了 webhook，Telegram 不会向 acpbot 发送任何消息。请用 Bot API 的 `deleteWebhook` 将其删除，或改用其他机器人。")
	TelegramNotStored = New(
		"Messages from Telegram cannot be stored: %q. Check the disk that holds `data_dir`; Telegram keeps them for 24 hours.",
		"无法保存来自 Telegram 的消息：%q。请检查 `data_dir` 所在的磁盘；Telegram 会将消息保留 24 小时。")
	TelegramPrivacy = New(
		"The bot has privacy mode on, so in groups it sees only commands and replies. Make it an administrator, or turn the mode off with `/setprivacy` in BotFather and add it to the group again.",
		"机器人开启了隐私模式，在群组中只能看到命令和回复。请将其设为管理员，或在 BotFather 中用 `/setprivacy` 关闭该模式后重新将其加入群组。")
)

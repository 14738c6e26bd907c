package locale

// Discord's menu of commands.
var (
	DiscordCommand     = New("Work with a coding agent", "使用编程智能体")
	DiscordAnyCommand  = New("Run any command", "运行任意命令")
	DiscordCommandLine = New("The command and its arguments", "命令及其参数")
)

// What Discord will not do.
var (
	DiscordNoThreads = New(
		"The bot cannot open a thread here. It needs a text or forum channel, and the permission Create Public Threads.",
		"机器人无法在此创建子区。需要文字频道或论坛频道，以及“创建公开子区”权限。")
	DiscordNoDirectThreads = New(
		"Discord has no threads in direct messages.",
		"Discord 私信不支持子区。")
	DiscordNoFile = New(
		"Discord does not hand the file over. It was deleted, or its link has expired. Send it again.",
		"Discord 未提供该文件。文件可能已删除，或链接已过期。请重新发送。")
)

// What a check of Discord can find.
var (
	DiscordMalformedToken = New(
		"Discord's token should be one word, with no `Bot` before it. Copy it from the application's Bot page into `DISCORD_BOT_TOKEN` or `discord.token`.",
		"Discord 令牌不应包含空格或 `Bot` 前缀。请从应用的 Bot 页面复制到 `DISCORD_BOT_TOKEN` 或 `discord.token`。")
	DiscordMalformedRole = New(
		"`discord.roles` takes IDs, and %q is none. Turn on Developer Mode in Discord, and use Copy Role ID.",
		"`discord.roles` 需要填写 ID，而 %q 不是 ID。请在 Discord 中开启开发者模式，然后复制身份组 ID。")
	DiscordBadToken = New(
		"Discord refuses the token. Reset it on the application's Bot page, put it in `DISCORD_BOT_TOKEN` or `discord.token`, and restart acpbot.",
		"Discord 拒绝了令牌。请在应用的 Bot 页面重置令牌，填入 `DISCORD_BOT_TOKEN` 或 `discord.token`，然后重启 acpbot。")
	DiscordIntentOff = New(
		"Discord does not let the bot read messages. Turn on Message Content Intent on the application's Bot page, and restart acpbot.",
		"Discord 不允许机器人读取消息。请在应用的 Bot 页面开启 Message Content Intent，然后重启 acpbot。")
	DiscordEndpointSet = New(
		"Discord sends clicks and slash commands elsewhere. Clear the Interactions Endpoint URL on the application's General Information page.",
		"Discord 正把点击和斜杠命令发往别处。请在应用的 General Information 页面清空 Interactions Endpoint URL。")
	DiscordFewLogins = New(
		"Discord allows the bot only %s more logins today, so the next one waits %s. Look for a crash loop, or another program with this token.",
		"Discord 今天只允许机器人再登录 %s 次，因此下次登录需等待 %s。请检查是否反复崩溃重启，或有其他程序使用此令牌。")
	DiscordSilent = New(
		"Discord has stopped answering heartbeats. If this lasts, check the network and `discord.proxy`.",
		"Discord 不再响应心跳。如果持续如此，请检查网络和 `discord.proxy`。")
	DiscordUnreachable = New(
		"Discord cannot be reached: %q. If this lasts, check the network, `discord.proxy` and `discord.api_url`.",
		"无法连接 Discord：%q。如果持续如此，请检查网络、`discord.proxy` 和 `discord.api_url`。")
	DiscordNotStored = New(
		"Messages from Discord cannot be stored: %q. Check the disk that holds `data_dir`.",
		"无法保存来自 Discord 的消息：%q。请检查 `data_dir` 所在的磁盘。")
)

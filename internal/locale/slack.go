package locale

// What Slack will not do.
var (
	SlackNoThreads = New(
		"The bot may not reply in threads here. A channel manager can allow that in the channel's posting permissions.",
		"机器人无法在此使用消息列回复。频道管理员可在频道的发布权限中开启。")
	SlackNoDirectThreads = New(
		"The bot opens no threads in a direct message. Start one yourself, and write `acp spawn` to the bot there.",
		"机器人不会在私信中创建消息列。请自行创建消息列，并在其中向机器人发送 `acp spawn`。")
	SlackNoFile = New(
		"Slack does not hand the file over. It was deleted, is kept by another service, or the app lacks the scope `files:read`.",
		"Slack 未提供该文件。文件可能已删除、存放在其他服务中，或应用缺少 `files:read` 权限。")
)

// What a check of Slack can find.
var (
	SlackMalformedBotToken = New(
		"Slack's bot token should begin with `xoxb-`. Copy all of it from the app's OAuth & Permissions page into `SLACK_BOT_TOKEN` or `slack.bot_token`.",
		"Slack 机器人令牌应以 `xoxb-` 开头。请从应用的 OAuth & Permissions 页面完整复制到 `SLACK_BOT_TOKEN` 或 `slack.bot_token`。")
	SlackMalformedAppToken = New(
		"Slack's app token should begin with `xapp-`. Copy all of it from the app's Basic Information page into `SLACK_APP_TOKEN` or `slack.app_token`.",
		"Slack 应用令牌应以 `xapp-` 开头。请从应用的 Basic Information 页面完整复制到 `SLACK_APP_TOKEN` 或 `slack.app_token`。")
	SlackBadBotToken = New(
		"Slack refuses the bot token. Get the current one from the app's OAuth & Permissions page, put it in `SLACK_BOT_TOKEN` or `slack.bot_token`, and restart acpbot.",
		"Slack 拒绝了机器人令牌。请从应用的 OAuth & Permissions 页面获取当前令牌，填入 `SLACK_BOT_TOKEN` 或 `slack.bot_token`，然后重启 acpbot。")
	SlackBadAppToken = New(
		"Slack refuses the app token. Make one with the scope `connections:write` on the app's Basic Information page, put it in `SLACK_APP_TOKEN` or `slack.app_token`, and restart acpbot.",
		"Slack 拒绝了应用令牌。请在应用的 Basic Information 页面创建带 `connections:write` 权限的令牌，填入 `SLACK_APP_TOKEN` 或 `slack.app_token`，然后重启 acpbot。")
	SlackMissingScopes = New(
		"The Slack app lacks these bot scopes: %q. Add them on its OAuth & Permissions page, and reinstall it to the workspace.",
		"Slack 应用缺少以下机器人权限：%q。请在 OAuth & Permissions 页面添加，并重新安装到工作区。")
	SlackSocketModeOff = New(
		"Socket Mode is turned off for the Slack app. Turn it on under Socket Mode in the app's settings.",
		"Slack 应用已关闭 Socket Mode。请在应用设置的 Socket Mode 页面开启。")
	SlackUnreachable = New(
		"Slack cannot be reached: %q. If this lasts, check the network, `slack.proxy` and `slack.api_url`.",
		"无法连接 Slack：%q。如果持续如此，请检查网络、`slack.proxy` 和 `slack.api_url`。")
	SlackRival = New(
		"The Slack app had %s connections when this one opened, and each event goes to only one. Stop any other instance, or give each its own app.",
		"建立本连接时，该 Slack 应用共有 %s 个连接，而每个事件只会发往其中之一。请停止其他实例，或为每个实例使用单独的应用。")
	SlackNotStored = New(
		"Messages from Slack cannot be stored: %q. Check the disk that holds `data_dir`.",
		"无法保存来自 Slack 的消息：%q。请检查 `data_dir` 所在的磁盘。")
)

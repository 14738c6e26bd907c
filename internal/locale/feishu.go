package locale

// FeishuSubmit labels the button of a form.
var FeishuSubmit = New("Submit", "提交")

// FeishuNoThreads is why Feishu opens no topic.
var FeishuNoThreads = New("This chat does not allow replies in a topic.", "此聊天不支持话题回复。")

// What a check of Feishu can find.
var (
	FeishuNoCredentials = New(
		"Feishu needs both `FEISHU_APP_ID` and `FEISHU_APP_SECRET`, or `feishu.app_id` and `feishu.app_secret`. Copy them from Credentials & Basic Info in the developer console.",
		"飞书需要同时设置 `FEISHU_APP_ID` 和 `FEISHU_APP_SECRET`（或 `feishu.app_id` 和 `feishu.app_secret`）。请从开发者后台的“凭证与基础信息”复制。")
	FeishuUnknownDomain = New(
		"`feishu.domain` is %q. Write `feishu` or `lark`.",
		"`feishu.domain` 的值是 %q。请填写 `feishu` 或 `lark`。")
	FeishuBadCredentials = New(
		"Feishu refuses the app's credentials: %q. Check `feishu.app_id` and `feishu.app_secret`, and that `feishu.domain` is `lark` for a Lark app and `feishu` for a Feishu app.",
		"飞书拒绝了应用凭证：%q。请检查 `feishu.app_id` 和 `feishu.app_secret`，并确认 `feishu.domain`：Lark 应用填 `lark`，飞书应用填 `feishu`。")
	FeishuWrongDomain = New(
		"This app belongs to the other domain. Set `feishu.domain` to `lark` for a Lark app, or to `feishu` for a Feishu app.",
		"此应用属于另一个域。请设置 `feishu.domain`：Lark 应用填 `lark`，飞书应用填 `feishu`。")
	FeishuNoBot = New(
		"The Feishu app has no bot. Add the Bot feature in the developer console, and publish a version.",
		"此飞书应用未启用机器人。请在开发者后台添加“机器人”能力并发布版本。")
	FeishuMissingScope = New(
		"The Feishu app lacks the scope %q. Add it under Permissions & Scopes, and publish a version.",
		"飞书应用缺少权限 %q。请在“权限管理”中开通并发布版本。")
	FeishuMentionsOnly = New(
		"In groups the bot sees only messages that mention it. To change that, add the scope `im:message.group_msg` and publish a version.",
		"机器人在群组中只能看到 @ 它的消息。如需接收全部消息，请开通 `im:message.group_msg` 权限并发布版本。")
	FeishuScopesUnknown = New(
		"The Feishu app's scopes cannot be listed: %q. Compare them with docs/feishu.md.",
		"无法获取飞书应用的权限列表：%q。请对照 docs/feishu.md 检查。")
	FeishuRival = New(
		"Other programs hold all of this Feishu app's connections, and take its messages. Stop them, or give each its own app.",
		"其他程序占满了此飞书应用的长连接，并会取走消息。请停止这些程序，或为每个程序使用单独的应用。")
	FeishuUnreachable = New(
		"Feishu cannot be reached: %q. If this lasts, check the network, `feishu.proxy` and `feishu.api_url`.",
		"无法连接飞书：%q。如果持续如此，请检查网络、`feishu.proxy` 和 `feishu.api_url`。")
	FeishuNotStored = New(
		"Messages from Feishu cannot be stored: %q. Check the disk that holds `data_dir`.",
		"无法保存来自飞书的消息：%q。请检查 `data_dir` 所在的磁盘。")
)

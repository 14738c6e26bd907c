package locale

// The texts of /acp users.
var (
	HelpUsers = New("list, add or remove the people who may use the bot", "列出、添加或移除可使用机器人的人")

	UsersHeading        = New("**People on %s**", "**%s 上的人员**")
	UserEntry           = New("- %q: %s", "- %q：%s")
	UserEntryConfigured = New("- %q: %s, in the configuration", "- %q：%s，已写入配置文件")
	UserAdded           = New("%q is now %s.", "%q 现在是%s。")
	UserAlready         = New("%q is already %s. Nothing changed.", "%q 已经是%s，未作更改。")
	UserRemoved         = New("%q is removed. Any sessions of theirs stay open: see `/acp sessions`.", "已移除 %q。其会话（如有）仍然保留，可用 `/acp sessions` 查看。")
	UserDemoted         = New("%q is no longer an admin, but stays a user because the configuration lists them.", "%q 不再是管理员，但因配置文件中列有此人，仍是用户。")

	UserUnknown    = New("%q is not on the list. `/acp users` shows who is.", "%q 不在名单中。可用 `/acp users` 查看名单。")
	UserConfigured = New("%q is listed in the configuration. Remove them there and restart acpbot.", "%q 写在配置文件中。请从配置文件中移除，然后重启 acpbot。")
	UserLastAdmin  = New("%q is the last admin here. First add another: `/acp users add ID --admin`.", "%q 是这里的最后一位管理员。请先添加另一位：`/acp users add ID --admin`。")
	UserNeedsID    = New("Give one person's ID on this platform, not a name or a mention. Yours is %q. The bot tells newcomers theirs in a private chat, and `/acp whoami` tells users.", "请提供一个人在本平台的 ID，而不是名字或 @提及。你的 ID 是 %q。新人私聊机器人即可得知自己的 ID，用户可用 `/acp whoami` 查看。")
	UserAdminFlag  = New("`--admin` goes only with `add`. To make an admin a user, remove them and add them again.", "`--admin` 只能与 `add` 一起使用。要把管理员改为用户，请先移除再重新添加。")
)

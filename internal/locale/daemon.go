package locale

// What the command line prints.
var (
	// StartRunning keeps its first words in every language, for scripts that wait for them.
	StartRunning    = New("acpbot is running on %s. The default agent is %s.", "acpbot is running（已启动）：平台 %s，默认智能体 %s。")
	StartWorkspaces = New("Workspaces: %s", "工作区：%s")
	StartPairing    = New(
		"Nobody is an admin on %s yet. To become one, send the bot this within %s:\n\n    /acp pair %s\n",
		"%s 上还没有管理员。请在 %s 内向机器人发送以下内容，即可成为管理员：\n\n    /acp pair %s\n")
	PairingCode = New(
		"Whoever sends the bot this within %s becomes an admin:\n\n    /acp pair %s",
		"在 %s 内向机器人发送以下内容的人将成为管理员：\n\n    /acp pair %s")
)

package locale

// The texts of the demo agent.
var (
	DemoGreeting = New(
		"This is acpbot's **demo** agent. It has no model behind it and never touches your files.\n\n"+
			"To show how approvals work, I will ask to add your message to a scratch file.\n\n",
		"这是 acpbot 的**演示**智能体。它背后没有模型，也绝不会改动你的文件。\n\n"+
			"为了演示审批的流程，我会请求把你的消息添加到一个临时文件中。\n\n")
	DemoStepRead   = New("Read the scratch file", "读取临时文件")
	DemoStepEdit   = New("Add your message to the scratch file", "把你的消息添加到临时文件")
	DemoStepReport = New("Report the result", "报告结果")
	DemoAllow      = New("Allow", "允许")
	DemoDeny       = New("Deny", "拒绝")
	DemoWritten    = New("The edit was allowed, so your message is now in %q.\n\n", "修改已获允许，你的消息已写入 %q。\n\n")
	DemoNotWritten = New("The edit was denied, so I wrote nothing.\n\n", "修改已被拒绝，我没有写入任何内容。\n\n")
	DemoNext       = New(
		"For real work, install a harness such as Claude Code, Codex or Gemini CLI. `/acp doctor` shows which ones are ready.",
		"要处理实际工作，请安装 Claude Code、Codex 或 Gemini CLI 等工具。`/acp doctor` 会显示哪些已经就绪。")
)

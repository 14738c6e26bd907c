package locale

// The lines of a check-up.
var (
	DoctorLine      = New("%s **%s**: %s", "%s **%s**：%s")
	DoctorHealthy   = New("healthy: yes", "healthy: yes（一切正常）")
	DoctorUnhealthy = New("healthy: no", "healthy: no（存在问题）")

	DoctorNoPlatform = New(
		"Only the web chat is set up. Set a token such as `TELEGRAM_BOT_TOKEN`, or add a platform to the configuration.",
		"目前只有网页对话。请设置令牌（如 `TELEGRAM_BOT_TOKEN`），或在配置中添加平台。")
	DoctorSignedIn  = New("signed in as %s", "已登录为 %s")
	DoctorNoAdmin   = New("Nobody is an admin. Run `acpbot pair` on this machine.", "还没有管理员。请在本机运行 `acpbot pair`。")
	DoctorHandshake = New("%s opened a session", "%s 已成功打开会话")
	DoctorKeys      = New("%s; it gets %q, which may override its saved login", "%s；它会收到 %q，这可能覆盖已保存的登录")
	DoctorOnlyDemo  = New("No harness is installed, so only `demo` works. Install one, for instance with %q.", "未安装任何智能体，目前只有 `demo` 可用。可通过 %q 等命令安装。")
	DoctorIsolated  = New("harnesses run in namespaces of their own", "智能体在独立的命名空间中运行")
	DoctorWritable  = New("%q is in order", "%q 正常")
	DoctorDatabase  = New("It cannot be written (%s). Free some space, or check the disk and the data directory's permissions.", "无法写入（%s）。请释放空间，或检查磁盘和数据目录的权限。")
	DoctorFree      = New("%d MiB free", "剩余 %d MiB")
	DoctorDiskLow   = New("Only %d MiB are free under %q. Free some space, or move `data_dir`.", "仅剩 %d MiB 可用空间（%q）。请释放空间，或迁移 `data_dir`。")
)

// What a check-up says of isolation when harnesses run on workers.
var (
	DoctorNothingToIsolate = New(
		"no harness is installed beside the bot, so none needs it here",
		"机器人所在的机器上未安装智能体，因此这里无需隔离")
	DoctorWorkerUnisolated = New(
		"On the worker %q, these run without isolation: %s. They can read all that its account can, including its key and each other's logins.",
		"在工作节点 %q 上，以下智能体在未隔离的状态下运行：%s。它们可以读取该账户能读取的一切，包括工作节点的密钥和彼此的登录信息。")
)

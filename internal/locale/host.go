package locale

// Why a directory cannot be a session's.
var (
	DirNoWorkspace = New(
		"No workspace is set. Start acpbot in a project's directory, or list one under `workspaces` in its configuration.",
		"尚未设置工作区。请在项目目录中启动 acpbot，或在配置的 `workspaces` 中添加目录。")
	DirOutside = New(
		"%q is outside the workspaces. Choose a directory in %q, or add it to `workspaces` in the configuration.",
		"%q 不在工作区内。请选择 %q 中的目录，或将其添加到配置的 `workspaces` 中。")
	DirMissing = New(
		"The directory %q does not exist. Check the spelling, or create it first.",
		"目录 %q 不存在。请检查拼写，或先创建该目录。")
	DirMissingOrProject = New(
		"%q is neither a directory nor a project. Check the spelling; the projects are %q.",
		"%q 既不是目录，也不是项目。请检查拼写；现有项目：%q。")
	DirIsFile = New(
		"%q is a file. Name the directory that holds it.",
		"%q 是文件。请指定它所在的目录。")
	DirUnreadable = New(
		"acpbot may not enter %q. Check the directory's permissions.",
		"acpbot 无权进入 %q。请检查该目录的权限。")
	DirHoldsSecrets = New(
		"%q holds credentials or acpbot's own files, and is hidden from agents. Choose another directory.",
		"%q 存放着凭据或 acpbot 自身的文件，对智能体不可见。请选择其他目录。")
)

// Why a host cannot start an agent.
var (
	HostUnknownAgent = New(
		"There is no agent %q on this machine. Add it under `agents` in the configuration, or choose another.",
		"本机没有名为 %q 的智能体。请在配置的 `agents` 中添加，或选择其他智能体。")
	HostClosed = New(
		"acpbot is shutting down. Try again once it is back.",
		"acpbot 正在关闭。请在其重新启动后再试。")
)

// Why a host offers no isolation.
var (
	IsolationNeedsLinux = New(
		"Isolation needs Linux. Run acpbot in a Linux virtual machine, or under an account of its own.",
		"隔离功能需要 Linux。请在 Linux 虚拟机中运行 acpbot，或为其使用单独的账户。")
	IsolationInContainer = New(
		"This container does not allow new namespaces (%s). With Docker, allow them with `--security-opt seccomp=unconfined --security-opt apparmor=unconfined --security-opt systempaths=unconfined`.",
		"此容器不允许创建命名空间（%s）。使用 Docker 时，可通过 `--security-opt seccomp=unconfined --security-opt apparmor=unconfined --security-opt systempaths=unconfined` 允许。")
	IsolationAppArmor = New(
		"AppArmor restricts user namespaces here (%s). Give acpbot an AppArmor profile with the rule `userns,` as docs/security.md shows.",
		"AppArmor 限制了用户命名空间（%s）。请按 docs/security.md 的说明，为 acpbot 添加包含 `userns,` 规则的 AppArmor 配置。")
	IsolationSwitchedOff = New(
		"User namespaces are switched off here. Switch them on with the sysctl setting %q.",
		"本机已禁用用户命名空间。请通过 sysctl 设置 %q 启用。")
	IsolationRefused = New(
		"The kernel refused to set up namespaces (%s). Check for a sandbox around acpbot, such as systemd's `RestrictNamespaces`.",
		"内核拒绝创建命名空间（%s）。请检查 acpbot 是否运行在沙箱中，例如 systemd 的 `RestrictNamespaces`。")
)

package locale

// Why enrolment refuses.
var (
	EnrolExists = New(
		"%q is enrolled already. To give it a new key and end the old one, add --replace.",
		"%q 已经登记。如需换发新密钥并作废旧密钥，请加上 --replace。")
	EnrolUnknown = New("%q is not enrolled. Those that are have a file in %s.", "%q 尚未登记。已登记的工作节点在 %s 中各有一个文件。")
	EnrolDamaged = New(
		"%s does not hold a public key. Delete it, and enrol that worker again.",
		"%s 中不是公钥。请删除该文件，然后重新登记该工作节点。")
	EnrolOneURL   = New("--url takes the address of one server.", "--url 只接受一个服务器地址。")
	EnrolNeedsTLS = New(
		"Prompts and files would cross the network unencrypted. Use --url tls://%s, or add --plaintext if the network is encrypted already.",
		"提示词和文件将以明文经过网络。请改用 --url tls://%s；如果网络本身已加密，可加上 --plaintext。")
	EnrolTLSFlags = New(
		"A tls:// URL takes --tls-cert with --tls-key and perhaps --ca, or none of them. --plaintext is for a nats:// URL.",
		"tls:// 地址需同时给出 --tls-cert 和 --tls-key（可再加 --ca），或三者都不给。--plaintext 仅用于 nats:// 地址。")
)

// What "acpbot worker" and its subcommands print.
var (
	// WorkerStarted keeps its first words in every language, for scripts that wait for them.
	WorkerStarted = New("acpbot worker is running as %s, for %s.", "acpbot worker is running（已启动）：名称 %s，可用用户 %s。")

	EnrolStart   = New("Start the server:\n\n    nats-server -c %s\n", "启动服务器：\n\n    nats-server -c %s\n")
	EnrolRestart = New("A reload is not enough for this change to the server. Stop it and start it again:\n\n    nats-server -c %s\n", "此更改无法通过重新加载服务器生效。请停止后重新启动：\n\n    nats-server -c %s\n")
	EnrolReload  = New("Reload the server, or nothing changes:\n\n    nats-server --signal reload=%s\n", "重新加载服务器，更改才会生效：\n\n    nats-server --signal reload=%s\n")
	EnrolBot     = New("Put this in the bot's acpbot.yaml, and restart the bot:\n\n%s", "将以下内容写入机器人的 acpbot.yaml，然后重启机器人：\n\n%s")
	EnrolBundle  = New(
		"Move this directory to the worker's machine, outside any workspace. It holds the worker's private key.\n\n    %s\n\nThere, in the directory to work in, run:\n\n    acpbot worker --config PATH/TO/%s/acpbot.yaml\n",
		"将此目录移到工作节点所在的机器上，不要放在工作区内。其中有该节点的私钥。\n\n    %s\n\n然后在那台机器的工作目录中运行：\n\n    acpbot worker --config PATH/TO/%s/acpbot.yaml\n")
	EnrolEveryone = New(
		"All of the bot's users may use it. To limit that, edit worker.users in its acpbot.yaml.",
		"机器人的所有用户都可以使用它。如需限制，请修改其 acpbot.yaml 中的 worker.users。")
	EnrolLoopback = New(
		"The server listens on loopback only. For other machines, enrol with --url tls://HOST:4222.",
		"服务器仅监听本机回环地址。如需其他机器接入，请在登记时加上 --url tls://HOST:4222。")
)

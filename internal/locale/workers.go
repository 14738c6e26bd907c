package locale

// What chats and the doctor say of workers.
var (
	HelpWorkers = New("list the machines that run harnesses, or drain one", "列出运行编码程序的机器，或排空其中一台")

	NoBroker      = New("This bot has no workers, since `nats.url` is not set. `acpbot worker enroll NAME` sets the first one up.", "未设置 `nats.url`，因此此机器人没有工作节点。`acpbot worker enroll NAME` 可配置第一个。")
	NoWorkers     = New("No worker has reported yet. Start `acpbot worker` on one.", "尚无工作节点上报。请在节点上启动 `acpbot worker`。")
	UnknownWorker = New("There is no worker %q. The choices are: %s.", "没有工作节点 %q。可选：%s。")
	NoFitWorker   = New("No worker can take this session.", "没有工作节点能接收此会话。")
	AndThen       = New("%s\n%s", "%s\n%s")
	OnWorker      = New("Worker %q: %s", "工作节点 %q：%s")
	RunsOn        = New("It runs on the worker %q.", "它运行在工作节点 %q 上。")

	WorkerLine    = New("**%s**: %s Sessions: %s of %s. Agents: %s.", "**%s**：%s 会话：%s / %s。智能体：%s。")
	WorkerOnline  = New("online.", "在线。")
	WorkerOffline = New("out of reach for %s. Check that `acpbot worker` runs there, and reaches NATS.", "已失联 %s。请检查该机器上的 `acpbot worker` 是否在运行，且能连接 NATS。")
	WorkerLeaving = New("stopping, once its turns have ended.", "将在当前轮次结束后停止。")
	WorkerDrained = New("drained, and takes no new sessions.", "已排空，不接收新会话。")
	DidDrain      = New("%q takes no new sessions. Those that it has go on; %s are active.", "%q 不再接收新会话。现有会话将继续，其中 %s 个处于活动状态。")
	DidResume     = New("%q takes new sessions again.", "%q 已恢复接收新会话。")

	WorkerAway        = New("📡 The worker %q is out of reach. This turn and the queue wait for its return.", "📡 工作节点 %q 已失联。本轮及队列将等待其恢复。")
	WorkerNotYours    = New("The worker %q does not list %q. Its owner can add that to `worker.users` there.", "工作节点 %q 未列出 %q。其所有者可在该机器的 `worker.users` 中添加。")
	WorkerNotIsolated = New("%q cannot isolate harnesses. To run it all the same, set `isolate: false` on the agent %s there. The cause: %s", "%q 无法隔离编码程序。如仍要运行，请在该机器上为智能体 %s 设置 `isolate: false`。原因：%s")
	FailHostLost      = New("It stopped while %s was at work, so the turn was interrupted. Retry runs it again.", "它在 %s 工作期间停止，本轮因此中断。点击重试可再次运行。")

	DoctorBroker = New("connected", "已连接")
	DoctorWorker = New("online with acpbot %s; %s of %s sessions; agents: %s", "在线，acpbot %s；会话 %s / %s；智能体：%s")
)

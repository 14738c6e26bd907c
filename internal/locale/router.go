package locale

// HistoryOverdue ends a conversation's wait for what it missed.
var HistoryOverdue = New(
	"I still cannot fetch what was written here while I was away, so I am going on with the newer messages. Any that I missed will follow out of order.",
	"我仍然无法获取离线期间这里的消息，因此先处理较新的消息。错过的消息会在之后处理，顺序可能不同。")

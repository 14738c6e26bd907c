package feishu

import (
	"time"

	"github.com/acpbot/acpbot/chat"
)

const (
	// maxCardBytes leaves room for the rest of a request of 30 KB.
	maxCardBytes = 30<<10 - 256
	// maxMarkupBytes leaves room in a card for 25 buttons, if their labels are short.
	maxMarkupBytes = 21000
	maxImageBytes  = 10 << 20
	maxUploadBytes = 30 << 20

	// These are in UTF-16 units.
	maxLabel = 100
	maxToast = 200
	maxInput = 1000
)

func (*adapter) Limits() chat.Limits {
	return chat.Limits{Text: 5000, File: maxUploadBytes, ThreadsInherit: true}
}

// Budgets keeps to five messages a second in a chat, ten updates a second of a card, and a
// thousand calls a minute of each kind. A burst and its refill must fit one window together.
func (*adapter) Budgets(to chat.Conversation, call chat.Call) []chat.Budget {
	app := func(kind string) chat.Budget { return chat.Budget{Key: kind, Every: 62 * time.Millisecond, Burst: 25} }
	switch call {
	case chat.CallStream:
		return []chat.Budget{{Key: "stream:" + string(to.Chat), Every: 200 * time.Millisecond, Burst: 2}, app("stream")}
	case chat.CallDelete, chat.CallReact, chat.CallHistory:
		return []chat.Budget{app("other")}
	}
	return []chat.Budget{{Key: "chat:" + string(to.Chat), Every: 350 * time.Millisecond, Burst: 2}, app("send")}
}

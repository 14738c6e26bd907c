package telegram

import (
	"time"

	"github.com/acpbot/acpbot/chat"
)

// Telegram's limits on text, in UTF-16 units unless named otherwise.
const (
	maxText        = 4096
	maxMarkupBytes = 32768
	maxEntities    = 100 // Formatting past this is dropped, and with it the guard against pings.
	maxToast       = 200
	maxTopicName   = 128
	maxLabel       = 64
	maxUploadBytes = 50 << 20
	maxPhotoBytes  = 10 << 20
	maxDownloadMB  = 20
)

func (*adapter) Limits() chat.Limits {
	return chat.Limits{Text: 4000, File: maxUploadBytes, Typing: 5 * time.Second, Draft: 30 * time.Second}
}

// Budgets keeps messages to one a second in a chat, twenty a minute in a group and thirty
// a second in all. Telegram counts in windows, so a burst and its refill must fit one together.
func (*adapter) Budgets(to chat.Conversation, call chat.Call) []chat.Budget {
	id := string(to.Chat)
	switch call {
	case chat.CallStream:
		return []chat.Budget{{Key: "draft:" + id, Every: 200 * time.Millisecond, Burst: 2}}
	case chat.CallDelete, chat.CallReact, chat.CallTyping:
		return []chat.Budget{{Key: "signal:" + id, Every: 500 * time.Millisecond, Burst: 5}}
	}
	budgets := []chat.Budget{
		{Key: "chat:" + id, Every: time.Second, Burst: 1},
		{Key: "all", Every: 40 * time.Millisecond, Burst: 5},
	}
	if !isPrivate(to) {
		budgets = append(budgets, chat.Budget{Key: "group:" + id, Every: 3600 * time.Millisecond, Burst: 4})
	}
	return budgets
}

package discord

import (
	"time"

	"github.com/acpbot/acpbot/chat"
)

// Discord's limits. Those on text are counted in UTF-16 units.
const (
	maxContent     = 2000
	maxMarkup      = maxContent - len("\n<@18446744073709551615>") // leaves room for a ping
	maxLabel       = 80
	maxFormTitle   = 45
	maxName        = 100 // of a thread or choice, and a command's description
	maxOptions     = 25  // subcommands, or choices
	buttonsInRow   = 5
	maxUploadBytes = 10 << 20
)

func (*adapter) Limits() chat.Limits {
	return chat.Limits{Text: 1900, File: maxUploadBytes, Typing: 10 * time.Second, ThreadsInherit: true}
}

// Budgets keeps each route of a channel to five calls in five seconds, and all calls to fifty a second.
func (*adapter) Budgets(to chat.Conversation, call chat.Call) []chat.Budget {
	route := "send"
	switch call {
	case chat.CallEdit, chat.CallStream:
		route = "edit"
	case chat.CallDelete:
		route = "delete"
	case chat.CallReact:
		route = "react"
	case chat.CallTyping:
		route = "typing"
	case chat.CallOpenThread:
		route = "thread"
	case chat.CallHistory:
		route = "history"
	}
	return []chat.Budget{
		{Key: route + ":" + string(channelOf(to)), Every: 1700 * time.Millisecond, Burst: 3},
		{Key: "all", Every: 25 * time.Millisecond, Burst: 8},
	}
}

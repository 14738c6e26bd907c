package discord

import (
	"encoding/json"
	"net/http"
	"strings"
	"time"

	"github.com/acpbot/acpbot/adapters/transport"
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

// A limiter reads Discord's rate limits. The SDK overlooks that one is global, and
// fails on one that comes as a page from Discord's edge, which bans the whole address.
type limiter struct {
	client *transport.Client
	holds  transport.Holds
}

func (l *limiter) RoundTrip(req *http.Request) (*http.Response, error) {
	scope := "bot"
	if strings.Contains(req.URL.Path, "/interactions/") || strings.Contains(req.URL.Path, "/webhooks/") {
		scope = "interactions" // The bot's global limit does not bind their answers.
	}
	if err := l.holds.Check(scope); err != nil {
		return nil, err
	}
	resp, err := l.client.Do(req)
	if err != nil || resp.StatusCode != http.StatusTooManyRequests {
		return resp, err
	}
	defer resp.Body.Close()
	var limit struct {
		Seconds float64 `json:"retry_after"`
		Global  bool    `json:"global"`
	}
	isPage := json.NewDecoder(resp.Body).Decode(&limit) != nil
	wait := time.Duration(limit.Seconds * float64(time.Second))
	if wait <= 0 {
		wait = transport.RetryAfter(resp.Header, "Retry-After")
	}
	if limit.Global || isPage {
		l.holds.Begin(scope, wait)
	}
	return nil, &chat.RateLimitError{RetryAfter: wait}
}

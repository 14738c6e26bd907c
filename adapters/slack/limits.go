package slack

import (
	"net/http"
	"strings"
	"time"

	"github.com/acpbot/acpbot/adapters/transport"
	"github.com/acpbot/acpbot/chat"
)

// Slack's limits on text, in UTF-16 units unless named otherwise.
const (
	maxMarkdown    = 12000
	maxLabel       = 75
	maxButtons     = 25 // in one block
	maxToast       = 3000
	maxFormLabel   = 2000
	maxUploadBytes = 50 << 20 // Slack takes more, but one request must carry it in time.
)

func (*adapter) Limits() chat.Limits {
	return chat.Limits{Text: 11000, File: maxUploadBytes, ThreadsInherit: true}
}

// Budgets keeps posts to one a second in a channel. Every other limit is of one
// method in the whole workspace, so all conversations share it.
func (a *adapter) Budgets(to chat.Conversation, call chat.Call) []chat.Budget {
	switch call {
	case chat.CallEdit:
		if s, _ := a.streams.in(to); s.live {
			// The edit may stop the stream, and streams that began one by one can end together.
			return append(perMinute("stop", 20), perMinute("update", 50)...)
		}
		return perMinute("update", 50)
	case chat.CallDelete:
		return perMinute("delete", 50)
	case chat.CallReact:
		return perMinute("react", 50)
	case chat.CallHistory:
		return perMinute("history", 50)
	case chat.CallStream:
		switch s, ok := a.streams.in(to); {
		case !ok:
			return []chat.Budget{streamStarts, posts(to)}
		case s.open:
			return perMinute("append", 100)
		}
		return a.Budgets(to, chat.CallEdit)
	}
	return []chat.Budget{posts(to)}
}

var streamStarts = perMinute("start", 20)[0]

func posts(to chat.Conversation) chat.Budget {
	return chat.Budget{Key: "post:" + string(to.Chat), Every: time.Second, Burst: 3}
}

// perMinute returns a budget whose burst and refill together stay within a minute's calls.
func perMinute(key string, calls int) []chat.Budget {
	burst := calls / 5
	return []chat.Budget{{Key: key, Every: time.Minute / time.Duration(calls-burst), Burst: burst}}
}

// A limiter pauses a method for all channels once Slack has limited it in one.
type limiter struct {
	client *transport.Client
	holds  transport.Holds
}

func (l *limiter) Do(req *http.Request) (*http.Response, error) {
	_, method, isCall := strings.Cut(req.URL.Path, "/api/")
	if !isCall || method == "chat.postMessage" { // Posts are counted by the channel.
		return l.client.Do(req)
	}
	if err := l.holds.Check(method); err != nil {
		return nil, err
	}
	resp, err := l.client.Do(req)
	if err == nil && resp.StatusCode == http.StatusTooManyRequests {
		l.holds.Begin(method, transport.RetryAfter(resp.Header, "Retry-After"))
	}
	return resp, err
}

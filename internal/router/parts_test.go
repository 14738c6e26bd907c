package router

import (
	"testing"
	"time"

	"github.com/acpbot/acpbot/chat"
)

func TestOnlyMoreOfThePromptContinuesAPaste(t *testing.T) {
	last := chat.Event{At: time.Now()}
	for name, tt := range map[string]struct {
		next chat.Event
		want bool
	}{
		"text":             {chat.Event{At: last.At, Message: &chat.Message{Text: "more"}}, true},
		"much later":       {chat.Event{At: last.At.Add(time.Minute), Message: &chat.Message{Text: "more"}}, false},
		"a command":        {chat.Event{At: last.At, Message: &chat.Message{Text: "/acp cancel"}}, false},
		"for someone else": {chat.Event{At: last.At, Message: &chat.Message{Text: "@bo look", ForOther: true}}, false},
		"no message":       {chat.Event{At: last.At}, false},
	} {
		if got := continues(last, tt.next); got != tt.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}

package modeltest

import (
	"encoding/json"
	"strings"
)

// A Request is what a harness showed the model.
type Request struct {
	// Prompt is the scripted prompt whose turn this is.
	Prompt string
	// Model is the model that was asked for.
	Model string
	// Tools names the tools on offer.
	Tools []string
	// Messages is the conversation, without the system's instructions and the tool calls.
	Messages []Message
	// Body is the request as it was sent.
	Body string

	// turn is the index of the message that holds Prompt.
	turn int
}

// A Message is one part of a conversation.
type Message struct {
	Role Role
	Text string
}

// A Role is the source of a message.
type Role string

// The sources of messages.
const (
	User      Role = "user"
	Assistant Role = "assistant"
	Tool      Role = "tool"
)

// Results returns what the tools have answered in this turn.
func (r Request) Results() []string {
	var results []string
	for _, m := range r.Messages[r.turn:] {
		if m.Role == Tool {
			results = append(results, m.Text)
		}
	}
	return results
}

// Has reports whether a message from role contains text.
func (r Request) Has(role Role, text string) bool {
	for _, m := range r.Messages {
		if m.Role == role && strings.Contains(m.Text, text) {
			return true
		}
	}
	return false
}

func (r *Request) add(role Role, text string) {
	if text != "" && (role == User || role == Assistant) || role == Tool {
		r.Messages = append(r.Messages, Message{role, text})
	}
}

// blocks is content that a format may also write as a bare string.
type blocks []struct {
	Type    string
	Text    string
	Content blocks
}

func (b *blocks) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		*b = make(blocks, 1)
		return json.Unmarshal(data, &(*b)[0].Text)
	}
	type list blocks
	return json.Unmarshal(data, (*list)(b))
}

func (b blocks) text() string {
	var text strings.Builder
	for _, block := range b {
		text.WriteString(block.Text)
	}
	return text.String()
}

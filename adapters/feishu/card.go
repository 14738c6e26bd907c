package feishu

import (
	"cmp"

	"github.com/acpbot/acpbot/adapters/transport"
	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/internal/markdown"
)

// Every text is sent as a card of schema 2.0, since only cards have buttons and can be edited without limit.
type card struct {
	Schema string `json:"schema"`
	Config struct {
		Streaming bool `json:"streaming_mode,omitempty"`
	} `json:"config"`
	Body struct {
		Elements []element `json:"elements"`
	} `json:"body"`
}

type element struct {
	Tag       string     `json:"tag"`
	ID        string     `json:"element_id,omitempty"`
	Name      string     `json:"name,omitempty"`
	Content   string     `json:"content,omitempty"`
	Text      *element   `json:"text,omitempty"`
	Type      string     `json:"type,omitempty"`
	Behaviors []behavior `json:"behaviors,omitempty"`
	Elements  []element  `json:"elements,omitempty"`

	Columns  []element `json:"columns,omitempty"`
	FlexMode string    `json:"flex_mode,omitempty"`
	Width    string    `json:"width,omitempty"`

	InputType  string `json:"input_type,omitempty"`
	MaxLength  int    `json:"max_length,omitempty"`
	Required   bool   `json:"required,omitempty"`
	FormAction string `json:"form_action_type,omitempty"`
}

type behavior struct {
	Type  string      `json:"type"`
	Value buttonValue `json:"value"`
}

// A buttonValue comes back with a click, which itself names no topic.
type buttonValue struct {
	Action chat.Action   `json:"action"`
	Thread chat.ThreadID `json:"thread,omitempty"`
	// Opener is, for a form, the message whose button opened it.
	Opener chat.MessageID `json:"opener,omitempty"`
}

// textElement is the ID of the element that a stream writes to.
const textElement = "text"

func newCard(elements ...element) card {
	c := card{Schema: "2.0"}
	c.Body.Elements = elements
	return c
}

func plainText(text string) *element { return &element{Tag: "plain_text", Content: text} }

func button(b chat.Button, limit int, value buttonValue) element {
	return element{
		Tag: "button", Text: plainText(transport.Label(b.Label, limit)), Type: cmp.Or(string(b.Style), "default"),
		Behaviors: []behavior{{"callback", value}},
	}
}

func richCard(in chat.Conversation, part chat.Part) card {
	return cardAround(element{Tag: "markdown", ID: textElement, Content: part.Text}, in, part)
}

// simpleCard shows a part's Markdown as plain text, in which Feishu has nothing to refuse.
func simpleCard(in chat.Conversation, part chat.Part) card {
	return cardAround(element{Tag: "div", Text: plainText(unescape(part.Text))}, in, part)
}

// cardAround shortens the labels as far as it must, since Feishu refuses a card that is too large.
func cardAround(text element, in chat.Conversation, part chat.Part) card {
	elements := []element{text}
	if part.Notify != "" {
		elements = append(elements, element{Tag: "markdown", Content: "<at id=" + string(part.Notify) + "></at>"})
	}
	if len(part.Buttons) == 0 {
		return newCard(elements...)
	}
	for limit := maxLabel; ; limit = limit * 3 / 4 {
		row := element{Tag: "column_set", FlexMode: "flow"}
		for _, b := range part.Buttons {
			row.Columns = append(row.Columns, element{
				Tag: "column", Width: "auto", Elements: []element{button(b, limit, buttonValue{Action: b.Action, Thread: in.Thread})},
			})
		}
		// A request holds the card as JSON inside a string.
		if c := newCard(append(elements, row)...); limit == 1 || len(encode(encode(c))) <= maxCardBytes {
			return c
		}
	}
}

func formCard(title, submit string, value buttonValue) card {
	send := button(chat.Button{Label: submit, Style: chat.Primary}, maxLabel, value)
	send.Name, send.FormAction = "submit", "submit"
	return newCard(element{Tag: "div", Text: plainText(markdown.Shorten(title, maxInput))}, element{Tag: "form", Name: "form", Elements: []element{
		{Tag: "input", Name: "text", InputType: "multiline_text", Width: "fill", MaxLength: maxInput, Required: true}, send,
	}})
}

// withCard makes a call with a part's card, and again with a simpler one if Feishu refuses that.
func (a *adapter) withCard(in chat.Conversation, part chat.Part, call func(card string) error) error {
	err := call(encode(richCard(in, part)))
	if refused(err, codeBadCard) {
		a.log.Warn("Feishu refused a card; sending plain text", "error", err)
		return call(encode(simpleCard(in, part)))
	}
	return err
}

package acpclient

import "encoding/json"

const jsonRPCVersion = "2.0"

// A message is any line from a harness. It has the parameters of all the methods that
// are handled, so that a line is decoded once.
type message struct {
	Version string          `json:"jsonrpc"`
	ID      json.RawMessage `json:"id"`
	Method  string          `json:"method"`
	Result  json.RawMessage `json:"result"`
	Error   json.RawMessage `json:"error"`
	Params  struct {
		wireQuestion

		serviceParams

		SessionID SessionID       `json:"sessionId"`
		Update    wireUpdate      `json:"update"`
		ToolCall  *toolPatch      `json:"toolCall"`
		Options   []wireOffer     `json:"options"`
		RequestID json.RawMessage `json:"requestId"`
	} `json:"params"`

	// malformed is set if a field had the wrong type, and was left empty.
	malformed bool
}

// A wireUpdate has the fields of all update kinds. Content and Title, which several
// kinds share, are in the patch.
type wireUpdate struct {
	toolPatch

	Type      string `json:"sessionUpdate"`
	MessageID string `json:"messageId"`
	Entries   []struct {
		Content  string   `json:"content"`
		Status   Status   `json:"status"`
		Priority Priority `json:"priority"`
	} `json:"entries"`
	Commands      []Command    `json:"availableCommands"`
	Mode          string       `json:"currentModeId"`
	ConfigOptions []wireOption `json:"configOptions"`
	Description   string       `json:"description"`
	Used          int64        `json:"used"`
	Size          int64        `json:"size"`
	Cost          struct {
		Amount   float64 `json:"amount"`
		Currency string  `json:"currency"`
	} `json:"cost"`
}

// A toolPatch changes the fields of a tool call that it has.
type toolPatch struct {
	ID     ToolCallID `json:"toolCallId"`
	Title  string     `json:"title"`
	Name   string     `json:"name"`
	Kind   ToolKind   `json:"kind"`
	Status Status     `json:"status"`
	// Content is a list of toolContent, but one contentBlock in a chunk.
	Content   json.RawMessage `json:"content"`
	Locations []struct {
		Path string `json:"path"`
	} `json:"locations"`
	RawInput json.RawMessage `json:"rawInput"`
	Meta     struct {
		// Tool is Qwen's name for it.
		Tool string `json:"toolName"`
		// Codex reports a command's output nowhere else.
		Terminal struct {
			Data string `json:"data"`
		} `json:"terminal_output_delta"`
	} `json:"_meta"`
}

type toolContent struct {
	Type    string       `json:"type"`
	Content contentBlock `json:"content"`
	Path    string       `json:"path"`
	OldText *string      `json:"oldText"`
	NewText string       `json:"newText"`
}

type contentBlock struct {
	Type     string `json:"type"`
	Text     string `json:"text"`
	MimeType string `json:"mimeType"`
	URI      string `json:"uri"`
	Data     string `json:"data"`
	Resource struct {
		URI      string `json:"uri"`
		MimeType string `json:"mimeType"`
		Text     string `json:"text"`
		Blob     string `json:"blob"`
	} `json:"resource"`
}

type wireOffer struct {
	ID   OptionID   `json:"optionId"`
	Name string     `json:"name"`
	Kind OptionKind `json:"kind"`
}

// A sessionState is the result of a call that opens a session or changes its options.
type sessionState struct {
	SessionID SessionID `json:"sessionId"`
	Modes     *struct {
		Current   string   `json:"currentModeId"`
		Available []Choice `json:"availableModes"`
	} `json:"modes"`
	Models        wireModels   `json:"models"`
	ConfigOptions []wireOption `json:"configOptions"`
}

type wireOption struct {
	ID       string          `json:"id"`
	Name     string          `json:"name"`
	Category string          `json:"category"`
	Type     string          `json:"type"`
	Value    json.RawMessage `json:"currentValue"`
	Choices  []wireChoice    `json:"options"`
}

// A wireChoice is a value of an option, or a group of values.
type wireChoice struct {
	Value string       `json:"value"`
	Name  string       `json:"name"`
	Group []wireChoice `json:"options"`
}

// present reports whether a field was sent with a value.
func present(field json.RawMessage) bool {
	return len(field) > 0 && string(field) != "null"
}

// readable returns the text of a JSON string, and any other value as JSON.
func readable(value json.RawMessage) string {
	var text string
	if len(value) == 0 || json.Unmarshal(value, &text) == nil {
		return text
	}
	return string(value)
}

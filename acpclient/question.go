package acpclient

// A Question asks the user to fill in a form, or to open a URL. It waits for a [Reply],
// unless a [Withdrawn] with its ID comes first.
type Question struct {
	ID      PermissionID `json:"id"`
	Message string       `json:"message"`
	// URL is an HTTP or HTTPS address. Show it whole and never fetch it, not even for a preview.
	URL string `json:"url,omitempty"`
	// Fields are in the harness's order. A question with a URL has none.
	Fields []Field `json:"fields,omitempty"`
}

func (Question) update() {}

// A Field is one entry of a form. A boolean one has the choices "true" and "false".
type Field struct {
	Name string `json:"name"`
	// Title is never empty.
	Title       string   `json:"title"`
	Description string   `json:"description,omitempty"`
	Choices     []Choice `json:"choices,omitempty"`
	Multi       bool     `json:"multi,omitempty"`
	Required    bool     `json:"required,omitempty"`
	Default     []string `json:"default,omitempty"`

	Type FieldType `json:"type,omitempty"`
	// Min and Max bound a number, the length of a text, or how many choices are picked.
	Min *float64 `json:"min,omitempty"`
	Max *float64 `json:"max,omitempty"`
	// Format and Pattern constrain a text, as in JSON Schema.
	Format  string `json:"format,omitempty"`
	Pattern string `json:"pattern,omitempty"`
}

// FieldType is the JSON type in which the harness gets a field's value.
type FieldType string

// The types of ACP v1.
const (
	StringField  FieldType = "string"
	NumberField  FieldType = "number"
	IntegerField FieldType = "integer"
	BooleanField FieldType = "boolean"
	ArrayField   FieldType = "array"
)

// A Reply settles a [Question].
type Reply struct {
	Action ReplyAction `json:"action"`
	// Values holds, by field name, the typed text or the IDs of the picked choices.
	Values map[string][]string `json:"values,omitempty"`
}

// ReplyAction is what the user did with a question.
type ReplyAction string

// The actions of ACP v1.
const (
	// Accept submits the form, or agrees to open the URL.
	Accept ReplyAction = "accept"
	// Decline refuses to answer.
	Decline ReplyAction = "decline"
	// Dismiss closes the question with no decision.
	Dismiss ReplyAction = "cancel"
)

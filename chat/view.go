package chat

// A View is the wanted state of one logical message, in no platform's dialect.
// A long one is delivered as several [Part] values.
//
// Views are stored as JSON, so the tags are part of the database format.
type View struct {
	Markdown string   `json:"markdown,omitempty"`
	Buttons  []Button `json:"buttons,omitempty"`
	// File follows the text as a message of its own.
	File    *File     `json:"file,omitempty"`
	ReplyTo MessageID `json:"reply_to,omitempty"`
	// Notify is the only way to ping someone.
	Notify UserID `json:"notify,omitempty"`
	// For is whom the message answers. It pings no one.
	For UserID `json:"for,omitempty"`
	// Quiet asks for delivery without a sound.
	Quiet bool `json:"quiet,omitempty"`
}

// An Action is a button's payload: at most [MaxAction] bytes of ASCII, unique within its message.
type Action string

// MaxAction is the longest action that every platform can carry.
const MaxAction = 64

// A Button is answered with a [Click] that carries its action.
type Button struct {
	// Label is plain text. Adapters shorten it if they must.
	Label  string `json:"label"`
	Action Action `json:"action"`
	Style  Style  `json:"style,omitempty"`
}

// Style colours a button where the platform can.
type Style string

// The styles besides the default.
const (
	Primary Style = "primary"
	Danger  Style = "danger"
)

// A File is an upload.
type File struct {
	Name string `json:"name"`
	Data []byte `json:"data"`
	// Image asks for the file to be shown as a picture, if the platform takes it as one.
	Image bool `json:"image,omitempty"`
}

// A Part is one platform message: either text with buttons, or a file.
type Part struct {
	// Key is the same for every attempt to deliver this part, also after a restart.
	// Adapters derive idempotency keys and draft IDs from it.
	Key string
	// Repeat is set if an earlier attempt may have arrived. A platform that drops
	// the repeat keeps that attempt's text, which the adapter must then replace.
	Repeat bool
	// Text is one element of the result of [Adapter.Render].
	Text    string
	Buttons []Button
	File    *File
	// ReplyTo is best effort: the part is delivered even if that message is gone.
	ReplyTo MessageID
	Notify  UserID
	For     UserID
	Quiet   bool
}

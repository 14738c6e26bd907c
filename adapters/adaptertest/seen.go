package adaptertest

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/acpbot/acpbot/chat"
)

// A Chat is what people see in one conversation. Its lists only grow, oldest first.
type Chat struct {
	// Title is set for a thread.
	Title    string
	Messages []Message
	Drafts   []Draft
	Typing   []time.Time
	// Toasts holds the answer to each click that has one, which may be empty.
	Toasts map[ClickID]string
	// Forms holds the title of the form that each click opened.
	Forms map[ClickID]string
	// Threads are those that the bot opened here.
	Threads []chat.Conversation
}

// Content is one state of a message.
type Content struct {
	At time.Time
	// Text is what a reader sees, and Markup what the bot sent.
	Text, Markup string
	Buttons      []chat.Button
	// Pings holds the ID of each person named by a link, and each word that
	// the platform itself made a mention or a command.
	Pings []string
	// Previews holds the links that unfurled.
	Previews []string
}

// A Message is one message in its present state.
type Message struct {
	Content
	Ref  chat.MessageRef
	From Person
	// File has Image set if it shows as a picture.
	File    *chat.File
	ReplyTo chat.MessageID
	Quiet   bool
	// History holds every state, the present one last.
	History   []Content
	Reactions []string
	Deleted   bool
}

// A Draft is passing text that is no message.
type Draft struct {
	Content
	ID string
}

// Answers returns the bot's messages that have not been deleted.
func (c Chat) Answers() []Message {
	return slices.DeleteFunc(slices.Clone(c.Messages), func(m Message) bool { return !m.IsAnswer() })
}

// IsAnswer reports whether the bot wrote m, and it still shows.
func (m Message) IsAnswer() bool { return m.From == Bot && !m.Deleted }

// Button finds a button by its label.
func (c Content) Button(label string) (chat.Button, bool) {
	i := slices.IndexFunc(c.Buttons, func(b chat.Button) bool { return b.Label == label })
	if i < 0 {
		return chat.Button{}, false
	}
	return c.Buttons[i], true
}

// String describes m on one line.
func (m Message) String() string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s #%s %s: %.600q", m.At.Format(clock), m.Ref.ID, m.From, m.Text)
	for _, button := range m.Buttons {
		fmt.Fprintf(&b, " [%s]", button.Label)
	}
	if m.File != nil {
		fmt.Fprintf(&b, " (file %s, %d bytes)", m.File.Name, len(m.File.Data))
	}
	if edits := len(m.History) - 1; edits > 0 {
		fmt.Fprintf(&b, " (edits: %d)", edits)
	}
	if m.Deleted {
		b.WriteString(" (deleted)")
	}
	b.WriteString(strings.Join(m.Reactions, ""))
	return b.String()
}

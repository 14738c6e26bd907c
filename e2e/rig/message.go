package rig

import (
	"fmt"
	"slices"
	"strings"

	"github.com/acpbot/acpbot/adapters/adaptertest"
	"github.com/acpbot/acpbot/chat"
)

// A Message is one of the bot's messages, as it was when a wait returned it.
type Message struct {
	adaptertest.Message
	Chat Chat

	index int
}

// As returns the same message before another person's eyes.
func (m Message) As(p Person) Message {
	m.Chat = m.Chat.As(p)
	return m
}

// Now returns the message's present state.
func (m Message) Now() Message {
	m.Message, _ = m.Chat.Bot.Sim.Observed().Message(m.Ref)
	return m
}

// After returns the span of the messages that follow m. Its drafts and threads begin now.
func (m Message) After() Span {
	s := m.Chat.Now()
	s.messages = m.index + 1
	return s
}

// Reply posts a reply to the message.
func (m Message) Reply(text string) Said {
	return m.Chat.Post(adaptertest.Post{Text: text, ReplyTo: m.Ref.ID})
}

// Delete has a person delete the message.
func (m Message) Delete() { m.Chat.Bot.Sim.DeleteMessage(m.Ref) }

func (m Message) wait(what string, done func(adaptertest.Message) bool) Message {
	m.Chat.Bot.tb.Helper()
	m.Chat.Wait(fmt.Sprintf("message #%s %s", m.Ref.ID, what), func(seen adaptertest.Chat) bool {
		m.Message = seen.Messages[m.index]
		return done(m.Message)
	})
	return m
}

// Want waits until the message contains each of the texts.
func (m Message) Want(texts ...string) Message {
	m.Chat.Bot.tb.Helper()
	return m.wait(fmt.Sprintf("to hold %q", texts), func(now adaptertest.Message) bool {
		return !now.Deleted && containsAll(now.Text, texts)
	})
}

// WantReplyTo checks that the message replies to a person's, where the platform has replies.
func (m Message) WantReplyTo(said Said) Message {
	m.Chat.Bot.tb.Helper()
	if !m.Chat.Bot.Traits().NoQuotes && m.ReplyTo != said.Ref.ID {
		m.Chat.Bot.tb.Fatalf("want a reply to #%s, got one to #%s: %s", said.Ref.ID, m.ReplyTo, m)
	}
	return m
}

// WantClosed waits until the message offers no buttons.
func (m Message) WantClosed() Message {
	m.Chat.Bot.tb.Helper()
	return m.wait("to lose its buttons", closed)
}

// WantOpen checks after [Chat.Sync] that the message still offers buttons.
func (m Message) WantOpen() Message {
	m.Chat.Bot.tb.Helper()
	m.Chat.Sync()
	if m = m.Now(); closed(m.Message) {
		m.Chat.Bot.tb.Fatalf("no longer open: %s", m)
	}
	return m
}

func closed(m adaptertest.Message) bool { return m.Deleted || len(m.Buttons) == 0 }

// Click presses a button, even one since removed, as a client that lags would.
func (m Message) Click(label string) Click {
	m.Chat.Bot.tb.Helper()
	button, ok := lastButton(m.Now().Message, label)
	if !ok {
		m.Chat.Bot.tb.Fatalf("no button %q on %s", label, m)
	}
	m.Chat.Bot.WaitConnected()
	from := m.Chat.Now()
	return Click{from, m.Chat.Bot.Sim.Click(m.Chat.Person, m.Ref, button.Action)}
}

func lastButton(m adaptertest.Message, label string) (chat.Button, bool) {
	for _, content := range slices.Backward(m.History) {
		if button, ok := content.Button(label); ok {
			return button, true
		}
	}
	return chat.Button{}, false
}

// A Click is a press of a button, and the span that follows it.
type Click struct {
	Span
	id adaptertest.ClickID
}

// Toast waits for the answer to the click, which may be empty.
func (c Click) Toast() (text string) {
	c.Chat.Bot.tb.Helper()
	c.Chat.Wait("the answer to a click", func(seen adaptertest.Chat) (answered bool) {
		text, answered = seen.Toasts[c.id]
		return answered
	})
	return text
}

// WantToast waits until the answer to the click contains text. A bare acknowledgement may come first.
func (c Click) WantToast(text string) Click {
	c.Chat.Bot.tb.Helper()
	c.Chat.Wait(fmt.Sprintf("the click to be answered %q", text), func(seen adaptertest.Chat) bool {
		got, answered := seen.Toasts[c.id]
		return answered && strings.Contains(got, text)
	})
	return c
}

// Form waits for the form that the click opened, and returns its title.
func (c Click) Form() (title string) {
	c.Chat.Bot.tb.Helper()
	c.Chat.Wait("a form", func(seen adaptertest.Chat) (opened bool) {
		title, opened = seen.Forms[c.id]
		return opened
	})
	return title
}

// Submit waits for the form that the click opened, and fills it in.
func (c Click) Submit(text string) Click {
	c.Chat.Bot.tb.Helper()
	c.Form()
	c.Chat.Bot.WaitConnected()
	from := c.Chat.Now()
	return Click{from, c.Chat.Bot.Sim.Submit(c.Chat.Person, c.id, text)}
}

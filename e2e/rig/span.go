package rig

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/acpbot/acpbot/adapters/adaptertest"
)

// A Span is what the bot posts in a conversation from some moment on, less its replies to [Chat.Sync].
type Span struct {
	Chat Chat

	// How many of each came before.
	messages, drafts, threads int
}

func (s Span) answers(seen adaptertest.Chat, match func(adaptertest.Message) bool) []Message {
	var found []Message
	for i := s.messages; i < len(seen.Messages); i++ {
		if m := seen.Messages[i]; m.From == adaptertest.Bot && match(m) {
			if _, barrier := s.Chat.Bot.barriers.Load(m.Ref); !barrier {
				found = append(found, Message{m, s.Chat, i})
			}
		}
	}
	return found
}

// Find waits for the first n of the bot's messages that match. Deleted ones are offered too.
func (s Span) Find(what string, n int, match func(adaptertest.Message) bool) []Message {
	s.Chat.Bot.tb.Helper()
	var found []Message
	s.Chat.Wait(what, func(seen adaptertest.Chat) bool {
		found = s.answers(seen, match)
		return len(found) >= n
	})
	return found[:n]
}

// Want waits for a message that contains each of the texts, or for any message if there are none.
func (s Span) Want(texts ...string) Message {
	s.Chat.Bot.tb.Helper()
	return s.Find(fmt.Sprintf("a message with %q", texts), 1, func(m adaptertest.Message) bool {
		return !m.Deleted && containsAll(m.Text, texts)
	})[0]
}

// WantShown waits until text has been visible, if only in a draft or before an edit, and returns when it first was.
func (s Span) WantShown(text string) time.Time {
	s.Chat.Bot.tb.Helper()
	var shown []time.Time
	s.Chat.Wait(fmt.Sprintf("%q to show", text), func(seen adaptertest.Chat) bool {
		shown = s.showings(seen, text)
		return len(shown) > 0
	})
	return slices.MinFunc(shown, time.Time.Compare)
}

// WasShown reports whether text has been visible so far, without waiting.
func (s Span) WasShown(text string) bool { return len(s.showings(s.Chat.Seen(), text)) > 0 }

func (s Span) showings(seen adaptertest.Chat, text string) []time.Time {
	var shown []time.Time
	note := func(c adaptertest.Content) {
		if strings.Contains(c.Text, text) {
			shown = append(shown, c.At)
		}
	}
	for _, d := range seen.Drafts[s.drafts:] {
		note(d.Content)
	}
	for _, m := range s.answers(seen, anyMessage) {
		for _, c := range m.History {
			note(c)
		}
	}
	return shown
}

// WithButton waits for a message that has, or has had, a button.
func (s Span) WithButton(label string) Message {
	s.Chat.Bot.tb.Helper()
	return s.withButton(label, 1)[0]
}

func (s Span) withButton(label string, n int) []Message {
	s.Chat.Bot.tb.Helper()
	return s.Find(fmt.Sprintf("%d message(s) with the button %q", n, label), n, func(m adaptertest.Message) bool {
		_, ok := lastButton(m, label)
		return ok
	})
}

// Card waits for an approval card.
func (s Span) Card() Message {
	s.Chat.Bot.tb.Helper()
	return s.Cards(1)[0]
}

// Cards waits for the first n approval cards.
func (s Span) Cards(n int) []Message {
	s.Chat.Bot.tb.Helper()
	return s.withButton("Allow", n)
}

// Progress waits for a progress message.
func (s Span) Progress() Message {
	s.Chat.Bot.tb.Helper()
	return s.WithButton("Stop")
}

// File waits for a message that carries a file.
func (s Span) File() Message {
	s.Chat.Bot.tb.Helper()
	return s.Find("a file", 1, func(m adaptertest.Message) bool { return m.File != nil })[0]
}

// Thread waits until the bot has opened a thread, and returns it.
func (s Span) Thread() Chat {
	s.Chat.Bot.tb.Helper()
	var thread Chat
	s.Chat.Wait("a new thread", func(seen adaptertest.Chat) bool {
		if len(seen.Threads) == s.threads {
			return false
		}
		thread = s.Chat.In(seen.Threads[s.threads])
		return true
	})
	return thread
}

// Messages returns the bot's messages that show now, without waiting.
func (s Span) Messages() []Message { return s.answers(s.Chat.Seen(), adaptertest.Message.IsAnswer) }

// WantOnce waits for text, and checks after [Chat.Sync] that the messages hold it only once.
func (s Span) WantOnce(text string) Message {
	s.Chat.Bot.tb.Helper()
	first := s.Want(text)
	s.Chat.Sync()
	n := 0
	for _, m := range s.Messages() {
		n += strings.Count(m.Text, text)
	}
	if n != 1 {
		s.Chat.Bot.tb.Fatalf("%q shows %d times, want once", text, n)
	}
	return first.Now()
}

// WantNo checks after [Chat.Sync] that text was never visible.
func (s Span) WantNo(text string) {
	s.Chat.Bot.tb.Helper()
	s.Chat.Sync()
	if s.WasShown(text) {
		s.Chat.Bot.tb.Fatalf("the bot showed %q", text)
	}
}

// WantNoCard checks after [Chat.Sync] that there was no approval card.
func (s Span) WantNoCard() {
	s.Chat.Bot.tb.Helper()
	s.wantNone("card", func(m adaptertest.Message) bool {
		_, ok := lastButton(m, "Allow")
		return ok
	})
}

// WantSilence checks after [Chat.Sync] that the bot posted nothing.
func (s Span) WantSilence() {
	s.Chat.Bot.tb.Helper()
	s.wantNone("message", anyMessage)
}

func (s Span) wantNone(what string, match func(adaptertest.Message) bool) {
	s.Chat.Bot.tb.Helper()
	s.Chat.Sync()
	if found := s.answers(s.Chat.Seen(), match); len(found) > 0 {
		s.Chat.Bot.tb.Fatalf("want no %s, got %s", what, found[0])
	}
}

func anyMessage(adaptertest.Message) bool { return true }

func containsAll(text string, parts []string) bool {
	return !slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(text, part) })
}

// Package faults judges a run of the bot under faults. It reads only what people did and what
// the simulators and agents saw, and never the bot's database or its log of events.
package faults

import (
	"fmt"
	"slices"
	"time"

	"github.com/acpbot/acpbot/adapters/adaptertest"
	"github.com/acpbot/acpbot/chat"
)

// A Number names a prompt within a run.
type Number int

// Word returns the pattern of the words that answer a prompt, in which {n} counts from 1.
// Each word thus tells whose answer it is, and where in it.
func (n Number) Word() string { return fmt.Sprintf("m%dw{n}", n) }

// Evidence is all that is known of a run that has ended.
type Evidence struct {
	Conversations []Conversation
	// Runs has an entry for each time that an agent began on a prompt, oldest first.
	Runs []Run
	// Acted lists the prompts whose agent did what it had asked permission for.
	Acted  []Number
	Clicks []Click
	Breaks []Break
	// Breaches holds each request that a simulator says no correct client makes, such as a second answer to a click.
	Breaches []Text
	// Survivors describes the processes that outlived the bot.
	Survivors []string
	// Secrets must show in no chat, and in none of Texts.
	Secrets []string
	Texts   []Text
}

// A Conversation is what was asked in one place, and what it shows.
type Conversation struct {
	ID      chat.Conversation
	Traits  adaptertest.Traits
	Prompts []Prompt
	Seen    adaptertest.Chat
}

// A Prompt is a message of a permitted person's.
type Prompt struct {
	Number  Number
	Message chat.MessageID
	At      time.Time
	// Words is the length of its answer.
	Words int
	// Displaced is set if the platform delivered it late, or under a wrong time.
	Displaced bool
	// Retries has an entry for each Retry button that was pressed for it, however often, oldest first.
	Retries []Retry
}

// A Retry is the first press of a notice's button.
type Retry struct {
	Action chat.Action
	At     time.Time
}

// An attempt is a prompt's first turn, or one that a press of Retry has asked for.
type attempt struct {
	prompt  Number
	retries int
}

// attemptAt returns the attempt that anything at a moment belongs to.
func (p Prompt) attemptAt(t time.Time) attempt {
	a := attempt{prompt: p.Number}
	for _, retry := range p.Retries {
		if retry.At.Before(t) {
			a.retries++
		}
	}
	return a
}

// Retried reports whether a button has been pressed for the prompt.
func (p Prompt) Retried(button chat.Action) bool {
	return slices.ContainsFunc(p.Retries, func(r Retry) bool { return r.Action == button })
}

func (p Prompt) lastAttempt() attempt { return attempt{p.Number, len(p.Retries)} }

// A Run is an agent's note that it began on a prompt.
type Run struct {
	Prompt Number
	At     time.Time
}

// A Click is a press of Allow or Deny on a prompt's card.
type Click struct {
	Prompt           Number
	Allow, Permitted bool
}

// A Break is a moment at which calls to a platform may have failed.
type Break struct {
	Platform chat.Platform
	At       time.Time
	Kind     BreakKind
}

// A BreakKind says which calls those were.
type BreakKind int

// The kinds of break.
const (
	// Killed is the bot's death, at which a send may have arrived without being recorded.
	Killed BreakKind = iota
	// Cut is the loss of every connection, which may take the reply to any call.
	Cut
	// SendUnconfirmed is a send that the platform carried out without replying.
	SendUnconfirmed
)

// A Text is something that was written outside a chat.
type Text struct{ Source, Content string }

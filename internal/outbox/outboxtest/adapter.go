// Package outboxtest has a platform without a network, for tests under testing/synctest.
package outboxtest

import (
	"context"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/acpbot/acpbot/chat"
)

// DM is the one conversation, which streams by drafts.
var DM = chat.Conversation{Platform: "fake", Chat: "dm"}

// A Call is one request, whether or not it was refused.
type Call struct {
	Kind chat.Call
	At   time.Time
	Part chat.Part
}

// An Adapter records what an outbox does. It panics on calls that the outbox's messages never need.
type Adapter struct {
	chat.Adapter

	mu       sync.Mutex
	calls    []Call
	faults   []error
	messages []chat.Part
}

// Fail makes the next calls fail, each with one of the errors.
func (a *Adapter) Fail(errs ...error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.faults = errs
}

// Calls returns the requests so far.
func (a *Adapter) Calls() []Call {
	a.mu.Lock()
	defer a.mu.Unlock()
	return slices.Clone(a.calls)
}

// Shown returns the messages that show now.
func (a *Adapter) Shown() []chat.Part {
	a.mu.Lock()
	defer a.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(a.messages), func(p chat.Part) bool { return p.Key == "" })
}

func (a *Adapter) call(kind chat.Call, id chat.MessageID, part chat.Part) (chat.MessageID, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.calls = append(a.calls, Call{kind, time.Now(), part})
	if len(a.faults) > 0 {
		err := a.faults[0]
		a.faults = a.faults[1:]
		return "", err
	}
	if kind == chat.CallSend {
		a.messages = append(a.messages, part)
		return chat.MessageID(strconv.Itoa(len(a.messages) - 1)), nil
	}
	if i, err := strconv.Atoi(string(id)); err == nil {
		a.messages[i] = part
	}
	return id, nil
}

// Platform implements [chat.Adapter].
func (*Adapter) Platform() chat.Platform { return DM.Platform }

// Limits implements [chat.Adapter].
func (*Adapter) Limits() chat.Limits {
	return chat.Limits{Text: 4000, File: 1 << 20, Typing: 5 * time.Second, Draft: 30 * time.Second}
}

// Render implements [chat.Adapter].
func (*Adapter) Render(markdown string) []string {
	if markdown == "" {
		return nil
	}
	return []string{markdown}
}

// Send implements [chat.Adapter].
func (a *Adapter) Send(_ context.Context, _ chat.Conversation, part chat.Part) (chat.MessageID, error) {
	return a.call(chat.CallSend, "", part)
}

// Edit implements [chat.Adapter].
func (a *Adapter) Edit(_ context.Context, m chat.MessageRef, part chat.Part) error {
	_, err := a.call(chat.CallEdit, m.ID, part)
	return err
}

// Delete implements [chat.Adapter].
func (a *Adapter) Delete(_ context.Context, m chat.MessageRef) error {
	_, err := a.call(chat.CallDelete, m.ID, chat.Part{})
	return err
}

// Typing implements [chat.Typer].
func (a *Adapter) Typing(context.Context, chat.Conversation) error {
	_, err := a.call(chat.CallTyping, "", chat.Part{})
	return err
}

// CanStream implements [chat.Streamer].
func (*Adapter) CanStream(chat.Conversation) bool { return true }

// Stream implements [chat.Streamer].
func (a *Adapter) Stream(_ context.Context, _ chat.Conversation, _ chat.MessageID, part chat.Part) (chat.MessageID, error) {
	return a.call(chat.CallStream, "", part)
}

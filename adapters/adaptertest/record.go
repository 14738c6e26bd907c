package adaptertest

import (
	"fmt"
	"maps"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/acpbot/acpbot/chat"
)

// A Record is everything that a simulator saw. The simulator writes to it, and
// tests read it and wait on it. The zero value is ready to use.
type Record struct {
	// Traits is set by the simulator before it is used.
	Traits Traits

	mu         sync.Mutex
	rooms      map[chat.Conversation]*room
	recent     []*room // in order of first use
	traffic    Traffic
	violations []string
	faults     []*Fault
	calls      map[string][]time.Time // by the key of a rate limit, once those are enforced
	changed    signal                 // traffic changed
	reordering reordering
}

// A room has a signal of its own, so that a change wakes only those who wait on its chat.
type room struct {
	Chat
	in      chat.Conversation
	index   map[chat.MessageID]int
	changed signal
}

// Observed implements [Simulator].
func (r *Record) Observed() *Record { return r }

func (r *Record) room(in chat.Conversation) *room {
	if r.rooms[in] == nil {
		if r.rooms == nil {
			r.rooms = map[chat.Conversation]*room{}
		}
		r.rooms[in] = &room{Chat: Chat{Toasts: map[ClickID]string{}, Forms: map[ClickID]string{}}, in: in, index: map[chat.MessageID]int{}}
		r.recent = append(r.recent, r.rooms[in])
	}
	return r.rooms[in]
}

func (r *Record) change(in chat.Conversation, apply func(*room)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	room := r.room(in)
	apply(room)
	room.changed.fire()
}

func (r *Record) changeMessage(ref chat.MessageRef, apply func(*Message)) {
	r.change(ref.Conversation, func(room *room) { apply(room.message(ref.ID)) })
}

func (room *room) message(id chat.MessageID) *Message {
	i, ok := room.index[id]
	if !ok {
		panic(fmt.Sprintf("adaptertest: no message %q in %s", id, room.in))
	}
	return &room.Messages[i]
}

// Chat returns a copy of what a conversation shows now.
func (r *Record) Chat(in chat.Conversation) Chat {
	r.mu.Lock()
	defer r.mu.Unlock()
	c := r.room(in).Chat
	c.Messages, c.Toasts, c.Forms = slices.Clone(c.Messages), maps.Clone(c.Toasts), maps.Clone(c.Forms)
	return c
}

// Message returns a message's present state, and its position in [Chat.Messages].
func (r *Record) Message(ref chat.MessageRef) (Message, int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	room := r.room(ref.Conversation)
	return *room.message(ref.ID), room.index[ref.ID]
}

// NoteMessage records a new message.
func (r *Record) NoteMessage(m Message) {
	m.At = time.Now()
	m.History = []Content{m.Content}
	r.change(m.Ref.Conversation, func(room *room) {
		room.index[m.Ref.ID] = len(room.Messages)
		room.Messages = append(room.Messages, m)
	})
}

// NoteEdit records a message's new content.
func (r *Record) NoteEdit(ref chat.MessageRef, c Content) {
	c.At = time.Now()
	r.changeMessage(ref, func(m *Message) { m.Content, m.History = c, append(m.History, c) })
}

// NoteDeletion records that a message is gone.
func (r *Record) NoteDeletion(ref chat.MessageRef) {
	r.changeMessage(ref, func(m *Message) { m.Deleted = true })
}

// NoteReactions records the bot's reactions to a message, in place of earlier ones.
func (r *Record) NoteReactions(ref chat.MessageRef, reactions []string) {
	r.changeMessage(ref, func(m *Message) { m.Reactions = reactions })
}

// NoteDraft records one state of a draft.
func (r *Record) NoteDraft(in chat.Conversation, d Draft) {
	d.At = time.Now()
	r.change(in, func(room *room) { room.Drafts = append(room.Drafts, d) })
}

// NoteTyping records that the bot showed itself at work.
func (r *Record) NoteTyping(in chat.Conversation) {
	r.change(in, func(room *room) { room.Typing = append(room.Typing, time.Now()) })
}

// NoteToast records the answer to a click.
func (r *Record) NoteToast(in chat.Conversation, click ClickID, text string) {
	r.change(in, func(room *room) { room.Toasts[click] = text })
}

// NoteForm records that a click opened a form.
func (r *Record) NoteForm(in chat.Conversation, click ClickID, title string) {
	r.change(in, func(room *room) { room.Forms[click] = title })
}

// NoteThread records that the bot opened a thread.
func (r *Record) NoteThread(thread chat.Conversation, title string) {
	r.change(thread, func(room *room) { room.Title = title })
	r.change(thread.Parent(), func(room *room) { room.Threads = append(room.Threads, thread) })
}

// NoteViolation records a request that no correct client makes, whatever the state of the chat.
func (r *Record) NoteViolation(format string, args ...any) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.violations = append(r.violations, fmt.Sprintf(format, args...))
}

// ForbidViolations fails a test that ends with any.
func (r *Record) ForbidViolations(tb testing.TB) {
	tb.Cleanup(func() {
		for _, violation := range r.TakeViolations() {
			tb.Errorf("the adapter broke a rule of the platform: %s", violation)
		}
	})
}

// TakeViolations returns the violations since it was last called.
func (r *Record) TakeViolations() []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	taken := r.violations
	r.violations = nil
	return taken
}

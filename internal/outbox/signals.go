package outbox

import (
	"errors"
	"time"

	"github.com/acpbot/acpbot/chat"
)

// receiptDelay spares the platform a receipt where the answer follows at once.
const receiptDelay = 250 * time.Millisecond

// signals are a lane's signs of life. They are best effort, and yield to messages.
type signals struct {
	reactions []chat.MessageID
	// working holds one receipt for each turn that is at work.
	working  map[*receipt]struct{}
	typingAt time.Time
}

type receipt struct{ message chat.MessageID }

func (s *signals) pending() bool { return len(s.reactions) > 0 || len(s.working) > 0 }

// React marks a message as received.
func (o *Outbox) React(message chat.MessageRef) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if l := o.lane(message.Conversation); l != nil && message.ID != "" {
		l.signals.reactions = append(l.signals.reactions, message.ID)
		l.woken.ring()
	}
}

// Working shows that a message is being worked on, until done is called: by
// typing where the platform has that, and else by a reaction.
func (o *Outbox) Working(on chat.MessageRef) (done func()) {
	o.mu.Lock()
	defer o.mu.Unlock()
	l := o.lane(on.Conversation)
	if l == nil {
		return func() {}
	}
	r := &receipt{on.ID}
	if len(l.signals.working) == 0 {
		l.signals.working = map[*receipt]struct{}{}
		l.signals.typingAt = time.Now().Add(receiptDelay)
	}
	l.signals.working[r] = struct{}{}
	l.woken.ring()
	return func() {
		o.mu.Lock()
		defer o.mu.Unlock()
		delete(l.signals.working, r)
		l.woken.ring()
	}
}

// signal gives one sign of life, or says how long until the next is due.
func (l *lane) signal() time.Duration {
	s, wait := l.nextSignal()
	if wait > 0 {
		return wait
	}
	l.standAside()
	if limited, ok := errors.AsType[*chat.RateLimitError](s()); ok {
		l.postpone(limited)
	}
	return 0
}

func (l *lane) nextSignal() (give func() error, wait time.Duration) {
	o, s := l.outbox, &l.signals
	o.mu.Lock()
	defer o.mu.Unlock()

	wait = forever
	if len(s.working) > 0 {
		wait = time.Until(s.typingAt)
	}
	typer, types := l.platform.Adapter.(chat.Typer)
	if wait <= 0 && !types {
		for r := range s.working {
			if r.message != "" {
				s.reactions = append(s.reactions, r.message)
			}
		}
		clear(s.working)
		wait = forever
	}

	switch {
	case len(s.reactions) > 0:
		if !l.platform.pacer.take(&l.forSignal, l.conversation, chat.CallReact, passingClass) {
			return nil, forever
		}
		message := chat.MessageRef{Conversation: l.conversation, ID: s.reactions[0]}
		s.reactions = s.reactions[1:]
		return func() error { return l.platform.React(o.ctx, message) }, 0
	case wait <= 0:
		if !l.platform.pacer.take(&l.forSignal, l.conversation, chat.CallTyping, passingClass) {
			return nil, forever
		}
		s.typingAt = time.Now().Add(l.platform.limits.Typing * 9 / 10)
		return func() error { return typer.Typing(o.ctx, l.conversation) }, 0
	}
	l.platform.pacer.leave(&l.forSignal)
	return nil, wait
}

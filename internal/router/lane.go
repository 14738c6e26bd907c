package router

import (
	"slices"
	"strings"
	"time"

	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/commands"
	"github.com/acpbot/acpbot/internal/store"
)

// partWait is how long the next part of an album or a split paste may take.
const partWait = time.Second

// Clicks have an express lane, since platforms allow only seconds to answer one. Urgent commands take it past a download.
type laneKey struct {
	conversation chat.Conversation
	express      bool
}

// A lane handles events in order. Its goroutine lives while there are any.
type lane struct {
	router *Router
	key    laneKey
	grown  chan struct{}
	done   chan struct{}
	// Router.mu guards the rest. fetching is set while the event in hand has attachments.
	waiting  []store.Incoming
	fetching bool
}

func (l *lane) add(in store.Incoming, late bool) {
	i := len(l.waiting)
	for late && i > 0 && l.waiting[i-1].Event.At.After(in.Event.At) {
		i--
	}
	l.waiting = slices.Insert(l.waiting, i, in)
	select {
	case l.grown <- struct{}{}:
	default:
	}
}

func (l *lane) run() {
	defer close(l.done)
	for {
		l.catchUp()
		in, ok := l.next()
		if !ok {
			return
		}
		b := new(store.Batch)
		b.Handled(in.ID)
		if m := in.Event.Message; m != nil && m.Partial {
			l.join(b, in.Event)
		}
		if in.Event.Moved != nil {
			l.follow(laneKey{conversation: in.Event.Conversation})
		}
		if l.router.ctx.Err() == nil {
			l.router.handle(b, in.Event)
		}
	}
}

// next takes the oldest event, or retires the lane.
func (l *lane) next() (store.Incoming, bool) {
	r := l.router
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(l.waiting) == 0 || r.ctx.Err() != nil {
		delete(r.lanes, l.key)
		return store.Incoming{}, false
	}
	in := l.waiting[0]
	l.waiting, l.fetching = l.waiting[1:], in.Event.Message != nil && len(in.Event.Message.Attachments) > 0
	return in, true
}

// follow waits until another lane has handled all that it holds.
func (l *lane) follow(key laneKey) {
	l.router.mu.Lock()
	other := l.router.lanes[key]
	l.router.mu.Unlock()
	if other != nil && other != l {
		<-other.done
	}
}

// join adds to first's message the parts that follow it.
func (l *lane) join(b *store.Batch, first chat.Event) {
	m := first.Message
	texts := []string{m.Text}
	for last := first; last.Message.Partial; {
		in, ok := l.awaitPart(last)
		if !ok {
			break
		}
		last = in.Event
		b.Handled(in.ID)
		if text := last.Message.Text; text != "" {
			texts = append(texts, text)
		}
		for _, a := range last.Message.Attachments {
			if !slices.Contains(m.Attachments, a) { // Each part of a reply brings the quoted file.
				m.Attachments = append(m.Attachments, a)
			}
		}
		m.Mentioned = m.Mentioned || last.Message.Mentioned
	}
	m.Text = strings.TrimPrefix(strings.Join(texts, "\n"), "\n")
}

// awaitPart takes the sender's next message if it continues last. Others may have spoken in between.
func (l *lane) awaitPart(last chat.Event) (store.Incoming, bool) {
	r := l.router
	timeout := time.After(partWait)
	for {
		r.mu.Lock()
		for i, in := range l.waiting {
			if in.Event.From.Person != last.From.Person {
				continue
			}
			ok := continues(last, in.Event)
			if ok {
				l.waiting = append(l.waiting[:i:i], l.waiting[i+1:]...)
			}
			r.mu.Unlock()
			return in, ok
		}
		r.mu.Unlock()
		select {
		case <-l.grown:
		case <-timeout:
			return store.Incoming{}, false
		case <-r.ctx.Done():
			return store.Incoming{}, false
		}
	}
}

func continues(last, next chat.Event) bool {
	// The times count too, since after an outage everything arrives at once.
	if next.Message == nil || next.Message.ForOther || next.At.Sub(last.At) > 3*partWait {
		return false
	}
	_, isCommand := commands.Recognise(next.Message)
	return !isCommand
}

package router

import (
	"slices"

	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/commands"
	"github.com/acpbot/acpbot/internal/store"
)

// Clicks have an express lane, since platforms allow only seconds to answer one. Urgent commands take it past a download.
type laneKey struct {
	conversation chat.Conversation
	express      bool
}

// An arrival says whether an event has just come over the connection, or late: from a history, or from an earlier run.
type arrival bool

const live, late arrival = true, false

// An entry is an event in a lane.
type entry struct {
	store.Incoming
	came arrival
}

// urgent reports whether it may pass a download.
func (in entry) urgent() bool {
	return in.came == live && in.Event.Message != nil && commands.Urgent(in.Event.Message)
}

// A lane handles events in order. Its goroutine lives while there are any.
type lane struct {
	router *Router
	key    laneKey
	grown  chan struct{}
	done   chan struct{}

	waiting []entry
	// mixed is set if events have come during a catch-up, when the order of arrival is not that of writing.
	mixed bool
	// downloading is set while the event in hand has attachments.
	downloading bool
	hold        hold
}

func (l *lane) add(in entry) {
	l.waiting = append(l.waiting, in)
	l.mixed = l.mixed || l.router.catchUps[l.key.conversation.Platform] != nil
	select {
	case l.grown <- struct{}{}:
	default:
	}
}

func (l *lane) run() {
	defer close(l.done)
	for in, ok := l.next(); ok; in, ok = l.next() {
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

// next waits until an event may be handled and takes it, or retires the lane.
func (l *lane) next() (entry, bool) {
	r := l.router
	r.mu.Lock()
	defer r.mu.Unlock()
	l.downloading = false
	for len(l.waiting) > 0 && r.ctx.Err() == nil {
		c := r.catchUps[l.key.conversation.Platform]
		g := c.gapBefore(l.key)
		if g == nil {
			return l.takeOldest(), true
		}
		if i := l.passing(c); i >= 0 {
			return l.take(i), true
		}
		l.await(c, g)
	}
	delete(r.lanes, l.key)
	return entry{}, false
}

func (l *lane) takeOldest() entry {
	if l.mixed {
		slices.SortStableFunc(l.waiting, func(a, b entry) int { return a.Event.At.Compare(b.Event.At) })
	}
	in := l.waiting[0]
	l.waiting, l.mixed, l.hold = l.waiting[1:], false, hold{}
	if m := in.Event.Message; m != nil && len(m.Attachments) > 0 && !l.key.express {
		l.beginDownload()
	}
	return in
}

// beginDownload sends urgent commands to the express lane, also those that came together with the file.
func (l *lane) beginDownload() {
	l.downloading = true
	l.waiting = slices.DeleteFunc(l.waiting, func(in entry) bool {
		urgent := in.urgent()
		if urgent {
			l.router.laneFor(in).add(in)
		}
		return urgent
	})
}

func (l *lane) take(i int) entry {
	in := l.waiting[i]
	l.waiting = slices.Delete(l.waiting, i, i+1)
	return in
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

package commands

import (
	"sync"
	"time"

	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/internal/store"
)

// relisten is how often a place in use is noted again, which only orders the fetching of history.
const relisten = time.Minute

// notedPlaces holds the conversations that were noted lately, and so grows with none that have fallen silent.
type notedPlaces struct {
	mu    sync.Mutex
	since time.Time
	noted map[chat.Conversation]bool
}

// note reports whether a conversation is due to be noted, and then counts it as noted.
func (p *notedPlaces) note(where chat.Conversation) (due bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if time.Since(p.since) >= relisten {
		p.since, p.noted = time.Now(), map[chat.Conversation]bool{}
	}
	due = !p.noted[where]
	p.noted[where] = true
	return due
}

func (p *notedPlaces) forget(where chat.Conversation) {
	p.mu.Lock()
	defer p.mu.Unlock()
	delete(p.noted, where)
}

// listen has this conversation's history fetched after any gap from now on.
func (c *call) listen() {
	if where := c.Origin.Conversation; c.Clicked == nil && c.listening.note(where) {
		c.Batch.Listen(chat.Place{Conversation: where, Direct: c.Origin.Direct}, c.At)
	}
}

// Forget drops all that ties the bot to a conversation that no longer exists.
func (e *Env) Forget(b *store.Batch, gone chat.Conversation) {
	e.listening.forget(gone)
	b.StopListening(gone)
	b.DropSchedulesIn(gone)
	e.Sessions.Forget(b, gone)
}

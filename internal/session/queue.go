package session

import (
	"slices"

	"github.com/acpbot/acpbot/internal/event"
	"github.com/acpbot/acpbot/internal/locale"
	"github.com/acpbot/acpbot/internal/store"
)

// MaxQueue is how many prompts may wait in one session.
const MaxQueue = 100

// Submit runs each prompt as a turn, after those that already wait.
func (m *Manager) Submit(b *store.Batch, id event.SessionID, prompts ...event.Prompt) error {
	return m.do(b, id, func(a *actor) error {
		if len(a.queue)+len(prompts) > MaxQueue {
			return locale.QueueFull.With(MaxQueue)
		}
		for _, p := range prompts {
			if a.free() && len(a.queue) == 0 {
				a.startTurn(p)
				continue
			}
			a.enqueue(p)
			a.emit(event.Queued{Origin: p.Origin})
		}
		return nil
	})
}

func (a *actor) enqueue(p event.Prompt) {
	w := store.Waiting{ID: a.store.NewID(), Prompt: p}
	a.queue = append(a.queue, w)
	a.batch.Enqueue(a.row.ID, w)
}

// free reports whether a turn could start.
func (a *actor) free() bool { return a.turn == nil && !a.row.Starting }

// advance does the next thing that the session's state allows.
func (a *actor) advance() {
	if a.row.Closed || a.ctx.Err() != nil {
		return
	}
	if a.free() && len(a.queue) > 0 {
		next := a.queue[0]
		a.queue = a.queue[1:]
		a.batch.Dequeue(next.ID)
		a.startTurn(next.Prompt)
	}
	switch wanted := a.turn != nil || a.row.Starting; {
	case a.link == nil:
		if wanted {
			a.open()
		}
	case a.link.session == nil:
		if !wanted {
			a.unlink()
		}
	case a.turn != nil:
		a.send()
	case len(a.requests) == 0:
		a.rest()
	}
}

// discard drops the waiting prompts that match, and tells their senders.
func (a *actor) discard(match func(store.Waiting) bool) {
	var origins []event.Origin
	a.queue = slices.DeleteFunc(a.queue, func(w store.Waiting) bool {
		if !match(w) {
			return false
		}
		origins = append(origins, w.Prompt.Origin)
		a.batch.Dequeue(w.ID)
		return true
	})
	if len(origins) > 0 {
		a.emit(event.Discarded{Origins: origins})
	}
}

package session

import (
	"slices"

	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/internal/event"
	"github.com/acpbot/acpbot/internal/locale"
	"github.com/acpbot/acpbot/internal/policy"
	"github.com/acpbot/acpbot/internal/store"
)

// MaxQueue is how many prompts may wait in one session.
const MaxQueue = 100

// Submit runs each prompt as a turn, after those that already wait.
func (m *Manager) Submit(b *store.Batch, id event.SessionID, prompts ...event.Prompt) error {
	return m.do(b, id, func(a *actor) error {
		if err := a.admit(prompts...); err != nil {
			return err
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

// admit refuses prompts for which the queue has no room, or that their senders may not send.
func (a *actor) admit(prompts ...event.Prompt) error {
	if len(a.queue)+len(prompts) > MaxQueue {
		return locale.QueueFull.With(MaxQueue)
	}
	for _, p := range prompts {
		if err := a.hosts.Admit(a.row.Host, p.Origin.From.Person); err != nil {
			return err
		}
	}
	return permitted(prompts)
}

func permitted(prompts []event.Prompt) error {
	if slices.ContainsFunc(prompts, func(p event.Prompt) bool { return !p.Origin.Admin && policy.LoosensHarness(p.Text) }) {
		return locale.LooseningNeedsAdmin
	}
	return nil
}

// forfeited reports whether a waiting prompt's sender has lost the right to send it.
func (a *actor) forfeited(w store.Waiting) bool {
	role := a.Caller(w.Prompt.Origin.From).Role
	return role == policy.Stranger || role != policy.Admin && policy.LoosensHarness(w.Prompt.Text)
}

// Remove discards one waiting prompt, for its sender or whoever controls the session.
func (m *Manager) Remove(b *store.Batch, id event.SessionID, waiting store.ID, by policy.Caller) error {
	return m.do(b, id, func(a *actor) error {
		match := func(w store.Waiting) bool { return w.ID == waiting }
		switch i := slices.IndexFunc(a.queue, match); {
		case i < 0:
			return locale.NotWaiting
		case !by.Controls(a.row.Owner()) && !by.Controls(a.queue[i].Prompt.Origin.From.Person):
			return locale.NotYours
		}
		a.discard(match)
		return nil
	})
}

// Withdraw takes back the prompt that a client gave a name: out of the queue, or by cancelling its turn.
func (m *Manager) Withdraw(b *store.Batch, id event.SessionID, ref string, by chat.User) error {
	return m.do(b, id, func(a *actor) error {
		a.discard(func(w store.Waiting) bool { return w.Prompt.Origin.Ref == ref })
		if a.turn != nil && a.turn.prompt.Origin.Ref == ref {
			a.stopTurn(event.StopCancelled, by)
		}
		return nil
	})
}

func (a *actor) enqueue(p event.Prompt) {
	w := store.Waiting{ID: a.store.NewID(), Prompt: p}
	i := len(a.queue)
	for p.Ahead && i > 0 && !a.queue[i-1].Prompt.Ahead {
		i--
	}
	a.queue = slices.Insert(a.queue, i, w)
	a.batch.Enqueue(a.row.ID, w)
}

// free reports whether a turn could start.
func (a *actor) free() bool {
	return a.turn == nil && a.review == nil && !a.held && !a.row.Starting && !a.draining.Load()
}

// advance does the next thing that the session's state allows.
func (a *actor) advance() {
	if a.row.Closed || a.ctx.Err() != nil {
		return
	}
	if a.free() && len(a.queue) > 0 && a.Caller != nil {
		a.discard(a.forfeited)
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
	case len(a.link.changes) > 0:
		a.apply()
	case a.turn != nil:
		if !a.link.away && a.snapped() {
			a.send()
		}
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
	for _, o := range origins {
		if a.works(o.Task) && !a.goesOn(o.Task) {
			a.report(o.Task, event.TaskCancelled, "")
		}
	}
}

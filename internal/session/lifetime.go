package session

import (
	"cmp"
	"time"

	"github.com/google/uuid"

	"github.com/acpbot/acpbot/acpclient"
	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/internal/event"
	"github.com/acpbot/acpbot/internal/host"
	"github.com/acpbot/acpbot/internal/locale"
	"github.com/acpbot/acpbot/internal/store"
)

// Spawn creates and binds a session at once, and starts its harness in the background.
// If that fails, the session and its binding go again, and the prompts are kept for a retry.
func (m *Manager) Spawn(b *store.Batch, spec store.Spec, prompts ...event.Prompt) (event.SessionID, error) {
	return m.spawn(b, spec, prompts, func(*actor) {})
}

// spawn runs begin in the new session, after it has queued the prompts.
func (m *Manager) spawn(b *store.Batch, spec store.Spec, prompts []event.Prompt, begin func(*actor)) (event.SessionID, error) {
	if m.parentClosed(spec) {
		return "", locale.SessionClosed
	}
	if err := cmp.Or(permitted(prompts), m.CheckLabel(spec)); err != nil {
		return "", err
	}
	id := event.SessionID(uuid.NewString())
	var binding store.Batch

	m.mu.Lock()
	if m.ctx.Err() != nil {
		m.mu.Unlock()
		return "", locale.HostClosed
	}
	if spec.IsBound() {
		if m.bound[spec.Bind] == "" {
			spec.Replaces = ""
		}
		if !m.rebindLocked(&binding, spec.Bind, spec.Replaces, id) {
			m.mu.Unlock()
			return "", locale.BoundMeanwhile
		}
	}
	a := m.activate(id, func(a *actor) error {
		now := time.Now()
		a.row = store.Session{ID: id, Spec: spec, Starting: true, CreatedAt: now, ActiveAt: now, Context: spec.Resume, Answered: spec.Resume != ""}
		a.row.Options.Permissions = spec.Inherited
		a.changed = true
		a.moveIn()
		a.batch.Take(&binding)
		return nil
	})
	a.callers++
	m.mu.Unlock()

	return id, a.call(b, func(a *actor) error {
		a.batch.Audit(spec.Origin.From.Person, store.AuditSpawn, id, spec.Agent+" in "+spec.Dir)
		for _, p := range prompts {
			a.resume(p.Origin.Task)
			a.enqueue(p)
		}
		begin(a)
		a.batch.After(a.heedParent)
		return nil
	})
}

// CheckLabel refuses a label that another open session has.
func (m *Manager) CheckLabel(spec store.Spec) error {
	if spec.Label == "" {
		return nil
	}
	namesakes, err := m.store.SessionsLabelled(spec.Label)
	for _, other := range namesakes {
		if other.ID != spec.Replaces {
			return locale.LabelTaken.With(spec.Label)
		}
	}
	return err
}

// spawned completes a spawn whose harness has started.
func (a *actor) spawned(opened host.Opened) error {
	if opened.ContextLost {
		return locale.NoSuchPast.With(a.row.Agent, a.row.Resume)
	}
	if a.row.Model != "" {
		if err := a.setOption(a.row.Origin, "model", a.row.Model, true); err != nil {
			return err
		}
	}
	a.row.Starting = false
	if old := a.row.Replaces; old != "" {
		by := a.row.Origin.From
		a.batch.After(func() {
			go a.do(nil, old, func(replaced *actor) error { //nolint:errcheck // it may have been closed already
				replaced.close(by)
				replaced.vacate(old)
				return nil
			})
		})
	}
	return nil
}

// failSpawn undoes a spawn. Without a failure, it was cancelled.
func (a *actor) failSpawn(failure *acpclient.Failure) {
	offer := store.Offer{Spec: new(a.row.Spec)}
	if tree := a.row.Tree; tree != nil {
		offer.Spec.Dir = tree.From
		a.vacate(a.id)
	}
	for _, w := range a.queue {
		offer.Prompts = append(offer.Prompts, w.Prompt)
		a.batch.Dequeue(w.ID)
	}
	a.queue = nil
	if failure != nil {
		a.reportAll(event.TaskFailed)
	}
	a.reportAll(event.TaskCancelled)
	a.emit(event.SpawnFailed{Origin: a.row.Origin, Failure: failure, Retry: a.offer(offer, a.row.Origin.From.Person, failure)})
	if old, err := a.store.Session(a.row.Replaces); err == nil && !old.Closed {
		a.rebind(&a.batch, a.row.Bind, a.row.ID, old.ID)
	}
	a.end()
}

// offer keeps work that could not be done for a press of Retry.
func (a *actor) offer(offer store.Offer, to chat.Person, failure *acpclient.Failure) event.OfferID {
	offer.For = to
	offer.Unisolated = failure != nil && failure.Cause == acpclient.NotIsolated
	return a.batch.AddOffer(offer)
}

// Refresh empties a session's context and grants, and moves it to dir. Its bindings and options stay.
func (m *Manager) Refresh(b *store.Batch, id event.SessionID, by chat.User, dir string) error {
	return m.do(b, id, func(a *actor) error {
		if a.row.Starting {
			return locale.StillStarting
		}
		a.unlink()
		a.discard(func(store.Waiting) bool { return true })
		if a.turn != nil {
			a.endTurn(event.TurnEnded{Stop: event.StopCancelled, By: by})
		}
		a.forgetContext()
		a.row.Dir = dir
		a.emit(event.Refreshed{Dir: dir})
		return nil
	})
}

func (a *actor) forgetContext() {
	r := &a.row
	r.Context, r.Answered, r.Usage, r.Grants, r.LastFailure, r.Preface, r.ToolsMissed = "", false, acpclient.Usage{}, nil, nil, "", false
	a.changed = true
}

// Close ends a session and removes its bindings.
func (m *Manager) Close(b *store.Batch, id event.SessionID, by chat.User) error {
	return m.do(b, id, func(a *actor) error {
		a.close(by)
		return nil
	})
}

func (a *actor) close(by chat.User) {
	a.row.Closed, a.held = true, false
	if a.turn != nil {
		a.endTurn(event.TurnEnded{Stop: event.StopCancelled, By: by})
	}
	a.discard(func(store.Waiting) bool { return true })
	a.reportAll(event.TaskCancelled)
	a.end()
	a.batch.Audit(by.Person, store.AuditClose, a.row.ID, "")
	a.emit(event.Closed{By: by})
}

// end leaves nothing of the session but its transcript.
func (a *actor) end() {
	a.unlink()
	a.batch.After(func() { go a.closeChildren(a.id) })
	for _, c := range a.Bindings(a.row.ID) {
		a.rebind(&a.batch, c, a.row.ID, "")
	}
	a.row.Closed, a.row.Starting, a.row.ActiveAt, a.changed = true, false, time.Now(), true
}

package session

import (
	"errors"
	"slices"
	"time"

	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/internal/event"
	"github.com/acpbot/acpbot/internal/locale"
)

// Recover reports the turns that the last run left unfinished, and goes on with the queues.
func (m *Manager) Recover() error {
	orphans, errOrphans := m.store.Orphans()
	for _, id := range orphans {
		_ = m.Close(nil, id, chat.User{}) // its own parent's end may have closed it by now
	}
	owed, errOwed := m.store.TasksOwed()
	for _, task := range owed {
		m.handBack(task)
	}
	unfinished, err := m.store.UnfinishedSessions()
	for _, id := range unfinished {
		// Loading a session recovers it. One that cannot be loaded must not keep the others down.
		if err := m.do(nil, id, func(*actor) error { return nil }); err != nil && !errors.Is(err, locale.SessionClosed) {
			m.log.Error("a session was not recovered", "session", id.Short(), "error", err)
		}
	}
	return errors.Join(errOrphans, errOwed, err)
}

// liveFrom returns the first event of whatever a crash would cut off now, or zero.
func (a *actor) liveFrom() event.Seq {
	var starts []event.Seq
	if a.turn != nil {
		starts = append(starts, a.turn.id)
	}
	if a.review != nil {
		starts = append(starts, a.review.turn)
	}
	if len(a.requests) > 0 {
		starts = append(starts, a.requests[0].seq)
	}
	if len(starts) == 0 {
		return 0
	}
	return slices.Min(starts)
}

// recover rebuilds from the transcript what a crash cut off, and ends it.
func (a *actor) recover() error {
	if a.row.LiveFrom == 0 {
		return nil
	}
	records, err := a.store.Events(a.row.ID, a.row.LiveFrom)
	if err != nil {
		return err
	}
	for _, r := range records {
		switch e := r.Event.(type) {
		case event.TurnStarted:
			a.turn, a.audience = &turn{id: r.Seq, prompt: e.Prompt}, e.Prompt.Origin
		case event.TurnEnded:
			if a.turn = nil; a.review != nil {
				a.review.last = e.Retry == ""
			}
		case event.Snapped:
			if a.turn != nil && !e.Before.IsZero() {
				a.review = a.newReview(e.Before)
			}
		case event.Text:
			a.turn.keep(e.Text)
		case event.Changed:
			a.review = nil
		case event.Tool:
			a.review.note(e.Call.Paths)
		case event.Asked:
			a.review.note(e.Call.Paths)
			a.requests = append(a.requests, newRequest(e.ID, e.Call))
		case event.Questioned:
			a.requests = append(a.requests, newQuestion(e.ID, e.Question))
		case event.Decided:
			a.requests = slices.DeleteFunc(a.requests, func(r *request) bool { return r.id == e.ID })
		}
	}
	a.seq += flushCount // followers may have heard events that were never stored, and so no number is used again
	a.watcher.Restore(records)
	if a.review != nil {
		// Whoever else has worked in the checkout since the crash counts as having overlapped.
		if a.checkouts.enter(a.review, time.Time{}); a.turn == nil {
			a.finishReview()
		}
	}
	a.interrupt()
	return nil
}

// interrupt ends the turn and the requests for want of a daemon. The turn is not rerun unasked.
func (a *actor) interrupt() {
	a.retireRequests()
	if a.turn != nil {
		a.endTurn(event.TurnEnded{Stop: event.StopInterrupted})
	}
}

func (a *actor) shutDown() {
	a.unlink()
	a.interrupt()
	a.settle()
}

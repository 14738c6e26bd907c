package session

import (
	"github.com/acpbot/acpbot/acpclient"
	"github.com/acpbot/acpbot/internal/event"
	"github.com/acpbot/acpbot/internal/store"
)

// Steer redirects the running turn: natively if the harness can, and else by
// cancelling it and putting the prompt first in line.
func (m *Manager) Steer(b *store.Batch, id event.SessionID, p event.Prompt) error {
	return m.do(b, id, func(a *actor) error {
		if err := a.admit(p); err != nil {
			return err
		}
		t := a.turn
		// A harness that waits for a decision would not hear it until then.
		if t == nil || !t.sent || t.stop != "" || !a.row.Harness.Steering || len(a.requests) > 0 {
			a.redirect(t, p)
			return nil
		}
		l := a.link
		t.broken = true
		a.emit(event.Steered{Prompt: p})
		a.batch.After(func() {
			go func() {
				if l.session.Steer(l.ctx, acpclient.Prompt{Text: p.Text}) != nil {
					_ = m.do(nil, id, func(a *actor) error { // if it has closed, its turn says so
						a.redirect(t, p)
						return nil
					})
				}
			}()
		})
		return nil
	})
}

// redirect puts p first in line, and stops t if the harness is still at work on it.
func (a *actor) redirect(t *turn, p event.Prompt) {
	p.Ahead = true
	a.enqueue(p)
	if t != nil && t == a.turn && t.sent {
		a.stopTurn(event.StopSteered, p.Origin.From)
	}
}

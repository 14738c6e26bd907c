package session

import (
	"errors"

	"github.com/acpbot/acpbot/internal/event"
	"github.com/acpbot/acpbot/internal/locale"
	"github.com/acpbot/acpbot/internal/store"
)

// Hold runs work while a session, open or closed, starts no turn. It refuses if one is running.
// If work succeeds, b is committed, and the harness is told what work returns ahead of its next prompt.
func (m *Manager) Hold(b *store.Batch, id event.SessionID, work func() (preface string, err error)) error {
	err := m.do(nil, id, func(a *actor) error {
		if !a.free() {
			return locale.SessionBusy
		}
		a.held = true
		return nil
	})
	if err != nil && !errors.Is(err, locale.SessionClosed) {
		return err
	}
	preface, failure := work()
	if failure != nil {
		b = new(store.Batch)
	}
	err = m.do(b, id, func(a *actor) error {
		a.held, a.row.Preface, a.changed = false, a.row.Preface+preface, true
		return nil
	})
	if errors.Is(err, locale.SessionClosed) {
		err = m.store.Commit(b)
	}
	return errors.Join(failure, err)
}

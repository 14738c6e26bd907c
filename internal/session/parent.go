package session

import (
	"cmp"

	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/internal/config"
	"github.com/acpbot/acpbot/internal/event"
	"github.com/acpbot/acpbot/internal/locale"
	"github.com/acpbot/acpbot/internal/policy"
	"github.com/acpbot/acpbot/internal/store"
)

const (
	// MaxDepth is how many sessions may stand above a task's.
	MaxDepth = 2
	// MaxDelegated is how many tasks agents may hand on, at all depths together, until a person speaks again.
	MaxDelegated = 20
)

// Charge counts a task that an agent hands on against the session in which a person last spoke.
func (m *Manager) Charge(root event.SessionID) error {
	return m.do(nil, root, func(a *actor) error {
		if a.row.Delegated >= MaxDelegated {
			return locale.TooMuchDelegated.With(MaxDelegated)
		}
		a.row.Delegated++
		a.changed, a.urgent = true, true
		return nil
	})
}

// heardPerson lets the session's agents hand on work anew.
func (a *actor) heardPerson(o event.Origin) {
	if a.row.Delegated > 0 && o.Author != event.Delegated && o.Author != event.Returned {
		a.row.Delegated, a.changed = 0, true
	}
}

func (m *Manager) parentClosed(spec store.Spec) bool {
	if spec.Parent == "" {
		return false
	}
	parent, err := m.store.Session(spec.Parent)
	return err != nil || parent.Closed
}

// eachChild runs f in each open session that was spawned for a parent's tasks.
func (m *Manager) eachChild(parent event.SessionID, f func(*actor)) {
	children, err := m.store.Children(parent)
	if err != nil && m.ctx.Err() == nil {
		m.log.Error("a session's tasks cannot be read", "session", parent.Short(), "error", err)
	}
	for _, child := range children {
		if !child.Closed {
			_ = m.do(nil, child.ID, func(a *actor) error { f(a); return nil }) // it may have closed meanwhile
		}
	}
}

func (m *Manager) closeChildren(parent event.SessionID) {
	m.eachChild(parent, func(child *actor) { child.close(chat.User{}) })
}

// restrainChildren keeps those below a session from asking less than it does now.
func (a *actor) restrainChildren() {
	mode := a.policy().Mode
	a.batch.After(func() {
		a.eachChild(a.id, func(child *actor) { child.restrain(mode) })
	})
}

func (a *actor) restrain(mode config.PermissionMode) {
	if policy.Looser(a.policy().Mode, mode) {
		a.row.Options.Permissions, a.changed, a.urgent = mode, true, true
		a.restrainChildren()
	}
}

// heedParent catches up with a parent that closed or grew stricter before this new session was on disk to be told.
// That may be long ago, if the spawn is a retry.
func (a *actor) heedParent() {
	if a.row.Parent == "" {
		return
	}
	if parent, err := a.store.Session(a.row.Parent); err != nil || parent.Closed {
		a.close(chat.User{})
	} else {
		a.restrain(cmp.Or(parent.Options.Permissions, a.cfg().Permissions.Mode))
	}
}

// pointToRequest tells a parent's clients of a request that no conversation shows.
func (a *actor) pointToRequest(id event.RequestID) {
	if parent := a.row.Parent; parent != "" && a.audience.Conversation.IsZero() {
		text := locale.TaskAsks.With(a.row.Agent, id).Markdown(a.audience.Language)
		a.batch.After(func() { go a.Post(parent, text, nil) }) //nolint:errcheck // the list of approvals has it anyway
	}
}

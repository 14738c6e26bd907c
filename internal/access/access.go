// Package access knows who may use the bot, and lets the first admin in.
package access

import (
	"context"
	"maps"
	"sync"

	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/internal/config"
	"github.com/acpbot/acpbot/internal/policy"
	"github.com/acpbot/acpbot/internal/store"
)

// A Roster holds everyone's role. It is safe for concurrent use.
type Roster struct {
	store *store.Store
	// configured holds the roles that the configuration gives, which chat cannot take away.
	configured map[chat.Person]policy.Role
	// changing is held from the check of a change until it is stored, so that readers need not wait.
	changing sync.Mutex

	mu        sync.RWMutex
	roles     map[chat.Person]policy.Role
	attempts  attempts
	unchanged context.Context
	change    context.CancelFunc
}

// Load reads the roles from the configuration and the database.
func Load(db *store.Store, sections []config.Section) (*Roster, error) {
	r := &Roster{store: db}
	r.unchanged, r.change = context.WithCancel(context.Background())
	return r, r.Reload(sections)
}

// Reload replaces the roles that the configuration gives.
func (r *Roster) Reload(sections []config.Section) error {
	r.changing.Lock()
	defer r.changing.Unlock()
	members, err := r.store.Members()
	if err != nil {
		return err
	}
	configured := map[chat.Person]policy.Role{Local: policy.Admin}
	for _, s := range sections {
		for role, ids := range map[policy.Role][]chat.UserID{policy.User: s.Common().Users, policy.Admin: s.Common().Admins} {
			for _, id := range ids {
				p := chat.Person{Platform: s.Name(), ID: id}
				configured[p] = max(configured[p], role)
			}
		}
	}
	roles := maps.Clone(configured)
	for _, m := range members {
		role := policy.User
		if m.Admin {
			role = policy.Admin
		}
		roles[m.Person] = max(roles[m.Person], role)
	}
	defer r.narrowed()
	r.mu.Lock()
	defer r.mu.Unlock()
	r.configured, r.roles = configured, roles
	return nil
}

// Caller returns a user with their role.
func (r *Roster) Caller(user chat.User) policy.Caller {
	r.mu.RLock()
	defer r.mu.RUnlock()
	role := r.roles[user.Person]
	if user.Listed {
		role = max(role, policy.User)
	}
	return policy.Caller{User: user, Role: role}
}

// HasAdmin reports whether anyone administers the bot on a platform.
func (r *Roster) HasAdmin(platform chat.Platform) bool {
	r.mu.RLock()
	defer r.mu.RUnlock()
	for p, role := range r.roles {
		if p.Platform == platform && role == policy.Admin {
			return true
		}
	}
	return false
}

// Unchanged returns a context that ends when anyone loses a right, so that what lasts can check again.
func (r *Roster) Unchanged() context.Context {
	r.mu.RLock()
	defer r.mu.RUnlock()
	return r.unchanged
}

func (r *Roster) narrowed() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.change()
	r.unchanged, r.change = context.WithCancel(context.Background())
}

func (r *Roster) role(p chat.Person) policy.Role { return r.Caller(chat.User{Person: p}).Role }

func (r *Roster) set(p chat.Person, role policy.Role) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.roles[p] = role
}

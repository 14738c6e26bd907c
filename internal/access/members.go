package access

import (
	"cmp"
	"slices"

	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/internal/locale"
	"github.com/acpbot/acpbot/internal/policy"
	"github.com/acpbot/acpbot/internal/store"
)

// An Entry is one person on the roster.
type Entry struct {
	chat.Person
	Role policy.Role
	// Configured is set if the configuration lists the person.
	Configured bool
}

// List returns the people of a platform, or of all if that is empty, admins first.
func (r *Roster) List(platform chat.Platform) []Entry {
	r.mu.RLock()
	defer r.mu.RUnlock()
	var entries []Entry
	for p, role := range r.roles {
		if cmp.Or(platform, p.Platform) == p.Platform && role > policy.Stranger {
			entries = append(entries, Entry{p, role, r.configured[p] > policy.Stranger})
		}
	}
	slices.SortFunc(entries, func(a, b Entry) int { return cmp.Or(cmp.Compare(b.Role, a.Role), cmp.Compare(a.String(), b.String())) })
	return entries
}

// Add raises p to a role at an admin's word, and returns the role that p had. It never lowers one.
// It commits b if anything changes.
func (r *Roster) Add(b *store.Batch, by, p chat.Person, role policy.Role) (had policy.Role, err error) {
	r.changing.Lock()
	defer r.changing.Unlock()
	if had = r.role(p); had >= role {
		return had, nil
	}
	action := store.AuditAddUser
	if role == policy.Admin {
		action = store.AuditAddAdmin
	}
	b.PutMember(store.Member{Person: p, Admin: role == policy.Admin})
	b.Audit(by, action, "", p.String())
	return had, r.commit(b, p, role)
}

// Remove takes away the role that p got in chat, and returns the one that the configuration
// leaves them. It commits b if anything changes.
func (r *Roster) Remove(b *store.Batch, by, p chat.Person) (left policy.Role, err error) {
	r.changing.Lock()
	defer r.changing.Unlock()
	role, left := r.role(p), r.configured[p]
	otherAdmin := func(e Entry) bool { return e.Role == policy.Admin && e.ID != p.ID }
	switch {
	case role == policy.Stranger:
		return role, locale.UserUnknown.With(p.ID)
	case role == left:
		return role, locale.UserConfigured.With(p.ID)
	case role == policy.Admin && !slices.ContainsFunc(r.List(p.Platform), otherAdmin):
		return role, locale.UserLastAdmin.With(p.ID)
	}
	b.DeleteMember(p)
	if left == policy.Stranger {
		b.DeleteTokens(p, "")
	}
	defer r.narrowed()
	b.Audit(by, store.AuditRemoveUser, "", p.String())
	return left, r.commit(b, p, left)
}

// commit stores b, and only then gives p the role.
func (r *Roster) commit(b *store.Batch, p chat.Person, role policy.Role) error {
	err := r.store.Commit(b)
	if err == nil {
		r.set(p, role)
	}
	return err
}

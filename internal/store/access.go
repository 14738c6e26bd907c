package store

import (
	"time"

	"github.com/acpbot/acpbot/chat"
)

// A Member has a role that the configuration did not give.
type Member struct {
	Person chat.Person
	Admin  bool
}

// Members returns every member.
func (s *Store) Members() ([]Member, error) {
	return list(s.db, func(m *Member) []any { return []any{&m.Person.Platform, &m.Person.ID, &m.Admin} },
		`SELECT platform, id, admin FROM members`)
}

// PutMember adds a member, or changes their role.
func (b *Batch) PutMember(m Member) {
	b.exec(`INSERT OR REPLACE INTO members VALUES (?, ?, ?)`, m.Person.Platform, m.Person.ID, m.Admin)
}

// DeleteMember takes away a member's role.
func (b *Batch) DeleteMember(p chat.Person) {
	b.exec(`DELETE FROM members WHERE platform = ? AND id = ?`, p.Platform, p.ID)
}

// AddPairingCode stores a code's hash. With a platform, it replaces that platform's earlier code.
func (b *Batch) AddPairingCode(sha256 string, only chat.Platform, expires time.Time) {
	b.exec(`DELETE FROM pairing_codes WHERE platform = ? AND platform != ''`, only)
	b.exec(`INSERT INTO pairing_codes VALUES (?, ?, ?)`, sha256, only, expires.UnixMilli())
}

// Pair makes a person an admin if the code is valid, uses the code up, and logs that.
// The result is valid once the batch is committed.
func (b *Batch) Pair(sha256 string, p chat.Person) (paired *bool) {
	now := time.Now().UnixMilli()
	paired = b.try(`DELETE FROM pairing_codes WHERE sha256 = ? AND platform IN ('', ?) AND expires > ?`, sha256, p.Platform, now)
	b.exec(`INSERT OR REPLACE INTO members SELECT ?, ?, TRUE WHERE changes() = 1`, p.Platform, p.ID)
	b.exec(`INSERT INTO audit SELECT NULL, ?, ?, ?, '', '' WHERE changes() = 1`, now, p.String(), AuditPair)
	return paired
}

// ConsentToNoIsolation records that harnesses may run where the host cannot isolate them.
func (b *Batch) ConsentToNoIsolation() {
	b.exec(`INSERT OR IGNORE INTO consents VALUES ('no isolation')`)
}

// NoIsolationAccepted reports whether an admin has consented to that.
func (s *Store) NoIsolationAccepted() (accepted bool, err error) {
	err = s.db.QueryRow(`SELECT count(*) > 0 FROM consents WHERE name = 'no isolation'`).Scan(&accepted)
	return accepted, err
}

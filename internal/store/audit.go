package store

import (
	"time"

	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/internal/event"
)

// AuditAction is what an entry of the audit log records. A decision is recorded as its [event.Outcome].
type AuditAction string

// The actions besides decisions.
const (
	AuditSpawn       AuditAction = "spawn"
	AuditOption      AuditAction = "option"
	AuditRevoke      AuditAction = "revoke"
	AuditBind        AuditAction = "bind"
	AuditUnbind      AuditAction = "unbind"
	AuditLoosening   AuditAction = "loosening_undone"
	AuditClose       AuditAction = "close"
	AuditPair        AuditAction = "pair"
	AuditAddUser     AuditAction = "add_user"
	AuditAddAdmin    AuditAction = "add_admin"
	AuditRemoveUser  AuditAction = "remove_user"
	AuditNoIsolation AuditAction = "accept_no_isolation"
)

// Audit adds an entry to the audit log. by is zero if no person acted.
func (b *Batch) Audit(by chat.Person, action AuditAction, session event.SessionID, detail string) {
	person := ""
	if by.ID != "" {
		person = by.String()
	}
	b.exec(`INSERT INTO audit VALUES (NULL, ?, ?, ?, ?, ?)`, time.Now().UnixMilli(), person, action, session, detail)
}

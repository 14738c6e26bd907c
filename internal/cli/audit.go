package cli

import (
	"context"
	"strings"

	"github.com/acpbot/acpbot/internal/gateway/api"
	"github.com/acpbot/acpbot/internal/locale"
)

// Audit lists the latest entries of the audit log. A target may also be the start of a closed session's ID.
func (c *Console) Audit(ctx context.Context, target string, limit int) error {
	if target != "" {
		session, err := c.Client.Session(ctx, target)
		if err == nil {
			target = string(session.ID)
		} else if len(target) < shortID || strings.Trim(target, "0123456789abcdef-") != "" {
			return err
		}
	}
	var entries []api.AuditEntry
	for before := int64(0); len(entries) < limit; before = entries[len(entries)-1].ID {
		page, err := c.Client.Audit(ctx, target, before, min(limit-len(entries), auditPage))
		if err != nil {
			return err
		}
		if len(page) == 0 {
			break
		}
		entries = append(entries, page...)
	}
	return printTable(c, locale.TerminalAudit, entries, func(e api.AuditEntry) []string {
		return []string{moment(e.At), e.Person, e.Action, e.Session.Short(), e.Detail}
	})
}

const (
	auditPage = 200
	// shortID is the length of an ID as the log shows it. A shorter word is more likely a mistyped label.
	shortID = 8
)

package session

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/acpbot/acpbot/acpclient"
	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/internal/config"
	"github.com/acpbot/acpbot/internal/event"
	"github.com/acpbot/acpbot/internal/locale"
	"github.com/acpbot/acpbot/internal/policy"
	"github.com/acpbot/acpbot/internal/store"
)

// A request is a permission request that waits for a person.
type request struct {
	id         event.RequestID
	seq        event.Seq
	permission acpclient.PermissionID
	options    []acpclient.PermissionOption
	requester  chat.Person
	// title names the action for people, and subject in full for the audit log.
	title, subject string
	expiry         *timer
}

func newRequest(id event.RequestID, call acpclient.ToolCall) *request {
	return &request{
		id:      id,
		title:   cmp.Or(call.Title, call.Command, string(call.Kind)),
		subject: string(call.Kind) + ": " + cmp.Or(call.Command, strings.Join(call.Paths, ", "), call.Title),
	}
}

func (a *actor) policy() policy.Policy {
	return policy.Policy{Mode: a.cfg.Permissions.Mode, Exclude: a.cfg.Context.Exclude}
}

func (a *actor) ask(p acpclient.Permission) {
	if a.link.session == nil {
		// Nobody has prompted the session yet, so nobody wants this done.
		a.link.early = append(a.link.early, p.ID)
		return
	}
	if a.turn != nil && a.turn.stop != "" {
		a.link.session.Answer(p.ID, "")
		return
	}
	a.link.stir()
	r := newRequest(event.NewRequestID(), p.Call)
	r.permission, r.options, r.requester = p.ID, p.Options, a.audience.From.Person

	verdict, allow := a.policy().Judge(p), policy.AllowOption(p.Options)
	switch {
	case verdict == policy.Allow && allow >= 0:
		a.resolve(r, allow, event.Decided{Outcome: event.Allowed})
	case verdict == policy.Deny:
		a.resolve(r, policy.DenyOption(p.Options), event.Decided{Outcome: event.Denied})
	default:
		call, withheld := a.policy().Disclose(p)
		a.emit(event.Asked{ID: r.id, Origin: a.audience, Call: call, Options: p.Options, Withheld: withheld})
		r.seq = a.seq
		r.expiry = a.after(a.cfg.Permissions.Timeout, func() { a.abandon(r, event.Expired) })
		a.requests = append(a.requests, r)
		a.mu.Lock()
		a.Manager.requests[r.id] = a.row.ID
		a.mu.Unlock()
	}
}

// A Decision is a person's answer to a request.
type Decision struct {
	Request event.RequestID
	By      policy.Caller
	// Pick chooses among the harness's options: [policy.AllowOption], [policy.DenyOption], or one by its place.
	Pick func([]acpclient.PermissionOption) int
	// Refuse is set if finding no option is a refusal, not a mistake.
	Refuse bool
	Note   string
}

// Decide settles a request, unless it is settled already or the person may not.
func (m *Manager) Decide(b *store.Batch, d Decision) (outcome event.Outcome, err error) {
	err = m.onRequest(b, d.Request, func(a *actor, r *request) error {
		if !d.By.MayDecide(a.cfg.Permissions.Approvers, r.requester, a.row.Owner()) {
			return locale.NotApprover
		}
		decided := event.Decided{Outcome: event.Denied, By: d.By.User, Note: d.Note}
		i := d.Pick(r.options)
		if i >= 0 && i < len(r.options) {
			option := r.options[i]
			if policy.NeedsAdmin(option) && d.By.Role != policy.Admin {
				return locale.GrantNeedsAdmin
			}
			if !policy.Refuses(option) {
				decided.Outcome = event.Allowed
			}
			if i != policy.AllowOption(r.options) && i != policy.DenyOption(r.options) {
				decided.Option = option.Name
			}
		} else if !d.Refuse {
			return locale.NoSuchOption
		}
		outcome = decided.Outcome
		a.resolve(r, i, decided)
		return nil
	})
	return outcome, err
}

// Undeliverable settles a request whose card nobody will see.
func (m *Manager) Undeliverable(id event.RequestID) {
	_ = m.onRequest(nil, id, func(a *actor, r *request) error { // it may be settled already
		a.abandon(r, event.Undeliverable)
		return nil
	})
}

func (m *Manager) onRequest(b *store.Batch, id event.RequestID, f func(*actor, *request) error) error {
	m.mu.Lock()
	session, open := m.requests[id]
	m.mu.Unlock()
	if !open {
		return locale.RequestOver
	}
	return m.do(b, session, func(a *actor) error {
		i := slices.IndexFunc(a.requests, func(r *request) bool { return r.id == id })
		if i < 0 {
			return locale.RequestOver
		}
		return f(a, a.requests[i])
	})
}

// abandon settles a request that nobody decided.
func (a *actor) abandon(r *request, why event.Outcome) {
	option := -1
	if why == event.Expired {
		option = policy.DenyOption(r.options)
	}
	a.resolve(r, option, event.Decided{Outcome: why})
	if a.cfg.Permissions.Unattended == config.UnattendedFail && a.turn != nil {
		a.stopTurn(event.StopUnattended, chat.User{})
	}
}

// resolve records a decision and, once that is on disk, tells the harness. Option -1 means cancelled.
func (a *actor) resolve(r *request, option int, decided event.Decided) {
	a.record(r, decided)
	var id acpclient.OptionID
	if option >= 0 {
		id = r.options[option].ID
	}
	session := a.link.session
	a.batch.After(func() { session.Answer(r.permission, id) })
}

func (a *actor) record(r *request, decided event.Decided) {
	r.expiry.stop()
	a.requests = slices.DeleteFunc(a.requests, func(other *request) bool { return other == r })
	a.mu.Lock()
	delete(a.Manager.requests, r.id)
	a.mu.Unlock()
	if a.turn != nil {
		a.turn.heardAt = time.Now()
	}

	decided.ID, decided.Title = r.id, r.title
	detail := r.subject
	if decided.Option != "" {
		detail += " (" + decided.Option + ")"
	}
	a.batch.Audit(decided.By.Person, store.AuditAction(decided.Outcome), a.row.ID, detail)
	a.emit(decided)
}

func (a *actor) withdraw(id acpclient.PermissionID) {
	if i := slices.IndexFunc(a.requests, func(r *request) bool { return r.permission == id }); i >= 0 {
		a.record(a.requests[i], event.Decided{Outcome: event.Retired})
	}
}

// retireRequests closes the cards of requests that the harness no longer waits for.
func (a *actor) retireRequests() {
	for len(a.requests) > 0 {
		a.record(a.requests[0], event.Decided{Outcome: event.Retired})
	}
}

package gateway

import (
	"errors"
	"slices"

	"github.com/acpbot/acpbot/internal/config"
	"github.com/acpbot/acpbot/internal/event"
	"github.com/acpbot/acpbot/internal/gateway/api"
	"github.com/acpbot/acpbot/internal/locale"
	"github.com/acpbot/acpbot/internal/present"
	"github.com/acpbot/acpbot/internal/session"
	"github.com/acpbot/acpbot/internal/store"
)

// maxSessions is how many sessions a list holds.
const maxSessions = 1000

// target returns the session that the path names, if the caller controls it.
func (r *request) target() (store.Session, error) {
	return r.Controlled(r.caller.User, r.http.PathValue("target"))
}

func (r *request) sessions() ([]api.Session, error) {
	rows, err := r.Recent(r.caller.User, maxSessions)
	list := make([]api.Session, len(rows))
	for i := range rows {
		list[i] = r.summary(&rows[i])
	}
	return list, err
}

func (r *request) session() (api.Session, error) {
	s, err := r.target()
	if err != nil {
		return api.Session{}, err
	}
	return r.describe(s.ID)
}

func (g *Gateway) summary(s *store.Session) api.Session {
	summary := api.Session{
		ID: s.ID, Key: s.Key(), Label: s.Label, Title: s.Title, Host: string(s.Host), Agent: s.Agent, Dir: s.Dir, Owner: s.Origin.From, Oneshot: s.Oneshot,
		State: string(g.Sessions.State(s.ID)), CreatedAt: s.CreatedAt, ActiveAt: s.ActiveAt, Bindings: []string{}, Usage: s.Usage,
	}
	if s.Standing != "" {
		summary.Owner.Person, summary.Owner.Name = s.Owner(), ""
	}
	if s.Tree != nil {
		summary.Branch = s.Tree.Branch
	}
	if s.Closed {
		summary.State = "closed"
	}
	for _, c := range g.Sessions.Bindings(s.ID) {
		summary.Bindings = append(summary.Bindings, c.String())
	}
	return summary
}

// describe returns all that there is to say of a session, open or closed.
func (g *Gateway) describe(id event.SessionID) (api.Session, error) {
	status, err := g.Sessions.Status(id)
	if errors.Is(err, locale.SessionClosed) {
		if status.Session, err = g.Store.Session(id); err == nil {
			status.Last, err = g.Store.LastEvent(id)
		}
	}
	if err != nil {
		return api.Session{}, err
	}
	s := g.summary(&status.Session)
	s.Queued, s.Requests, s.Harness, s.Settings, s.Last = len(status.Queue), status.Requests, status.Harness, status.Settings, status.Last
	s.Commands, err = g.Store.Commands(id)
	return s, err
}

func (r *request) approvals() ([]api.Approval, error) {
	all := []api.Approval{}
	for id, state := range r.Sessions.Active() {
		if state != session.Asking {
			continue
		}
		status, err := r.Sessions.Status(id)
		open := slices.DeleteFunc(status.Requests, func(id event.RequestID) bool { return r.Sessions.CheckApprover(id, r.caller) != nil })
		// Where any user may decide, a user still sees only the cards of their chats and their own sessions.
		hidden := r.Config().Permissions.Approvers == config.ApproversUsers && !r.caller.Controls(status.Owner())
		if err != nil || len(open) == 0 || hidden {
			continue // it has closed meanwhile, or asks others
		}
		b := r.board(&status.Session, 0, everything)
		if err := r.Store.EachEvent(id, status.LiveFrom, b.add); err != nil {
			return nil, err
		}
		for _, request := range open {
			if card := b.byKey[present.CardKey(request)]; card != nil {
				all = append(all, api.Approval{ID: request, Session: r.summary(&status.Session), Card: r.message(card)})
			}
		}
	}
	slices.SortFunc(all, func(a, b api.Approval) int { return a.Card.At.Compare(b.Card.At) })
	return all, nil
}

package session

import (
	"maps"
	"slices"

	"github.com/acpbot/acpbot/acpclient"
	"github.com/acpbot/acpbot/internal/event"
	"github.com/acpbot/acpbot/internal/locale"
	"github.com/acpbot/acpbot/internal/policy"
	"github.com/acpbot/acpbot/internal/store"
)

// A form is a question that is being answered, field by field.
type form struct {
	acpclient.Question
	values map[string][]string
	// at is the field in hand. Past the last one, the answers wait to be submitted.
	at int
}

func (a *actor) question(q acpclient.Question) {
	if a.link.session == nil {
		a.link.early = append(a.link.early, q)
		return
	}
	if a.turn != nil && a.turn.stop != "" {
		a.link.session.Reply(q.ID, acpclient.Reply{Action: acpclient.Dismiss})
		return
	}
	r := newQuestion(event.NewRequestID(), q)
	a.emit(event.Questioned{ID: r.id, Origin: a.audience, Question: q})
	a.await(r)
}

func newQuestion(id event.RequestID, q acpclient.Question) *request {
	return &request{id: id, permission: q.ID, title: q.Message, subject: "question: " + q.Message, form: &form{Question: q, values: map[string][]string{}}}
}

// A Move is one step in answering a question.
type Move string

// The moves.
const (
	Choose  Move = "choose"
	Type    Move = "type"
	Next    Move = "next"
	Again   Move = "again"
	Submit  Move = "submit"
	Decline Move = "decline"
	Dismiss Move = "dismiss"
)

// CurrentField stands for whichever field is in hand.
const CurrentField = -1

// An Input is a person's move on a question.
type Input struct {
	Request event.RequestID
	By      policy.Caller
	Move    Move
	// Field is the one that the person saw, so that a late click cannot answer the next.
	Field  int
	Choice int
	Text   string
}

// Fill makes a move on a question.
func (m *Manager) Fill(b *store.Batch, in Input) error {
	return m.asApprover(b, in.Request, in.By, func(a *actor, r *request) error {
		f := r.form
		if f == nil {
			return locale.NoSuchOption
		}
		switch in.Move {
		case Decline:
			a.respond(r, acpclient.Decline, event.Decided{Outcome: event.Declined, By: in.By.User})
			return nil
		case Dismiss:
			a.respond(r, acpclient.Dismiss, event.Decided{Outcome: event.Declined, By: in.By.User})
			return nil
		case Again:
			f.values, f.at = map[string][]string{}, 0
		case Submit:
			for _, field := range f.Fields {
				if err := field.CheckAll(f.values[field.Name]); err != nil {
					return err
				}
			}
		default:
			if err := f.fill(in); err != nil {
				return err
			}
		}
		a.emit(event.Filled{ID: r.id, Values: maps.Clone(f.values), At: f.at})
		// One answer needs no review.
		if in.Move == Submit || len(f.Fields) == 1 && f.at == 1 {
			a.respond(r, acpclient.Accept, event.Decided{Outcome: event.Answered, By: in.By.User})
		}
		return nil
	})
}

func (f *form) fill(in Input) error {
	if f.at >= len(f.Fields) || in.Field != CurrentField && in.Field != f.at {
		return locale.FieldOver
	}
	field := f.Fields[f.at]
	var value string
	switch {
	case in.Move == Next:
		if err := field.CheckAll(f.values[field.Name]); err != nil {
			return err
		}
		f.at++
		return nil
	case in.Move == Choose && in.Choice >= 0 && in.Choice < len(field.Choices):
		value = field.Choices[in.Choice].ID
	case in.Move != Type:
		return locale.NoSuchOption
	default:
		var err error
		if value, err = pickChoice(field.Choices, in.Text); err == nil && len(field.Choices) == 0 {
			err = field.Check(value)
		}
		if err != nil {
			return err
		}
	}

	switch chosen := slices.Clone(f.values[field.Name]); {
	case !field.Multi:
		f.values[field.Name] = []string{value}
		f.at++
	case !slices.Contains(chosen, value):
		f.values[field.Name] = append(chosen, value)
	case len(chosen) == 1:
		delete(f.values, field.Name)
	default:
		f.values[field.Name] = slices.DeleteFunc(chosen, func(other string) bool { return other == value })
	}
	return nil
}

// respond records how a question was settled and, once that is on disk, tells the harness.
func (a *actor) respond(r *request, action acpclient.ReplyAction, decided event.Decided) {
	a.record(r, decided)
	reply, session := acpclient.Reply{Action: action}, a.link.session
	if action == acpclient.Accept {
		reply.Values = r.form.values
	}
	a.batch.After(func() { session.Reply(r.permission, reply) })
}

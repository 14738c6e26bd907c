package editor

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/coder/acp-go-sdk"

	"github.com/acpbot/acpbot/acpclient"
	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/internal/event"
	"github.com/acpbot/acpbot/internal/gateway/api"
	"github.com/acpbot/acpbot/internal/locale"
	"github.com/acpbot/acpbot/internal/present"
)

// maxAttempts ends the asking, since a client that answers by rule would be refused for ever.
const maxAttempts = 3

// A request is a permission request or a question that is open.
type request struct {
	// inquiry is the latest time that the editor was asked.
	inquiry
	id event.RequestID
	// open ends when it is settled.
	open   context.Context
	settle context.CancelFunc

	// method is empty for a question that the editor cannot ask.
	method string
	params any
	// moves waits for the editor's answer, and returns the clicks that stand for it.
	moves    func(context.Context, inquiry) []api.Command
	attempts int

	// call is what a permission request is about, and card is a question in words.
	call acpclient.ToolCallID
	card string
}

func (r *relay) asked(e event.Asked) {
	var remarks []locale.Phrase
	for _, path := range e.Withheld {
		remarks = append(remarks, locale.Withheld.With(path))
	}
	options := make([]acp.PermissionOption, len(e.Options))
	for i, o := range e.Options {
		options[i] = acp.PermissionOption{OptionId: acp.PermissionOptionId(o.ID), Name: cmp.Or(o.Name, string(o.Kind)), Kind: acp.PermissionOptionKind(o.Kind)}
	}
	e.Call.ID, e.Call.Status = cmp.Or(e.Call.ID, acpclient.ToolCallID(e.ID)), acpclient.Pending
	r.admit(&request{
		id: e.ID, call: e.Call.ID, method: acp.ClientMethodSessionRequestPermission,
		params: acp.RequestPermissionRequest{SessionId: r.id, ToolCall: r.showTool(e.Call, remarks...), Options: options},
		moves: func(ctx context.Context, q inquiry) []api.Command {
			if i := q.choice(ctx, options); i >= 0 {
				return []api.Command{click("choose %s %d", e.ID, i)}
			}
			return nil
		},
	})
}

func click(format string, args ...any) api.Command {
	return api.Command{Click: chat.Action(fmt.Sprintf(format, args...))}
}

// admit asks nothing during a replay, in which the request may yet be settled.
func (r *relay) admit(q *request) {
	q.open, q.settle = context.WithCancel(r.ctx)
	r.requests = append(r.requests, q)
	if r.live {
		r.pose(q)
	}
}

// pose asks the editor, unless it has been asked enough. The caller holds the lock.
func (r *relay) pose(q *request) {
	switch {
	case q.open.Err() != nil:
	case q.method == "":
		r.say(append(verbatim(q.card), locale.EditorHowToAnswer.With(fmt.Sprintf("/acp answer %s TEXT", q.id)))...)
	case q.attempts == maxAttempts:
		r.say(locale.EditorStillOpen.With(q.id))
	default:
		q.attempts++
		q.inquiry = r.editor.inquire(q.method, q.params)
		go r.pass(q, q.inquiry)
	}
}

// pass takes the editor's answer to the gateway. If that does not take it, it says why and asks again.
func (r *relay) pass(q *request, asked inquiry) {
	for _, move := range q.moves(q.open, asked) {
		_, err := r.Gateway.Do(r.ctx, move)
		if err == nil {
			continue
		}
		s, unknown := r.Gateway.Session(r.ctx, string(r.session))
		r.locked(func() {
			r.say(explain(err))
			if unknown != nil || slices.Contains(s.Requests, q.id) {
				r.pose(q)
			}
		})
		return
	}
}

func (r *relay) request(id event.RequestID) *request {
	if i := slices.IndexFunc(r.requests, func(q *request) bool { return q.id == id }); i >= 0 {
		return r.requests[i]
	}
	return nil
}

func (r *relay) decided(e event.Decided) {
	q := r.request(e.ID)
	if q == nil {
		return
	}
	r.requests = slices.DeleteFunc(r.requests, func(other *request) bool { return other == q })
	q.settle()
	q.retire()
	call, known := r.tools[q.call]
	if !known {
		r.say(verdict(e))
		return
	}
	if call.Status == acpclient.Pending {
		if call.Status = acpclient.Failed; e.Outcome == event.Allowed {
			call.Status = acpclient.InProgress
		}
	}
	r.showTool(call, verdict(e))
}

func verdict(e event.Decided) locale.Phrase {
	by := present.Name(e.By)
	switch e.Outcome {
	case event.Allowed:
		return locale.AllowedBy.With(by)
	case event.Denied:
		return locale.DeniedBy.With(by)
	case event.Answered:
		return locale.AnsweredBy.With(by)
	case event.Declined:
		return locale.DeclinedBy.With(by)
	case event.Expired:
		return locale.Expired
	default:
		return locale.Retired
	}
}

package editor

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/coder/acp-go-sdk"

	"github.com/acpbot/acpbot/acpclient"
	"github.com/acpbot/acpbot/internal/event"
	"github.com/acpbot/acpbot/internal/gateway/api"
	"github.com/acpbot/acpbot/internal/locale"
)

var errDetached = errors.New("the editor has let go of the session")

// A relay shows one session in the editor.
type relay struct {
	*bridge
	id      acp.SessionId
	session event.SessionID
	offers  acp.ClientCapabilities
	// ctx ends, with a cause, when the relay should. ended is closed once it has.
	ctx    context.Context
	detach context.CancelCauseFunc
	ended  chan struct{}
	// loaded, if set, answers session/load once the history has been shown.
	loaded   func(error)
	greeting []locale.Phrase

	// mu also keeps the updates in order. It is never held during a call to the gateway.
	mu sync.Mutex
	// known is the session as the editor last heard of it.
	known api.Session
	// Of the events up to skipped, only those that still matter are held, to be shown.
	skipped event.Seq
	held    []api.Update
	// live is set once all that was stored has come.
	live     bool
	prompts  []*prompt
	requests []*request
	tools    map[acpclient.ToolCallID]acpclient.ToolCall
	// notices holds the text of each of the turn's notices, by its ID.
	notices map[string]string
	// midAnswer is set if the last update was a piece of the answer.
	midAnswer bool
}

func (b *bridge) attach(ctx context.Context, id acp.SessionId, s api.Session, greeting []locale.Phrase) *relay {
	b.mu.Lock()
	r := &relay{
		bridge: b, id: id, session: s.ID, offers: b.offers, ended: make(chan struct{}), greeting: greeting, known: s,
		tools: map[acpclient.ToolCallID]acpclient.ToolCall{}, notices: map[string]string{},
	}
	b.mu.Unlock()
	r.known.Usage, r.known.Title = acpclient.Usage{}, "" // no response carries them
	r.ctx, r.detach = context.WithCancelCause(ctx)
	b.replace(id, r)
	return r
}

// followFromNow leaves the history out, except for a running turn and open requests.
func (r *relay) followFromNow() {
	r.skipped = r.known.Last
	if r.known.Resting() {
		r.follow(r.skipped + 1)
	} else {
		r.follow(1)
	}
}

// follow returns when the session or the relay has ended.
func (r *relay) follow(from event.Seq) {
	defer close(r.ended)
	err := r.Gateway.Follow(r.ctx, api.Following{Session: r.session, From: from, Visit: r.visit, Lost: r.lost})
	r.detach(cmp.Or[error](err, locale.EditorSessionOver))

	r.mu.Lock()
	defer r.mu.Unlock()
	for _, q := range r.requests {
		q.retire()
	}
	if !r.live && r.loaded != nil {
		r.loaded(err)
	} else if !errors.Is(err, context.Canceled) {
		r.say(explain(context.Cause(r.ctx)))
	}
}

func (r *relay) lost(err error) {
	r.Log.Warn("the connection to the daemon broke; reconnecting", "session", r.session.Short(), "error", err)
	r.mu.Lock()
	defer r.mu.Unlock()
	if slices.ContainsFunc(r.prompts, func(p *prompt) bool { return p.own.End == nil }) {
		r.say(locale.EditorReconnecting)
	}
}

func (r *relay) visit(u api.Update) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if u.Record != nil && u.Record.Seq <= r.skipped {
		r.hold(u)
		return nil
	}
	r.skipped = 0 // a crash may have lost events, whose numbers are then used again
	if r.loaded == nil {
		r.greet()
	}
	for _, earlier := range r.held {
		r.show(earlier)
	}
	r.held = nil
	if u.Record != nil {
		r.show(u)
	}
	if u.Session != nil {
		if !r.live {
			r.goLive()
		}
		r.describe(*u.Session)
	}
	return nil
}

// hold keeps what has come since a turn last began or ended, and the requests that are still open.
func (r *relay) hold(u api.Update) {
	r.held = append(r.held, u)
	switch u.Record.Event.(type) {
	case event.TurnStarted:
		r.held = append(slices.DeleteFunc(r.held, r.bygone), u)
	case event.TurnEnded:
		r.held = slices.DeleteFunc(r.held, r.bygone)
	}
}

func (r *relay) bygone(u api.Update) bool {
	switch e := u.Record.Event.(type) {
	case event.Asked:
		return !slices.Contains(r.known.Requests, e.ID)
	case event.Questioned:
		return !slices.Contains(r.known.Requests, e.ID)
	}
	return true
}

func (r *relay) greet() {
	r.say(r.greeting...)
	r.greeting = nil
}

func (r *relay) goLive() {
	r.live = true
	if r.loaded != nil {
		r.loaded(nil)
	}
	r.greet()
	r.send(r.commands(r.known.Commands))
	for _, q := range r.requests {
		r.pose(q)
	}
}

// locked runs f as the relay's own steps run.
func (r *relay) locked(f func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	f()
}

package session

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/acpbot/acpbot/acpclient"
	"github.com/acpbot/acpbot/internal/event"
	"github.com/acpbot/acpbot/internal/host"
	"github.com/acpbot/acpbot/internal/locale"
	"github.com/acpbot/acpbot/internal/tools"
)

// slowStart is how long a harness may take to open a session before the user hears of it.
const slowStart = 3 * time.Second

// A link is one opening of the session in a harness. Whatever a dropped link
// still says reaches nobody, so a late reply cannot end a later turn.
type link struct {
	actor   *actor
	ctx     context.Context
	drop    context.CancelFunc
	updates chan acpclient.Update

	// tools are the groups on offer. Any goroutine may use them and toolsTaken.
	tools      []tools.Group
	toolsTaken atomic.Bool

	// session is nil while the harness opens it.
	session host.Session
	// early are the requests and questions that came meanwhile.
	early []acpclient.Update
	// changes are the options that it has yet to take, the first of them now if applying is set.
	changes  []change
	applying bool
	// clock first tells of a slow start, and later suspends an idle session.
	clock *timer
	idle  bool
	// away is set while its worker is out of reach.
	away bool
}

// Update implements [host.Listener].
func (l *link) Update(u acpclient.Update) {
	select {
	case l.updates <- u:
	case <-l.ctx.Done():
	}
}

// Waiting implements [host.Listener].
func (l *link) Waiting() {
	a := l.actor
	go a.post(func() {
		if a.link == l && l.session == nil {
			l.clock.stop()
			a.emit(event.Delayed{Origin: a.audience, Waiting: true})
		}
	})
}

// open has the harness start or resume the session, in the background.
func (a *actor) open() {
	l := &link{actor: a, updates: make(chan acpclient.Update, 32)}
	l.ctx, l.drop = context.WithCancel(a.ctx)
	l.clock = a.after(slowStart, func() { a.emit(event.Delayed{Origin: a.audience}) })
	a.link = l

	request := host.OpenRequest{Agent: a.row.Agent, Owner: a.row.Owner().String(), Dir: a.row.Dir, Resume: a.row.Context, Servers: a.row.Servers}
	request.User, request.Tools = a.audience.From.Person, a.toolOffer()
	l.tools = request.Tools.Groups
	request.Mode, request.Overrides = a.row.Options.Mode, a.row.Options.Overrides
	fresh, branching := a.row.Starting, a.row.Worktree && a.row.Tree == nil
	go func() {
		var session host.Session
		var err error
		if branching {
			request.Dir, err = a.branchOff(request.Agent, request.Dir)
		}
		if err == nil && fresh {
			// A checkout's first snapshot is the slow one, and can be taken while the harness starts.
			go a.host.Snapshot(l.ctx, request.Dir, string(a.id)) //nolint:errcheck // the turn's own tells of a failure
		}
		if err == nil && a.host.Isolation() != nil {
			request.Unisolated, err = a.store.NoIsolationAccepted()
		}
		if err == nil {
			session, err = a.host.Open(l.ctx, request, l)
		}
		if !a.post(func() { a.opened(l, session, err) }) && err == nil {
			session.Close()
		}
	}()
}

func (a *actor) opened(l *link, session host.Session, err error) {
	// What the harness said while opening is older than the result.
	for a.link == l && len(l.updates) > 0 {
		a.update(<-l.updates)
	}
	if a.link != l || a.ctx.Err() != nil {
		if err == nil {
			session.Close()
		}
		return
	}
	if err != nil {
		a.lost(a.failureOf(err))
		return
	}

	l.clock.stop()
	l.session = session
	for _, u := range l.early {
		switch u := u.(type) {
		case acpclient.Permission:
			session.Answer(u.ID, "")
		case acpclient.Question:
			session.Reply(u.ID, acpclient.Reply{Action: acpclient.Dismiss})
		}
	}
	opened := session.Opened()
	e := event.Opened{Origin: a.audience, Spawned: a.row.Starting, ContextLost: opened.ContextLost && a.row.Answered, Unapplied: opened.Unapplied}
	if opened.ContextLost {
		a.row.Context, a.row.Answered, a.row.Usage = "", false, acpclient.Usage{}
	}
	a.row.Harness, a.row.Settings, a.row.Isolated, a.changed = opened.Info, opened.Settings, opened.Isolated, true
	if a.row.BaseMode == "" && a.row.Options.Mode == "" {
		a.row.BaseMode = opened.Settings.Mode
	}
	if a.row.Starting {
		if err := a.spawned(opened); err != nil {
			a.failSpawn(a.failureOf(err))
			return
		}
	}
	a.emit(e)
}

// failureOf returns an error of the host as data, or nil.
func (a *actor) failureOf(err error) *acpclient.Failure {
	switch failure, ok := errors.AsType[*acpclient.Failure](err); {
	case ok && failure.Cause == acpclient.NotIsolated && a.row.Host != "": // nobody can accept that from here
		err = locale.WorkerNotIsolated.With(a.row.Host, a.row.Agent, failure.Detail)
	case ok, err == nil:
		return failure
	}
	return &acpclient.Failure{Cause: event.HostRefused, Detail: locale.Of(err).Plain(a.audience.Language)}
}

// lost deals with a harness that is gone or never came. Without a failure, it gave way while idle.
func (a *actor) lost(failure *acpclient.Failure) {
	wasOpen := a.link.session != nil
	a.unlink()
	switch t := a.turn; {
	case failure == nil && (t == nil || !t.sent):
	case failure == nil && t.stop == "" && t.misses+1 < maxMisses: // it gave way while the prompt was on its way to a worker
		t.sent, t.misses = false, t.misses+1
	case failure == nil:
		a.endTurn(event.TurnEnded{Failure: &acpclient.Failure{Cause: acpclient.Crashed, Detail: host.ErrSessionGone.Error()}})
	case a.row.Starting:
		a.failSpawn(failure)
	case t != nil && (t.sent || !wasOpen):
		a.endTurn(event.TurnEnded{Failure: failure})
	default:
		a.row.LastFailure, a.changed = failure, true
	}
	if failure != nil {
		a.log.Warn("the harness failed", "agent", a.row.Agent, "error", failure)
	}
}

// rest lets an idle session give way to others, and suspends it in time.
func (a *actor) rest() {
	if l := a.link; !l.idle {
		l.idle = true
		l.session.Idle()
		l.clock = a.after(a.cfg().IdleTimeout, a.unlink)
	}
}

// stir postpones the suspension of a session that shows life between turns.
func (l *link) stir() {
	if l.idle {
		l.idle = false
		l.clock.stop()
	}
}

// unlink lets go of the harness. The next turn resumes the session.
func (a *actor) unlink() {
	l := a.link
	if l == nil {
		return
	}
	a.link = nil
	l.drop()
	l.clock.stop()
	if l.session != nil {
		l.session.Close()
	}
	a.retireRequests()
	a.flushAside()
	for _, c := range l.changes {
		a.applied(c, nil) // the next opening sets it
	}
}

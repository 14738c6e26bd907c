package session

import (
	"strings"
	"time"

	"github.com/acpbot/acpbot/acpclient"
	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/internal/event"
	"github.com/acpbot/acpbot/internal/host"
	"github.com/acpbot/acpbot/internal/policy"
	"github.com/acpbot/acpbot/internal/store"
)

const (
	// MaxAnswer is how many bytes of text one turn may produce.
	MaxAnswer = 16 << 20

	maxSilence = 10 * time.Minute
	pulseEvery = 10 * time.Second
	// maxMisses keeps a harness that dies right after each start from being restarted for ever.
	maxMisses = 3
)

// A stage is how far something in the background has come.
type stage int

const (
	unbegun stage = iota
	underWay
	settled
)

// A turn is one prompt on its way to an answer.
type turn struct {
	id       event.Seq
	prompt   event.Prompt
	snapshot stage
	// sent is set once the harness has the prompt. From then on it is never sent again unasked.
	sent bool
	// preface is what went with it of the session's preface, which may grow meanwhile.
	preface string
	// misses counts the times that the session was gone before it could take the prompt.
	misses int

	size int
	// answer is kept only if the turn works on a task.
	answer strings.Builder
	// message is the harness's name for the message being written, and broken is set after a tool call.
	message string
	broken  bool
	tools   map[acpclient.ToolCallID]toolMark
	// bare are the requests that wait for their calls' arguments.
	bare []acpclient.Permission

	// trusted is set if an admin has done something that may change the harness's mode.
	trusted bool

	// The time limit counts what was spent until since, and from then on if metering is set.
	limit, spent time.Duration
	since        time.Time
	metering     bool
	deadline     *timer

	heardAt time.Time
	silent  bool
	pulse   *timer

	// stop is set once acpbot has asked the harness to end the turn.
	stop   event.Stop
	stopBy chat.User
	grace  *timer
}

func (a *actor) startTurn(p event.Prompt) {
	a.flushAside()
	a.locate(&p)
	a.resume(p.Origin.Task)
	a.heardPerson(p.Origin)
	a.emit(event.TurnStarted{Prompt: p})
	a.turn = &turn{id: a.seq, prompt: p, heardAt: time.Now(), trusted: p.Origin.Admin && policy.LoosensHarness(p.Text)}
	a.turn.pulse = a.after(pulseEvery, a.beat)
	a.audience, a.posted = p.Origin, 0
	if a.link != nil && a.link.away {
		a.emit(event.Away{Origin: p.Origin})
	}
	// The list of sessions shows minutes, so the row need not be rewritten for every turn.
	if time.Since(a.row.ActiveAt) > time.Minute {
		a.row.ActiveAt, a.changed = time.Now(), true
	}
}

// send gives the harness the prompt, once the turn is on disk.
func (a *actor) send() {
	t, l := a.turn, a.link
	if t.sent {
		return
	}
	t.sent = true
	l.stir()
	previous := a.row.Context
	if id := l.session.Opened().ID; id != previous {
		a.row.Context, a.changed = id, true
	}
	input := t.prompt.Input()
	if !host.IsCommand(input.Text) {
		t.preface, input.Text = a.row.Preface, a.row.Preface+input.Text
	}
	a.batch.After(func() {
		err := l.session.Prompt(input)
		if err == nil {
			return
		}
		// The session gave way or died just now, and never saw the prompt.
		t.sent, a.row.Context, a.changed = false, previous, true
		a.unlink()
		if t.misses++; t.misses == maxMisses {
			a.endTurn(event.TurnEnded{Failure: &acpclient.Failure{Cause: acpclient.Crashed, Detail: err.Error()}})
		}
		a.advance()
	})
}

// meter keeps the turn's time limit in step with its state. Waiting for a person does not count.
func (a *actor) meter() {
	t := a.turn
	if t == nil {
		return
	}
	working, limit := t.sent && len(a.requests) == 0 && !a.link.away, a.row.Options.Timeout
	if working == t.metering && limit == t.limit {
		return
	}
	if t.metering {
		t.spent += time.Since(t.since)
	}
	t.metering, t.limit, t.since = working, limit, time.Now()
	t.deadline.stop()
	if working && limit > 0 {
		t.deadline = a.after(limit-t.spent, func() { a.stopTurn(event.StopTimedOut, chat.User{}) })
	}
}

func (a *actor) beat() {
	t, now := a.turn, time.Now()
	t.pulse = a.after(pulseEvery, a.beat)
	a.watcher.Tick(now)
	if len(a.requests) > 0 || !t.sent || a.link.away {
		t.heardAt = now
	}
	if !t.silent && now.Sub(t.heardAt) >= maxSilence {
		t.silent = true
		a.emit(event.Silent{For: maxSilence})
	}
}

func (a *actor) endTurn(e event.TurnEnded) {
	t := a.turn
	t.pulse.stop()
	t.grace.stop()
	t.deadline.stop()
	a.retireRequests()
	if t.stop != "" {
		e.Stop, e.By, e.Failure = t.stop, t.stopBy, nil
	}
	if e.Failure != nil || e.Stop == event.StopInterrupted {
		e.Retry = a.offer(store.Offer{Session: a.row.ID, Prompts: []event.Prompt{t.prompt}}, t.prompt.Origin.From.Person, e.Failure)
	}
	if e.Failure != nil {
		a.row.LastFailure, a.changed = e.Failure, true
	}
	if t.preface != "" && e.Failure == nil && e.Stop == "" { // a harness may forget a turn that it did not finish
		a.row.Preface, a.changed = strings.TrimPrefix(a.row.Preface, t.preface), true
	}
	a.turn, e.Review = nil, a.review != nil
	a.emit(e)
	if l := a.link; l != nil && e.Reason != "" && a.row.ToolsMissed != (len(l.tools) > 0 && !l.toolsTaken.Load()) {
		a.row.ToolsMissed, a.changed = !a.row.ToolsMissed, true
	}
	if a.works(t.prompt.Origin.Task) {
		a.turnOfTaskEnded(t, e)
	}
	if e.Review {
		a.review.last = e.Retry == ""
		a.finishReview()
	} else {
		a.afterTurn(e.Retry == "")
	}
}

// afterTurn closes a oneshot session, unless its turn may be retried or a note or a result follows it.
func (a *actor) afterTurn(final bool) {
	if a.row.Oneshot && final && !a.row.Closed && (len(a.queue) == 0 || !a.queue[0].Prompt.Ahead) && !a.expectsResults() {
		a.close(chat.User{})
		a.vacate(a.id)
	}
}

package session

import (
	"strings"
	"time"

	"github.com/acpbot/acpbot/acpclient"
	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/internal/event"
	"github.com/acpbot/acpbot/internal/markdown"
)

// asidePause is the pause that ends a message between turns, since nothing else does.
const asidePause = 700 * time.Millisecond

// maxToolDiffs is the most of one tool call's diffs that the transcript keeps, in bytes. A card has them all.
const maxToolDiffs = 1 << 20

// An aside is text that no prompt asked for.
type aside struct {
	text  strings.Builder
	pause *timer
}

// A toolMark is what was last recorded of a tool call.
type toolMark struct {
	title  string
	status acpclient.Status
	// diffs is their size in bytes.
	diffs int
}

// update turns what the harness reports into events.
func (a *actor) update(u acpclient.Update) {
	t := a.turn
	if t != nil && !t.sent {
		t = nil // whatever comes now belongs to no turn
	}
	if t != nil {
		t.heardAt, t.silent = time.Now(), false
	}
	switch u := u.(type) {
	case acpclient.Permission:
		a.askWithArguments(t, u)
	case acpclient.Withdrawn:
		t.dropBare(u.ID)
		a.withdraw(u.ID)
	case acpclient.Settings:
		a.reported(u)
	case acpclient.Question:
		a.question(u)
	case acpclient.Commands:
		a.batch.SaveCommands(a.row.ID, abridged(u.List))
		a.news.Changed = true
	case acpclient.Media:
		a.answered()
		a.emit(event.Attached{Origin: a.audience, Name: u.Name, MIME: u.MIME, Data: u.Data})
	case acpclient.Usage:
		a.row.Usage, a.changed, a.news.Changed = u, true, true
	case acpclient.Title:
		const maxTitle = 200
		a.row.Title, a.changed, a.news.Changed = markdown.Shorten(u.Text, maxTitle), true, true
		a.urgent = true // an editor that hears of it may list the sessions at once
	case acpclient.Exited:
		a.lost(u.Failure)
	default:
		if t != nil {
			a.duringTurn(t, u)
		} else {
			a.betweenTurns(u)
		}
	}
}

// abridged keeps of a harness's commands what a chat can show. Some describe them at great length.
func abridged(list []acpclient.Command) []acpclient.Command {
	const maxCommands, maxText = 200, 80
	short := make([]acpclient.Command, min(len(list), maxCommands))
	for i := range short {
		short[i] = acpclient.Command{Name: markdown.Shorten(list[i].Name, maxText), Description: markdown.Shorten(list[i].Description, maxText)}
	}
	return short
}

func (a *actor) duringTurn(t *turn, u acpclient.Update) {
	switch u := u.(type) {
	case acpclient.Text:
		a.write(t, u)
	case acpclient.Thought:
		a.stream(event.Thought(u))
	case acpclient.Plan:
		a.stream(event.Plan(u))
	case acpclient.Notice:
		a.emit(event.Notice(u))
	case acpclient.ToolCall:
		a.track(t, u)
		a.askBare(t, u)
	case acpclient.TurnEnded:
		// A harness that failed may stay broken, or signed out, until it opens the session anew.
		resumable := a.row.Harness.Load || a.row.Harness.Resume
		if u.Failure != nil && (resumable || u.Failure.Cause == acpclient.SignedOut) {
			a.unlink()
		}
		a.endTurn(event.TurnEnded{Reason: u.Reason, Failure: u.Failure})
	}
}

func (a *actor) write(t *turn, u acpclient.Text) {
	if t.size > MaxAnswer || u.Text == "" {
		return
	}
	text := u.Text
	if t.size > 0 && (t.broken || u.Message != t.message) {
		text = "\n\n" + text
	}
	t.size, t.message, t.broken = t.size+len(text), u.Message, false
	a.answered()
	t.keep(text)
	a.stream(event.Text{Text: text})
	if t.size > MaxAnswer {
		a.stopTurn(event.StopTooLong, chat.User{})
	}
}

func (t *turn) keep(text string) {
	if t != nil && t.prompt.Origin.Task != "" {
		t.answer.WriteString(text)
	}
}

// track records a tool call when it begins, is renamed or changes. The bulk of it stays
// out of the transcript: the input is on the card, and the diffs and the output count once.
func (a *actor) track(t *turn, call acpclient.ToolCall) {
	a.review.note(call.Paths)
	mark := toolMark{title: call.Title, status: call.Status}
	for _, d := range call.Diffs {
		mark.diffs += len(d.Path) + len(d.Old) + len(d.New)
	}
	last, known := t.tools[call.ID]
	if known && last == mark {
		return
	}
	if t.tools == nil {
		t.tools = map[acpclient.ToolCallID]toolMark{}
	}
	t.tools[call.ID], t.broken = mark, t.broken || !known
	if call.Input = ""; mark.diffs == last.diffs || mark.diffs > maxToolDiffs {
		call.Diffs = nil
	}
	call.Diffs = a.policy().Disclosable(call.Diffs)
	if call.Status != acpclient.Completed && call.Status != acpclient.Failed {
		call.Output = ""
	}
	a.answered()
	a.stream(event.Tool{Call: call})
}

func (a *actor) answered() {
	if !a.row.Answered {
		a.row.Answered, a.changed = true, true
	}
}

func (a *actor) betweenTurns(u acpclient.Update) {
	var text string
	switch u := u.(type) {
	case acpclient.Text:
		text = u.Text
	case acpclient.Notice:
		text = "\n\n" + u.Text + "\n\n"
	case acpclient.ToolCall:
		a.link.stir()
		return
	default:
		return
	}
	a.link.stir()
	a.aside.text.WriteString(text)
	a.aside.pause.stop()
	a.aside.pause = a.after(asidePause, a.flushAside)
	if a.aside.text.Len() > MaxAnswer {
		a.flushAside()
	}
}

func (a *actor) flushAside() {
	a.aside.pause.stop()
	if text := a.aside.text.String(); strings.TrimSpace(text) != "" {
		a.emit(event.Aside{Origin: a.audience, Text: text})
	}
	a.aside.text.Reset()
}

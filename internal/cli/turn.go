package cli

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/acpbot/acpbot/acpclient"
	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/internal/event"
	"github.com/acpbot/acpbot/internal/gateway/api"
	"github.com/acpbot/acpbot/internal/locale"
	"github.com/acpbot/acpbot/internal/present"
)

const (
	// withdrawEvery paces the attempts to take back a prompt, which may not have reached the queue yet.
	withdrawEvery = 200 * time.Millisecond
	maxToolTitle  = 200
)

// A turn is one prompt's run, as a terminal shows it.
type turn struct {
	*Console
	cards
	session event.SessionID
	ref     string
	// first is zero while the prompt waits.
	first event.Seq

	tools map[acpclient.ToolCallID]string
	// held is the part of the answer that came during a question, which it could imitate or scroll away.
	held strings.Builder
	// unended is set while the answer's last line lacks its newline.
	unended bool
	denied  bool
}

// turn runs a prompt. If ctx ends first, it stops the turn and still waits for its end.
func (c *Console) turn(ctx context.Context, s api.Session, p api.Prompt, wait bool) error {
	p.Ref, p.Unattended = rand.Text(), !wait && !c.attended()
	t := &turn{Console: c, session: s.ID, ref: p.Ref, tools: map[acpclient.ToolCallID]string{}}
	t.cards = cards{console: c, asking: c.attended(), unattended: p.Unattended, shown: map[string]string{}}
	if s.Busy() {
		c.tell(locale.TerminalQueued)
	}

	interrupted := ctx.Done()
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	var end event.TurnEnded
	updates, ended := make(chan api.Update), make(chan error, 1)
	go func() {
		var err error
		end, err = c.Client.Turn(ctx, string(s.ID), p, func(u api.Update) error {
			select {
			case updates <- u:
				return nil
			case <-ctx.Done():
				return ctx.Err()
			}
		})
		ended <- err
	}()

	var again <-chan time.Time
	for {
		var err error
		select {
		case u := <-updates:
			err = t.show(u)
		case line := <-t.answers():
			err = t.decide(ctx, line)
		case <-interrupted:
			interrupted, c.midLine = nil, isTerminal(c.Err) // the terminal has echoed ^C
			again, err = t.stop(ctx)
		case <-again:
			again, err = t.stop(ctx)
		case err := <-ended:
			t.question = nil
			return cmp.Or(t.release(), t.endLine(), err, t.outcome(end))
		}
		if err != nil {
			return err
		}
	}
}

// stop ends this turn and no other. If it cannot be sure of that yet, it says when to try again.
func (t *turn) stop(ctx context.Context) (again <-chan time.Time, err error) {
	command := api.Command{Click: chat.Action(fmt.Sprintf("stop %s %d", t.session, t.first))}
	if t.first == 0 {
		command, again = api.Withdrawal(t.session, t.ref), time.After(withdrawEvery)
	}
	result, err := t.Client.Run(ctx, command)
	if !result.OK && again == nil {
		t.note(result.Text)
	}
	return again, err
}

func (t *turn) show(u api.Update) error {
	switch e := u.Record.Event.(type) {
	case event.TurnStarted:
		t.first = u.Record.Seq
	case event.Decided:
		t.denied = t.denied || slices.Contains([]event.Outcome{event.Denied, event.Expired, event.Undeliverable, event.Unattended}, e.Outcome)
	}
	if t.JSON {
		return t.encode(u)
	}
	var err error
	switch e := u.Record.Event.(type) {
	case event.Text:
		t.held.WriteString(e.Text)
	case event.Tool:
		err = t.endLine()
		t.showTool(e.Call)
	}
	for _, m := range u.Messages {
		t.showMessage(m)
	}
	return cmp.Or(err, t.release())
}

// release writes the answer as far as it has come, unless a question is open.
func (t *turn) release() error {
	if t.question != nil {
		return nil
	}
	defer t.held.Reset()
	return t.write(t.held.String())
}

func (t *turn) write(text string) error {
	if text == "" {
		return nil
	}
	t.unended = !strings.HasSuffix(text, "\n")
	if isTerminal(t.Out) {
		t.midLine = t.unended
	}
	_, err := io.WriteString(t.Out, printable(text))
	return err
}

func (t *turn) endLine() error {
	if !t.unended || isTerminal(t.Out) && !t.midLine {
		return nil
	}
	return t.write("\n")
}

// showTool gives a call a line when it gets a title, and another if it fails.
func (t *turn) showTool(call acpclient.ToolCall) {
	mark := "• "
	if call.Status == acpclient.Failed {
		mark = "✗ "
	}
	if line := mark + present.Brief(call.Title, maxToolTitle); call.Title != "" && t.tools[call.ID] != line && t.question == nil {
		t.tools[call.ID] = line
		t.note(line)
	}
}

// outcome returns the exit code of a turn, whose notices have said the rest.
func (t *turn) outcome(end event.TurnEnded) error {
	switch end.Stop {
	case "":
	case event.StopCancelled, event.StopSteered, event.StopUnattended:
		return Stopped
	default:
		return Failed
	}
	switch {
	case end.Failure != nil:
		return Failed
	case t.denied && t.unattended:
		t.tell(locale.TerminalDenied)
		return Stopped
	case t.denied || end.Reason == acpclient.Cancelled:
		return Stopped
	case end.Reason != acpclient.EndTurn:
		return Failed
	}
	return nil
}

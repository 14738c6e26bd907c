package cli

import (
	"bufio"
	"context"
	"fmt"
	"strconv"
	"strings"

	"golang.org/x/text/width"

	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/internal/gateway/api"
	"github.com/acpbot/acpbot/internal/locale"
)

// A question has a person choose among buttons, and then fill in the form if the button has one.
type question struct {
	buttons []chat.Button
	// invitation takes the number of buttons.
	invitation locale.Phrase

	chosen chat.Action
	form   string
}

// A typedLine has an error if the input has ended.
type typedLine struct {
	text string
	err  error
}

// ask shows a question, whose answer will come on c.typed. Nothing typed before then can answer it.
func (c *Console) ask(q *question) {
	discardInput(c.In)
	select {
	case <-c.typed:
		c.typed = nil
	default:
	}
	invitation := locale.TerminalForm.With(q.form)
	if q.form == "" {
		invitation = q.invitation.With(len(q.buttons))
		for i, b := range q.buttons {
			c.note(fmt.Sprintf("  %d. %s", i+1, b.Label))
		}
	}
	fmt.Fprint(c.Err, printable(invitation.Plain(c.Language)))
	c.midLine = true

	if c.typed == nil { // a read cannot be cancelled, so that of a retired question serves the next
		typed := make(chan typedLine, 1)
		c.typed = typed
		go func() {
			text, err := bufio.NewReader(c.In).ReadString('\n') // a terminal gives one line to a read
			typed <- typedLine{strings.TrimSpace(text), err}
		}()
	}
}

// answer acts on a line from c.typed. Without a result, the question must be asked again.
func (c *Console) answer(ctx context.Context, q *question, line string) (*api.Result, error) {
	c.typed, c.midLine = nil, false
	click := api.Command{Click: q.chosen, Text: line}
	if q.form == "" {
		n, err := strconv.Atoi(width.Fold.String(line))
		if err != nil || n < 1 || n > len(q.buttons) {
			return nil, nil
		}
		click = api.Command{Click: q.buttons[n-1].Action}
	}
	if q.form = ""; line == "" {
		return nil, nil
	}
	result, err := c.Client.Run(ctx, click)
	if result.OK && result.Form != "" {
		q.chosen, q.form = click.Click, result.Form
		return nil, err
	}
	return &result, err
}

// choose asks until a button has been pressed. It returns no result if the person leaves.
func (c *Console) choose(ctx context.Context, buttons []chat.Button) (result *api.Result, err error) {
	q := &question{buttons: buttons, invitation: locale.TerminalOrLeave}
	for result == nil && err == nil {
		c.ask(q)
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case line := <-c.typed:
			if line.err != nil || line.text == "" && q.form == "" {
				return nil, nil
			}
			result, err = c.answer(ctx, q, line.text)
		}
	}
	return result, err
}

// list shows the command that presses each button.
func (c *Console) list(buttons []chat.Button) {
	for _, b := range buttons {
		action := strings.ReplaceAll(string(b.Action), "'", `'\''`)
		c.note(fmt.Sprintf("  acpbot press '%s'  # %s", action, oneLine(b.Label)))
	}
}

package commands

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/acpbot/acpbot/internal/checkout"
	"github.com/acpbot/acpbot/internal/event"
	"github.com/acpbot/acpbot/internal/locale"
	"github.com/acpbot/acpbot/internal/present"
	"github.com/acpbot/acpbot/internal/store"
)

const (
	// maxToldPaths bounds what the harness is told of an undo.
	maxToldPaths = 50
	// onlyNamed is the word with which revert leaves the files that no tool call named.
	onlyNamed = "named"
)

// revert is a button of undo.
func (c *call) revert() error {
	s, change, err := c.undoable()
	if err != nil {
		return err
	}
	return c.Sessions.Hold(c.Batch, s.ID, func() (string, error) {
		last, err := c.Store.LastChange(s.ID)
		if err != nil {
			return "", err
		}
		undo := store.Change{Number: last.Number + 1, Undoes: change.Number}
		reversal := checkout.Reversal{Span: change.Span, Key: fmt.Sprintf("%s-%d-%d", s.ID, change.Number, undo.Number)}
		if c.word(1) == onlyNamed {
			reversal.Only = change.Named
		}
		reversed, err := c.hostOf(s).Reverse(c.ctx, reversal, string(s.ID))
		if err != nil {
			return "", err
		}
		if len(reversed.Conflicts) > 0 {
			return "", locale.UndoConflicts.With(present.Paths(reversed.Conflicts))
		}
		difference, err := c.hostOf(s).Compare(c.ctx, reversed.Span)
		if err != nil {
			return "", err
		}
		undo.Span = reversed.Span
		c.Batch.AddChange(s.ID, undo)
		c.Batch.MarkUndone(s.ID, change.Number)
		c.Batch.Audit(c.caller.Person, store.AuditUndo, s.ID, fmt.Sprintf("change %d, %d files", change.Number, len(difference.Files)))
		c.say(locale.DidUndo.With(change.Number), tally(difference))
		if c.Origin.Via != event.Editor { // it would ask at once which button to press
			c.reply.Buttons = present.ChangeButtons(c.Origin.Language, s.ID, undo.Number)
		}
		return undoNote(change, difference), nil
	})
}

// undoNote tells the harness, whose memory of the files is now wrong.
func undoNote(change store.Change, d checkout.Difference) string {
	what := "undid the changes of one of your earlier turns"
	if change.Undoes > 0 {
		what = "took back an earlier undo"
	}
	var paths []string
	for _, f := range atMost(d.Files, maxToldPaths) {
		paths = append(paths, strconv.Quote(f.Path))
	}
	if len(d.Files) > maxToldPaths {
		paths = append(paths, "and others")
	}
	return fmt.Sprintf("<note>The user %s. Read these files in %s again before you rely on them: %s.</note>\n\n", what, change.Span.Before.Root, strings.Join(paths, ", "))
}

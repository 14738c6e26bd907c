package commands

import (
	"slices"
	"strconv"

	"github.com/acpbot/acpbot/internal/checkout"
	"github.com/acpbot/acpbot/internal/locale"
	"github.com/acpbot/acpbot/internal/present"
	"github.com/acpbot/acpbot/internal/store"
)

// maxUndoLines keeps the card within one message on every platform.
const maxUndoLines = 12

var undoings = map[checkout.Kind]locale.Phrase{
	checkout.Created:  locale.UndoDeletes,
	checkout.Modified: locale.UndoReverts,
	checkout.Deleted:  locale.UndoRestores,
}

// undo only asks. Its buttons run revert.
func (c *call) undo() error {
	s, change, err := c.undoable()
	if err != nil {
		return err
	}
	difference, err := c.hostOf(s).Compare(c.ctx, change.Span)
	if err != nil {
		return err
	}
	trial, err := c.hostOf(s).Reverse(c.ctx, checkout.Reversal{Span: change.Span}, string(s.ID))
	if err != nil {
		return err
	}
	named := map[string]bool{}
	for _, path := range change.Named {
		named[path] = true
	}
	// Conflicts only in files that no tool named leave the others to be undone.
	if len(trial.Conflicts) > 0 && (len(named) == 0 || slices.ContainsFunc(trial.Conflicts, func(path string) bool { return named[path] })) {
		return locale.UndoConflicts.With(present.Paths(trial.Conflicts))
	}
	doubtful := c.listUndo(change, difference, named)

	choice := func(label locale.Phrase, command string, words ...string) store.Invocation {
		pick := on(s, label.Plain(c.Origin.Language), command, words...)
		pick.Flags[flagChange.Name] = strconv.Itoa(change.Number)
		return pick
	}
	var picks []store.Invocation
	switch {
	case len(trial.Conflicts) > 0:
		c.say(locale.UndoOnlyNamed.With(present.Paths(trial.Conflicts)))
	case doubtful && len(named) > 0:
		picks = append(picks, choice(locale.ButtonUndoAll, "revert"))
	default:
		picks = append(picks, choice(locale.ButtonUndo, "revert"))
	}
	if doubtful && len(named) > 0 {
		picks = append(picks, choice(locale.ButtonUndoNamed, "revert", "", onlyNamed))
	}
	c.picker(append(picks, choice(locale.ButtonKeep, "keep")))
	return nil
}

// listUndo says what an undo would do, and reports whether any of that may be a person's work.
func (c *call) listUndo(change store.Change, d checkout.Difference, named map[string]bool) (doubtful bool) {
	var unnamed, others []locale.Phrase
	for _, f := range d.Files {
		if line := undoings[f.Kind].With(present.Path(f.Path)); named[f.Path] || change.Undoes > 0 {
			others = append(others, line)
		} else {
			unnamed = append(unnamed, locale.UndoUnnamed.With(line))
		}
	}
	lines := slices.Concat(unnamed, others) // those in doubt must not be the ones cut off
	c.say(locale.UndoHead.With(change.Number))
	c.say(atMost(lines, maxUndoLines)...)
	if more := len(lines) - maxUndoLines; more > 0 {
		c.say(locale.UndoMore.With(more))
	}
	if unnamed != nil {
		c.say(locale.UndoDoubt.With(len(unnamed)))
	}
	if len(d.Uncovered) > 0 {
		c.say(locale.ChangeUncovered.With(present.Paths(d.Uncovered)))
	}
	c.say(locale.UndoIgnored)
	return unnamed != nil
}

func (c *call) undoable() (s store.Session, change store.Change, err error) {
	if s, err = c.workedOn(c.word(0)); err != nil {
		return s, change, err
	}
	switch change, err = c.change(s, c.Store.LastStandingChange); {
	case err != nil:
	case change.Undone:
		err = locale.UndoneAlready.With(change.Number)
	case change.Shared:
		err = locale.ChangeShared
	case c.Sessions.Busy(s.Host, change.Span.Before.Top):
		err = locale.CheckoutBusy
	}
	return s, change, err
}

// keep is the button that leaves a session's files as they are.
func (c *call) keep() error {
	_, err := c.controlledOrClosed("")
	return err
}

package commands

import (
	"cmp"
	"context"
	"fmt"

	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/internal/event"
	"github.com/acpbot/acpbot/internal/locale"
	"github.com/acpbot/acpbot/internal/present"
	"github.com/acpbot/acpbot/internal/store"
)

func (c *call) merge() error {
	s, err := c.workedOn(c.word(0))
	if err != nil {
		return err
	}
	if s.Tree == nil {
		return locale.NoOwnWorktree.With(nameOf(s))
	}
	err = c.Sessions.Hold(c.Batch, s.ID, func() (string, error) {
		message := cmp.Or(c.value(flagMessage), fmt.Sprintf("Changes by %s in session %s", s.Agent, nameOf(s)))
		switch merged, err := c.hostOf(s).Merge(c.ctx, s.Agent, *s.Tree, message); {
		case err != nil:
			return "", err
		case len(merged.Conflicts) > 0:
			return "", locale.MergeClashes.With(merged.Into, present.Paths(merged.Conflicts), cmp.Or(s.Tree.Base, s.Tree.From))
		case len(merged.Obstacles) > 0:
			return "", locale.MergeBlocked.With(present.Paths(merged.Obstacles))
		case merged.Commit == "":
			c.say(locale.MergedAlready.With(merged.Into))
		default:
			c.Batch.Audit(c.caller.Person, store.AuditMerge, s.ID, s.Tree.Branch+" into "+merged.Into+" as "+merged.Commit)
			c.say(locale.DidMerge.With(s.Tree.Branch, merged.Into, merged.Commit, merged.Files))
		}
		return "", nil
	})
	if err == nil && s.Closed {
		c.tidy(s, false)
	}
	return err
}

// tidy removes the worktree of a closed session, or says why it stays.
func (c *call) tidy(s store.Session, dropIgnored bool) (removed bool) {
	if s.Tree == nil {
		return false
	}
	c.Sessions.AwaitReview(c.ctx, s.ID) // its last turn's snapshot may still need the files
	switch cleared, err := c.hostOf(s).ClearWorktree(c.ctx, s.Agent, *s.Tree, dropIgnored); {
	case err != nil:
		c.say(locale.WorktreeStays.With(s.Tree.Path, locale.Of(err)))
	case cleared.Unmerged:
		c.say(locale.WorkKept.With(s.Tree.Branch, s.Tree.Path))
		c.reply.Buttons = []chat.Button{present.MergeButton(c.Origin.Language, s.ID)}
	case len(cleared.Ignored) > 0:
		c.say(locale.WorktreeHasIgnored.With(s.Tree.Path, present.Paths(cleared.Ignored)))
		lang := c.Origin.Language
		c.picker([]store.Invocation{on(s, locale.ButtonKeep.Plain(lang), "keep"), on(s, locale.ButtonDelete.Plain(lang), "clear")})
	default:
		c.say(locale.WorktreeCleared.With(s.Tree.Branch))
		if cleared.Saved != "" {
			c.say(locale.WorktreeCommitsSaved.With("git log --glob=" + cleared.Saved))
		}
		return true
	}
	return false
}

// clear is the button that lets a worktree's ignored files go with it.
func (c *call) clear() error {
	s, err := c.controlledOrClosed("")
	if err == nil && s.Closed {
		c.tidy(s, true)
	}
	return err
}

// Tidy sees to the worktree of a session that has closed without a command. Its conversation is told if that stays.
func (e *Env) Tidy(id event.SessionID) {
	s, err := e.Store.Session(id)
	if err == nil {
		c := e.begin(context.Background(), Request{Origin: s.Origin, Batch: new(store.Batch)})
		if removed := c.tidy(s, false); !removed && s.Tree != nil {
			e.Outbox.Put(c.Batch, c.reply.Message(s.Origin))
		}
		err = e.Store.Commit(c.Batch)
	}
	if err != nil {
		e.Log.Warn("a closed session's worktree may remain", "session", id.Short(), "error", err)
	}
}

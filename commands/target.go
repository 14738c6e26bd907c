package commands

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/internal/event"
	"github.com/acpbot/acpbot/internal/locale"
	"github.com/acpbot/acpbot/internal/present"
	"github.com/acpbot/acpbot/internal/store"
)

// maxCandidates bounds the sessions that an ambiguous target lists.
const maxCandidates = 5

// Bound returns the session that a conversation's messages go to, or "".
func (e *Env) Bound(c chat.Conversation) event.SessionID {
	id := e.Sessions.Bound(c)
	if id != "" || c.Thread == "" || !e.Outbox.Limits(c.Platform).ThreadsInherit {
		return id
	}
	if _, bound := e.standing(c); bound == c {
		return "" // its own session has yet to start
	}
	return e.Sessions.Bound(c.Parent())
}

// target returns the session that a word or --session names, or else the one bound here.
// The caller has a claim to it: it is bound here, or they control it.
func (c *call) target(word string) (store.Session, error) {
	s, err := c.resolve(word)
	if err == nil {
		c.concerns(s.ID)
	}
	return s, err
}

// targetName returns what a word or --session says, which is empty if neither is given.
func (c *call) targetName(word string) (string, error) {
	flag := c.value(flagSession)
	if word != "" && flag != "" && word != flag {
		return "", locale.TwoTargets
	}
	return cmp.Or(word, flag), nil
}

func (c *call) resolve(word string) (store.Session, error) {
	name, err := c.targetName(word)
	if err != nil {
		return store.Session{}, err
	}
	here := c.boundHere()
	if name == "" {
		switch {
		case here != "":
			return c.Store.Session(here)
		case c.Origin.Conversation.IsZero():
			return store.Session{}, locale.NameSession
		}
		return store.Session{}, locale.NothingBound
	}

	matches, err := c.matches(name)
	if err != nil {
		return store.Session{}, err
	}
	others := len(matches)
	matches = slices.DeleteFunc(matches, func(s store.Session) bool { return s.ID != here && !c.caller.Controls(s.Owner()) })
	switch name = brief(name); {
	case len(matches) == 1:
		return matches[0], nil
	case len(matches) > 1:
		var ids []string
		for _, s := range atMost(matches, maxCandidates) {
			ids = append(ids, s.ID.Short())
		}
		return store.Session{}, locale.AmbiguousTarget.With(name, strings.Join(ids, ", "))
	case others > 0:
		return store.Session{}, locale.NotYours
	default:
		return store.Session{}, locale.UnknownTarget.With(name)
	}
}

// controlled is target for commands that only the owner or an admin may run.
func (c *call) controlled(word string) (store.Session, error) {
	s, err := c.target(word)
	if err == nil && !c.caller.Controls(s.Owner()) {
		err = locale.NotYours
	}
	return s, err
}

// controlledOrClosed is controlled, and also finds a closed session by its whole ID.
func (c *call) controlledOrClosed(word string) (store.Session, error) {
	name, err := c.targetName(word)
	if err != nil {
		return store.Session{}, err
	}
	// A whole ID is looked up only once, since its session may close at any moment.
	s, err := c.Store.Session(event.SessionID(name))
	switch {
	case errors.Is(err, store.ErrNotFound):
		return c.controlled(word)
	case err == nil && !c.caller.Controls(s.Owner()):
		return store.Session{}, locale.NotYours
	case err == nil && !s.Closed:
		c.concerns(s.ID)
	}
	return s, err
}

// matches returns the open sessions that have a name as their key, label, ID or start of it.
func (c *call) matches(name string) ([]store.Session, error) {
	id := hyphenate(fold(name))
	if key, ok := strings.CutPrefix(id, "agent:"); ok {
		agent, id, _ := strings.Cut(key, ":acp:")
		found, err := c.Store.SessionsWithPrefix(id)
		return slices.DeleteFunc(found, func(s store.Session) bool { return id == "" || !strings.EqualFold(s.Agent, agent) }), err
	}
	found, err := c.Store.SessionsWithPrefix(id)
	if err != nil || id == "" {
		return nil, err
	}
	// No label can stand in for an ID as we show it. That an ID begins like a shorter label is mere chance.
	if len(found) > 0 && len(id) >= len(found[0].ID.Short()) {
		return found, nil
	}
	if labelled, err := c.Store.SessionsLabelled(name); err != nil || len(labelled) > 0 {
		return labelled, err
	}
	return found, nil
}

// nameOf returns what a person would type to name a session.
func nameOf(s store.Session) string { return cmp.Or(s.Label, s.ID.Short()) }

func ownerOf(s store.Session) locale.Phrase {
	if s.Standing != "" {
		return locale.OwnerStanding
	}
	return locale.Verbatim.With(present.Name(s.Origin.From))
}

// boundHere returns the session that a command without a target means, or "".
func (c *call) boundHere() event.SessionID { return cmp.Or(c.Session, c.Bound(c.Origin.Conversation)) }

// concerns notes a session that the reply is about.
func (c *call) concerns(id event.SessionID) {
	if !slices.Contains(c.reply.Sessions, id) {
		c.reply.Sessions = append(c.reply.Sessions, id)
	}
}

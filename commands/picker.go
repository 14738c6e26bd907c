package commands

import (
	"errors"
	"strconv"

	"github.com/acpbot/acpbot/internal/event"
	"github.com/acpbot/acpbot/internal/locale"
	"github.com/acpbot/acpbot/internal/present"
	"github.com/acpbot/acpbot/internal/store"
)

// maxPicks is how many buttons every platform shows on one message.
const maxPicks = 25

// picker adds a button for each choice to the reply.
func (c *call) picker(choices []store.Invocation) {
	if len(choices) == 0 {
		return
	}
	choices = atMost(choices, maxPicks)
	id := c.Batch.AddOffer(store.Offer{Choices: choices})
	for i, choice := range choices {
		c.reply.Buttons = append(c.reply.Buttons, present.Pick(choice.Label, id, i))
	}
}

// on returns a choice that runs a command on a session.
func on(s store.Session, label, command string, words ...string) store.Invocation {
	return store.Invocation{Label: label, Command: command, Words: words, Flags: map[string]string{flagSession.Name: string(s.ID)}}
}

// pick runs a picker's choice as if the clicker had typed it, and puts the result in the picker's place.
func (c *call) pick() error {
	id := event.OfferID(c.word(0))
	offer, err := c.Store.Offer(id)
	i, _ := strconv.Atoi(c.word(1))
	if errors.Is(err, store.ErrNotFound) || err == nil && (i < 0 || i >= len(offer.Choices)) {
		return locale.OfferOver
	}
	if err != nil {
		return err
	}
	choice := offer.Choices[i]
	command := find(choice.Command, true)
	if command == nil {
		return locale.OfferOver
	}
	if c.caller.Role < command.Role {
		return locale.AdminsOnly
	}

	before := *c.Batch
	c.Batch.DropOffer(id)
	c.arguments, c.Origin.Message = arguments{words: choice.Words, flags: choice.Flags}, c.Clicked.Message
	if err := command.run(c); err != nil {
		if !c.Batch.Empty() { // else it was committed before the error
			*c.Batch = before
		}
		return err
	}
	if c.direct() {
		return nil
	}
	result := c.reply
	result.Lines = append([]locale.Phrase{locale.Picked.With(present.Name(c.caller.User), choice.Label)}, result.Lines...)
	m := result.Message(c.Origin)
	m.Replaces, m.View.ReplyTo = c.Clicked.Message, ""
	c.Outbox.Put(c.Batch, m)
	c.reply = Reply{}
	return nil
}

// atMost returns the first n of a list, or all of a shorter one.
func atMost[T any](list []T, n int) []T { return list[:min(len(list), n)] }

package commands

import (
	"strconv"

	"github.com/acpbot/acpbot/internal/event"
	"github.com/acpbot/acpbot/internal/locale"
	"github.com/acpbot/acpbot/internal/present"
	"github.com/acpbot/acpbot/internal/store"
)

func (c *call) steer() error {
	s, err := c.target("")
	switch {
	case err != nil:
		return err
	case c.text == "":
		return locale.WithUsage.With(locale.MissingArgument, "/acp steer [--session T] TEXT")
	case len(c.text) > MaxPrompt:
		return locale.PromptTooLong
	}
	c.say(locale.DidSteer)
	return c.Sessions.Steer(c.Batch, s.ID, event.Prompt{Origin: c.Origin, Text: c.text})
}

func (c *call) queue() error {
	s, err := c.target(c.word(0))
	if err != nil {
		return err
	}
	status, err := c.Sessions.Status(s.ID)
	c.say(locale.StatusQueue.With(len(status.Queue)))
	var picks []store.Invocation
	for i, w := range atMost(status.Queue, maxPicks) {
		// What was said elsewhere is shown only to those who could export it.
		text := "…"
		if w.Prompt.Origin.Conversation == c.Origin.Conversation || c.caller.Controls(s.Owner()) {
			text = brief(w.Prompt.Text)
		}
		c.say(locale.QueueLine.With(i+1, present.Name(w.Prompt.Origin.From), text))
		picks = append(picks, on(s, locale.ButtonRemove.With(i+1).Plain(c.Origin.Language), "remove", strconv.FormatInt(int64(w.ID), 10)))
	}
	c.picker(picks)
	return err
}

// remove is a button of the queue.
func (c *call) remove() error {
	s, err := c.target("")
	if err != nil {
		return err
	}
	id, _ := strconv.ParseInt(c.word(0), 10, 64) // no prompt has the ID zero
	if err := c.Sessions.Remove(c.Batch, s.ID, store.ID(id), c.caller); err != nil {
		return err
	}
	c.words = nil
	return c.queue()
}

// withdraw takes back the prompt that a client gave a name, whether it waits or runs.
func (c *call) withdraw() error {
	s, err := c.controlled("")
	if err != nil {
		return err
	}
	return c.Sessions.Withdraw(c.Batch, s.ID, c.word(0), c.caller.User)
}

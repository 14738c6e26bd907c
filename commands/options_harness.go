package commands

import (
	"cmp"
	"slices"

	"github.com/acpbot/acpbot/acpclient"
	"github.com/acpbot/acpbot/internal/locale"
	"github.com/acpbot/acpbot/internal/present"
	"github.com/acpbot/acpbot/internal/session"
	"github.com/acpbot/acpbot/internal/store"
)

func (c *call) model() error   { return c.harnessOption("model", c.word(0), c.word(1)) }
func (c *call) setMode() error { return c.harnessOption("mode", c.word(0), c.word(1)) }

func (c *call) set() error {
	if key := c.word(0); key != "" {
		return c.harnessOption(key, c.word(1), c.word(2))
	}
	s, err := c.started("", "")
	if err != nil {
		return err
	}
	var picks []store.Invocation
	for _, o := range session.Offered(s.Settings) {
		c.say(locale.OptionLine.With(o.ID, o.Value, idsOf(o.Choices)))
		picks = append(picks, on(s, cmp.Or(o.Name, o.ID), "set", o.ID))
	}
	if picks == nil {
		return locale.NoOptions
	}
	c.picker(picks)
	return nil
}

func (c *call) harnessOption(key, value, target string) error {
	s, err := c.started(value, target)
	if err != nil {
		return err
	}
	option, err := session.FindOption(s.Settings, key)
	if err != nil {
		option, err = session.FindOption(s.Settings, tidy(key))
	}
	if err != nil {
		return err
	}
	if value == "" {
		c.show(s, option.ID, option.Value, option.Choices, "set", option.ID)
		return nil
	}
	exact := func(choice acpclient.Choice) bool { return choice.ID == value || choice.Name == value }
	if len(option.Choices) > 0 && !slices.ContainsFunc(option.Choices, exact) {
		value = tidy(value)
	}
	last, err := c.Store.LastEvent(s.ID)
	if err != nil {
		return err
	}
	c.reply.Await = &Await{Session: s.ID, From: last + 1}
	return c.Sessions.SetOption(c.Batch, s.ID, c.Origin, option.ID, value)
}

// started is subject for the harness's options, which are known only once it runs.
func (c *call) started(value, target string) (store.Session, error) {
	s, err := c.subject(value, target)
	if err == nil && s.Starting {
		err = locale.StillStarting
	}
	return s, err
}

// tidy undoes a keyboard's changes to a name that matched nothing, and makes it short enough to echo.
func tidy(typed string) string { return present.Brief(hyphenate(fold(typed)), maxEcho) }

package commands

import (
	"strconv"

	"github.com/acpbot/acpbot/acpclient"
	"github.com/acpbot/acpbot/internal/event"
	"github.com/acpbot/acpbot/internal/locale"
	"github.com/acpbot/acpbot/internal/policy"
	"github.com/acpbot/acpbot/internal/session"
)

func (c *call) approve() error { return c.decide(session.Decision{Pick: policy.AllowOption}) }

func (c *call) deny() error {
	return c.decide(session.Decision{Pick: policy.DenyOption, Refuse: true, Note: c.text})
}

// choose is the button of one of the harness's other options.
func (c *call) choose() error {
	i, err := strconv.Atoi(c.word(1))
	if err != nil {
		return locale.NoSuchOption
	}
	return c.decide(session.Decision{Pick: func([]acpclient.PermissionOption) int { return i }})
}

func (c *call) decide(d session.Decision) error {
	d.Request, d.By = event.RequestID(fold(c.word(0))), c.caller
	outcome, err := c.Sessions.Decide(c.Batch, d)
	if outcome == event.Allowed {
		c.say(locale.DidAllow)
	} else {
		c.say(locale.DidDeny)
	}
	return err
}

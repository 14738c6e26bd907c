package commands

import (
	"time"

	"github.com/acpbot/acpbot/acpclient"
	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/internal/locale"
	"github.com/acpbot/acpbot/internal/present"
)

func (c *call) commands() error {
	s, err := c.target(c.word(0))
	if err != nil {
		return err
	}
	list, err := c.Store.Commands(s.ID)
	if err == nil && len(list) == 0 {
		c.say(locale.NoCommands.With(s.Agent))
	}
	for _, command := range list {
		c.say(locale.HelpLine.With("/"+command.Name, command.Description))
	}
	return err
}

func (c *call) usage() error {
	s, err := c.subject("", c.word(0))
	if err != nil {
		return err
	}
	c.say(locale.UsageHead.With(nameOf(s), present.Duration(time.Since(s.CreatedAt))))
	if lines := usageOf(s.Usage); lines != nil {
		c.say(lines...)
	} else {
		c.say(locale.NoUsage.With(s.Agent))
	}
	return nil
}

func (c *call) export() error {
	s, err := c.controlled(c.word(0))
	if err != nil {
		return err
	}
	transcript := present.NewTranscript(s.Key(), c.Origin.Language)
	err = c.Store.EachEvent(s.ID, 1, transcript.Add)
	c.reply.File = &chat.File{Name: "session-" + s.ID.Short() + ".md", Data: transcript.Finish()}
	return err
}

func (c *call) doctor() error {
	c.say(c.Doctor.Examine(c.ctx).Lines()...)
	return c.ctx.Err()
}

func (c *call) get() error {
	s, err := c.controlled("")
	if err == nil {
		err = c.Hosts.Admit(s.Host, c.caller.Person)
	}
	if err != nil {
		return err
	}
	file, err := c.hostOf(s).ReadFile(c.ctx, s.Dir, c.word(0))
	if err != nil {
		return locale.FileNotSent.With(brief(c.word(0)), err)
	}
	c.reply.File = &chat.File{Name: file.Name, Data: file.Data, Image: acpclient.IsPicture(file.MIME)}
	return nil
}

package commands

import (
	"strings"

	"github.com/acpbot/acpbot/internal/locale"
)

func (c *call) help() error {
	if name := c.word(0); name != "" {
		command, _, err := lookUp(name, false)
		if err != nil {
			return err
		}
		c.say(locale.HelpLine.With(command.Usage(), command.Summary))
		if strings.Contains(command.Usage(), " T]") {
			c.say(locale.HelpTarget)
		}
		return nil
	}
	for _, command := range All() {
		if c.caller.Role >= command.Role {
			c.say(locale.HelpLine.With(strings.TrimSpace("/acp "+command.Name+" "+command.Args), command.Summary))
		}
	}
	c.say(locale.HelpTarget)
	return nil
}

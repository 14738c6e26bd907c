package cli

import (
	"context"
	"os"
	"slices"
	"strings"

	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/internal/gateway/api"
	"github.com/acpbot/acpbot/internal/locale"
)

// Run runs a command and prints its result. A file in that is saved as output, unless that is empty.
func (c *Console) Run(ctx context.Context, command api.Command, output string) error {
	result, err := c.Client.Run(ctx, command)
	if err != nil {
		return err
	}
	if result.OK && result.Form != "" {
		return Usage(locale.TerminalNeedsText.With(result.Form))
	}
	_, err = c.pursue(ctx, result, func(r api.Result) error { return c.show(r, output) })
	return err
}

// Spawn starts a session, and then runs the command's text as its first turn.
func (c *Console) Spawn(ctx context.Context, command api.Command, wait bool) error {
	prompt := api.Prompt{Text: command.Text}
	command.Text = ""
	result, err := c.Client.Run(ctx, command)
	if err != nil {
		return err
	}
	result, err = c.pursue(ctx, result, func(r api.Result) error {
		c.note(r.Text)
		return c.Print(r, "")
	})
	if err == nil && len(result.Sessions) == 1 {
		return c.turn(ctx, result.Sessions[0], prompt, wait)
	}
	c.tell(locale.TerminalNotSent)
	if err == nil {
		return Failed
	}
	return err
}

// pursue shows a result, and those of the buttons that a person goes on to press. It returns the last.
func (c *Console) pursue(ctx context.Context, result api.Result, show func(api.Result) error) (api.Result, error) {
	for {
		if err := show(result); err != nil {
			return result, err
		}
		if !c.attended() || !slices.ContainsFunc(result.Buttons, c.worthAsking) {
			c.list(result.Buttons)
			break
		}
		next, err := c.choose(ctx, result.Buttons)
		if err != nil {
			return result, err
		}
		if next == nil {
			break
		}
		result = *next
	}
	if !result.OK {
		return result, Failed
	}
	return result, nil
}

// worthAsking reports whether a button belongs to a confirmation, or to a picker whose list goes to no pipe.
func (c *Console) worthAsking(b chat.Button) bool {
	name, _, _ := strings.Cut(string(b.Action), " ")
	return name == "accept" || name == "pick" && isTerminal(c.Out)
}

func (c *Console) show(r api.Result, output string) error {
	file := r.File
	if file != nil && output != "" {
		if err := os.WriteFile(output, file.Data, 0o600); err != nil {
			return err
		}
		r.File, file = &chat.File{Name: file.Name, Image: file.Image}, nil
	}
	if c.JSON || r.OK && file == nil {
		return c.Print(r, r.Text)
	}
	c.note(r.Text)
	switch {
	case file == nil:
		return nil
	case !isTerminal(c.Out):
		_, err := c.Out.Write(file.Data)
		return err
	case isText(file.Data):
		return c.Print(r, string(file.Data))
	default:
		return locale.TerminalBinary.With(file.Name)
	}
}

package commands

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/acpbot/acpbot/internal/locale"
)

// An Invocation is a command whose arguments a shell or a program has set apart already.
type Invocation struct {
	Name string
	// Args beyond the command's words begin its free text.
	Args  []string
	Flags map[string]string
	Text  string
}

// Invoke serves a command that needs no scanning.
func (e *Env) Invoke(ctx context.Context, r Request, in Invocation) Reply {
	return e.serve(ctx, r, func(c *call) error {
		command := find(in.Name, true)
		if command == nil || command.button {
			return unknownCommand(in.Name)
		}
		return c.dispatch(command, func() (arguments, error) { return command.checked(command.take(in)) })
	})
}

func (c *Command) take(in Invocation) (arguments, error) {
	n := min(len(in.Args), c.words)
	args, rest := arguments{words: in.Args[:n], flags: map[string]string{}, text: in.Text}, in.Args[n:]
	if c.text {
		args.text, rest = strings.TrimSpace(strings.Join(append(slices.Clip(rest), in.Text), " ")), nil
	} else if in.Text != "" {
		rest = append(slices.Clip(rest), in.Text)
	}
	if len(rest) > 0 {
		return args, locale.ExtraArgument.With(brief(rest[0]))
	}
	if slices.Contains(args.words, "") {
		return args, locale.MissingArgument
	}
	for _, name := range slices.Sorted(maps.Keys(in.Flags)) {
		f, err := c.flag(name)
		if err == nil {
			args.flags[name], err = f.check(in.Flags[name])
		}
		if err != nil {
			return args, err
		}
	}
	return args, nil
}

// Check returns the fault in a command's arguments that shows without running it, if there is one.
func (c Command) Check(in Invocation) error {
	args, err := c.take(in)
	return cmp.Or(err, c.missing(args))
}

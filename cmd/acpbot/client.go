package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/acpbot/acpbot/internal/cli"
	"github.com/acpbot/acpbot/internal/daemon"
	"github.com/acpbot/acpbot/internal/event"
	"github.com/acpbot/acpbot/internal/gateway/api"
	"github.com/acpbot/acpbot/internal/locale"
)

// A client is a subcommand that talks to the daemon from a terminal or a script.
type client struct {
	*cobra.Command
	*cli.Console
	options *options
	to      connection
}

func newClient(o *options, use, short string, args cobra.PositionalArgs) *client {
	c := &client{Console: &o.console, options: o}
	c.Command = &cobra.Command{Use: use, Short: short, Args: args, ValidArgsFunction: cobra.NoFileCompletions}
	c.to.addFlags(c.Command)
	addJSONFlag(c.Command, o)
	return c
}

func addJSONFlag(cmd *cobra.Command, o *options) {
	cmd.Flags().BoolVar(&o.console.JSON, "json", false, "print JSON, one value to a line, and ask nothing")
}

// does completes the subcommand with its work.
func (c *client) does(work func(args []string) error) *cobra.Command {
	c.RunE = func(_ *cobra.Command, args []string) (err error) {
		if c.Client, err = c.to.client(c.options, event.Terminal); err != nil {
			return err
		}
		return work(args)
	}
	return c.Command
}

// withoutDaemon returns the installation to work on if no daemon runs here. While one does, only it writes the database.
func (c *client) withoutDaemon() (*daemon.Installation, error) {
	if err := c.AdoptLanguage(c.Context()); !errors.Is(err, api.ErrNoDaemon) || !c.to.local() {
		return nil, err
	}
	in, err := c.options.load(c.Command)
	if err == nil {
		c.Out, c.Language = in.Masker.Writer(c.Out), locale.Choose(in.Config().Language)
	}
	return in, err
}

// complete offers what the daemon says may follow the words of a chat command.
func (c *client) complete(typed string, words ...string) ([]cobra.Completion, cobra.ShellCompDirective) {
	gateway, err := c.to.client(c.options, event.Terminal)
	if err != nil {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	return cli.Complete(c.Context(), gateway, words, typed), cobra.ShellCompDirectiveNoFileComp
}

// completeSession is for a subcommand whose first argument names a session.
func (c *client) completeSession(_ *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	if len(args) > 0 {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	return c.complete(typed, "status")
}

// optional returns the only argument, or "". One that is empty, as from an unset variable, would pass for none.
func optional(args []string) (string, error) {
	switch {
	case len(args) == 0:
		return "", nil
	case args[0] == "":
		return "", cli.Usage(locale.MissingArgument)
	}
	return args[0], nil
}

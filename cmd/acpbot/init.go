package main

import (
	"github.com/spf13/cobra"

	"github.com/acpbot/acpbot/internal/daemon"
	"github.com/acpbot/acpbot/internal/event"
	"github.com/acpbot/acpbot/internal/locale"
	"github.com/acpbot/acpbot/internal/setup"
)

func initCommand(o *options) *cobra.Command {
	var given setup.Options
	cmd := &cobra.Command{
		Use:   "init",
		Short: "Write a first configuration, checking each token and harness",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			given.Config = o.config
			outcome, err := setup.Run(cmd.Context(), &o.console, daemon.Platforms, given)
			if err != nil {
				return err
			}
			return showNextSteps(&client{Command: cmd, Console: &o.console, options: o}, outcome)
		},
	}
	flags := cmd.Flags()
	flags.BoolVar(&given.Unattended, "unattended", false, "ask nothing, and take the tokens from the environment")
	flags.BoolVar(&given.Force, "force", false, "replace an existing file")
	flags.StringSliceVar(&given.Platforms, "platform", nil, "the `names` of the platforms to set up, or none (unattended: those whose variables are set)")
	flags.StringArrayVar(&given.Workspaces, "workspace", nil, "a `directory` in which agents may work; repeat it for more (unattended: the current one)")
	flags.StringVar(&given.Agent, "agent", "", "the default agent's `name` (default: the first harness that opens a session)")
	flags.StringArrayVar(&given.Settings, "set", nil, "a platform's setting, such as its proxy or api_url, as `PLATFORM.KEY=VALUE`; repeat it for more")
	return cmd
}

func showNextSteps(c *client, outcome setup.Outcome) (err error) {
	var flag string
	if c.options.config != "" {
		flag = " --config " + shellWord(outcome.File)
	}
	steps := append([]locale.Phrase{locale.SetupStart.With(flag)}, outcome.Later...)
	// Another machine's daemon would issue a code for another bot.
	if err := c.Say(steps...); err != nil || !outcome.HasPlatform || !c.to.local() {
		return err
	}
	if c.Client, err = c.to.client(c.options, event.Terminal); err != nil {
		return err
	}
	pairing, err := pair(c)
	if err != nil {
		return err
	}
	return c.Say(howToPair(pairing), locale.SetupMoreCodes)
}

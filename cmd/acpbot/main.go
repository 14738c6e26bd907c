// Command acpbot puts ACP coding harnesses into chat.
package main

import (
	"log/slog"
	"os"

	"github.com/spf13/cobra"

	"github.com/acpbot/acpbot/internal/cli"
	"github.com/acpbot/acpbot/internal/daemon"
	"github.com/acpbot/acpbot/internal/host/isolation"
	"github.com/acpbot/acpbot/internal/locale"
	"github.com/acpbot/acpbot/internal/version"
)

func main() {
	isolation.Main()

	o := options{console: cli.Console{In: os.Stdin, Out: os.Stdout, Err: os.Stderr, Language: locale.Choose()}}
	cmd, err := rootCommand(&o).ExecuteContextC(daemon.UntilSignal())
	if err != nil && !o.understood {
		err = cli.Usage(locale.TerminalSeeHelp.With(err, cmd.CommandPath()+" --help"))
	}
	os.Exit(int(o.console.Explain(err)))
}

// options are what all subcommands share.
type options struct {
	config  string
	verbose bool
	console cli.Console
	// understood is set once the command line has been parsed.
	understood bool
}

func (o *options) load(cmd *cobra.Command) (*daemon.Installation, error) {
	return daemon.Load(o.config, cmd.ErrOrStderr(), o.level())
}

func (o *options) level() slog.Level {
	if o.verbose {
		return slog.LevelDebug
	}
	return slog.LevelInfo
}

func rootCommand(o *options) *cobra.Command {
	run := runCommand(o)
	root := &cobra.Command{
		Use:     "acpbot",
		Short:   "Drive ACP coding harnesses from chat",
		Version: version.String(),
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) error {
			err := cmd.ValidateFlagGroups()
			o.understood = err == nil
			return err
		},
		RunE:          run.RunE,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.PersistentFlags().StringVar(&o.config, "config", "", "the configuration `file` (default $ACPBOT_CONFIG, else acpbot/acpbot.yaml in your configuration directory)")
	root.PersistentFlags().BoolVar(&o.verbose, "verbose", false, "log details")
	root.AddCommand(run, initCommand(o), pairCommand(o), doctorCommand(o), versionCommand(o), demoAgentCommand())
	root.AddCommand(promptCommand(o), pressCommand(o), webCommand(o), tokenCommand(o), auditCommand(o))
	root.AddCommand(acpCommand(o), mcpCommand(o), workerCommand(o))
	root.AddCommand(serviceCommand(o), backupCommand(o), restoreCommand(o))
	addCompletionCommand(root)
	addChatCommands(root, o)
	return root
}

// addCompletionCommand has an unknown shell refused. Cobra would print its help, for that shell to run.
func addCompletionCommand(root *cobra.Command) {
	root.InitDefaultCompletionCmd()
	if cmd, _, err := root.Find([]string{"completion"}); err == nil {
		cmd.RunE = showHelp
	}
}

func group(use, short string, members ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{Use: use, Short: short, Args: cobra.NoArgs, RunE: showHelp}
	cmd.AddCommand(members...)
	return cmd
}

// showHelp runs a command that only groups others, so that its arguments are checked.
func showHelp(cmd *cobra.Command, _ []string) error { return cmd.Help() }

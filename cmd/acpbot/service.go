package main

import (
	"fmt"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/acpbot/acpbot/internal/cli"
	"github.com/acpbot/acpbot/internal/daemon"
	"github.com/acpbot/acpbot/internal/datadir"
	"github.com/acpbot/acpbot/internal/locale"
	"github.com/acpbot/acpbot/internal/service"
)

// serviceOptions are what the subcommands of "service" share.
type serviceOptions struct {
	*options
	worker, print bool
}

func serviceCommand(o *options) *cobra.Command {
	s := &serviceOptions{options: o}
	install := s.command("install", "Start the service, now and from now on", s.install)
	install.Flags().BoolVar(&s.print, "print", false, "only show the service's definition")
	cmd := group("service", "Have systemd or launchd keep the bot running", install,
		s.command("uninstall", "Stop the service and remove it", s.uninstall),
		s.command("status", "Say whether the service is running", s.status))
	cmd.PersistentFlags().BoolVar(&s.worker, "worker", false, "the worker's service, not the bot's")
	return cmd
}

func (s *serviceOptions) role() service.Role {
	if s.worker {
		return service.Worker
	}
	return service.Bot
}

func (s *serviceOptions) command(use, short string, do func(*cobra.Command, service.Service) error) *cobra.Command {
	return &cobra.Command{Use: use, Short: short, Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error {
		managed, err := service.New(runtime.GOOS, s.role())
		if err != nil {
			return err
		}
		return do(cmd, managed)
	}}
}

func (s *serviceOptions) install(cmd *cobra.Command, managed service.Service) error {
	plan, err := daemon.PlanService(s.role(), s.config)
	if err != nil {
		return err
	}
	if s.print {
		text, err := managed.Definition(plan.Spec)
		if err == nil {
			_, err = fmt.Fprint(cmd.OutOrStdout(), text)
		}
		return err
	}
	if dir := plan.Config.DataDir; !managed.Running(cmd.Context()) && datadir.InUse(dir) {
		return locale.ServiceOccupied.With(dir)
	}
	lines, err := managed.Install(cmd.Context(), plan.Spec)
	if err != nil {
		return err
	}
	return s.console.Say(append(lines, plan.Notes...)...)
}

func (s *serviceOptions) uninstall(cmd *cobra.Command, managed service.Service) error {
	outcome, err := managed.Uninstall(cmd.Context())
	if err != nil {
		return err
	}
	return s.console.Say(outcome)
}

func (s *serviceOptions) status(cmd *cobra.Command, managed service.Service) error {
	running, lines := managed.Status(cmd.Context())
	if err := s.console.Say(lines...); err != nil || running {
		return err
	}
	return cli.NoDaemon
}

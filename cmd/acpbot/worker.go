package main

import (
	"github.com/spf13/cobra"

	"github.com/acpbot/acpbot/internal/daemon"
)

func workerCommand(o *options) *cobra.Command {
	worker := &cobra.Command{
		Use:   "worker",
		Short: "Run harnesses on this machine for a bot on another",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			w, err := daemon.LoadWorker(o.config, cmd.ErrOrStderr(), o.level())
			if err != nil {
				return err
			}
			return w.Run(cmd.Context(), cmd.OutOrStdout())
		},
	}
	worker.AddCommand(enrolCommand(o), revokeCommand(o))
	return worker
}

package main

import (
	"github.com/spf13/cobra"

	"github.com/acpbot/acpbot/internal/demo"
)

// demoAgentCommand is the process behind the built-in agent "demo".
func demoAgentCommand() *cobra.Command {
	return &cobra.Command{
		Use:    "demo-agent",
		Hidden: true,
		Args:   cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return demo.Serve(cmd.Context(), cmd.InOrStdin(), cmd.OutOrStdout())
		},
	}
}

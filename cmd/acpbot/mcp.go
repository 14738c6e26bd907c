package main

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/acpbot/acpbot/internal/event"
	"github.com/acpbot/acpbot/internal/mcpserver"
)

func mcpCommand(o *options) *cobra.Command {
	var conn connection
	var allowApprovals bool
	serve := &cobra.Command{
		Use:   "serve",
		Short: "Serve the daemon's sessions as MCP tools on standard input and output",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			client, err := conn.client(o, event.MCP)
			if err != nil {
				return err
			}
			err = mcpserver.New(client, allowApprovals).Run(cmd.Context(), mcpserver.Stdio(os.Stdin, os.Stdout))
			if cmd.Context().Err() != nil {
				return nil // a signal is a usual way for a client to end its server
			}
			return err
		},
	}
	conn.addFlags(serve)
	serve.Flags().BoolVar(&allowApprovals, "allow-approvals", false, "let the client allow and deny the agents' requests")
	return group("mcp", "Let another program drive acpbot over MCP", serve)
}

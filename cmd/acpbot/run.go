package main

import "github.com/spf13/cobra"

func runCommand(o *options) *cobra.Command {
	return &cobra.Command{
		Use:   "run",
		Short: "Run the bot (the default)",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			in, err := o.load(cmd)
			if err != nil {
				return err
			}
			return in.Run(cmd.Context(), cmd.OutOrStdout())
		},
	}
}

package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/acpbot/acpbot/internal/access"
	"github.com/acpbot/acpbot/internal/locale"
	"github.com/acpbot/acpbot/internal/present"
)

func pairCommand(o *options) *cobra.Command {
	return &cobra.Command{
		Use:   "pair",
		Short: "Print a one-time code that makes someone an admin",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			in, err := o.load(cmd)
			if err != nil {
				return err
			}
			code, err := in.IssueCode(cmd.Context())
			if err != nil {
				return err
			}
			text := locale.PairingCode.With(present.Duration(access.CodeLifetime), code)
			_, err = fmt.Fprintln(cmd.OutOrStdout(), text.Plain(locale.Choose(in.Config.Language)))
			return err
		},
	}
}

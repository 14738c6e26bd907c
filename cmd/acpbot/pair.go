package main

import (
	"time"

	"github.com/spf13/cobra"

	"github.com/acpbot/acpbot/internal/access"
	"github.com/acpbot/acpbot/internal/gateway/api"
	"github.com/acpbot/acpbot/internal/locale"
	"github.com/acpbot/acpbot/internal/present"
)

func pairCommand(o *options) *cobra.Command {
	c := newClient(o, "pair", "Print a one-time code that makes someone an admin", cobra.NoArgs)
	return c.does(func([]string) error {
		pairing, err := pair(c)
		if err != nil {
			return err
		}
		return c.Console.Print(pairing, howToPair(pairing).Plain(c.Language))
	})
}

func howToPair(p api.Pairing) locale.Phrase {
	return locale.PairingCode.With(present.Duration(access.CodeLifetime), p.Code)
}

func pair(c *client) (api.Pairing, error) {
	in, err := c.withoutDaemon()
	switch {
	case err != nil:
		return api.Pairing{}, err
	case in == nil:
		return c.Client.Pair(c.Context())
	}
	code, err := in.IssueCode(c.Context())
	return api.Pairing{Code: code, Expires: time.Now().Add(access.CodeLifetime)}, err
}

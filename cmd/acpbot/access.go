package main

import (
	"github.com/spf13/cobra"

	"github.com/acpbot/acpbot/internal/cli"
	"github.com/acpbot/acpbot/internal/gateway/api"
	"github.com/acpbot/acpbot/internal/locale"
)

func webCommand(o *options) *cobra.Command {
	return issuing(newClient(o, "web [PERSON]", "Print a link that signs one browser in", cobra.MaximumNArgs(1)), api.Grant{Link: true})
}

func issuing(c *client, grant api.Grant) *cobra.Command {
	c.Long = c.Short + ".\n\nPERSON is the ID of someone with a role, such as telegram:1001, or a name for someone who uses no chat."
	c.Flags().BoolVar(&grant.Admin, "admin", false, "make a person who uses no chat an admin, and not a user")
	return c.does(func(args []string) (err error) {
		if grant.Person, err = optional(args); err != nil {
			return err
		}
		return c.Issue(c.Context(), grant)
	})
}

func tokenCommand(o *options) *cobra.Command {
	add := newClient(o, "add PERSON", "Print a new token that acts as a person", cobra.ExactArgs(1))
	list := newClient(o, "list", "List the tokens that are valid", cobra.NoArgs)
	remove := newClient(o, "remove ID|PERSON", "End a token, or all of a person's", cobra.ExactArgs(1))
	return group("token", "Manage the gateway's tokens",
		issuing(add, api.Grant{}),
		list.does(func([]string) error { return list.Tokens(list.Context()) }),
		remove.does(func(args []string) error {
			which, err := optional(args)
			if err != nil {
				return err
			}
			return remove.Revoke(remove.Context(), which)
		}),
	)
}

func auditCommand(o *options) *cobra.Command {
	c := newClient(o, "audit [TARGET]", "List the audit log, or a session's part of it, the newest first", cobra.MaximumNArgs(1))
	c.ValidArgsFunction = c.completeSession
	limit := c.Flags().Int("limit", 50, "list at most this `number` of entries")
	return c.does(func(args []string) error {
		target, err := optional(args)
		switch {
		case err != nil:
			return err
		case *limit < 1:
			return cli.Usage(locale.TerminalBadLimit)
		}
		return c.Audit(c.Context(), target, *limit)
	})
}

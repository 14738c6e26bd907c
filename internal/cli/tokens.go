package cli

import (
	"context"

	"github.com/acpbot/acpbot/internal/gateway/api"
	"github.com/acpbot/acpbot/internal/locale"
	"github.com/acpbot/acpbot/internal/present"
)

// Issue prints a new token or sign-in link, with nothing else on the standard output.
func (c *Console) Issue(ctx context.Context, g api.Grant) error {
	token, err := c.Client.Issue(ctx, g)
	if err != nil {
		return err
	}
	if g.Link {
		c.tell(locale.TerminalLink.With(token.Person, present.Duration(token.Expires.Sub(token.Created))))
		return c.Print(token, token.Link)
	}
	c.tell(locale.TerminalToken.With(token.ID, token.Person))
	return c.Print(token, token.Secret)
}

// Tokens lists the tokens that are valid.
func (c *Console) Tokens(ctx context.Context) error {
	tokens, err := c.Client.Tokens(ctx)
	if err != nil {
		return err
	}
	return printTable(c, locale.TerminalTokens, tokens, func(t api.Token) []string {
		return []string{t.ID, t.Person, t.Kind, moment(t.Created), moment(t.Expires)}
	})
}

// Revoke ends the token with an ID, or all of a person's.
func (c *Console) Revoke(ctx context.Context, which string) error {
	if err := c.Client.Revoke(ctx, which); err != nil {
		return err
	}
	text := locale.TerminalRevoked.With(which).Plain(c.Language)
	return c.Print(api.Result{OK: true, Text: text}, text)
}

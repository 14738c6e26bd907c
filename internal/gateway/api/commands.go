package api

import (
	"context"
	"net/http"

	"github.com/acpbot/acpbot/internal/event"
)

// Run runs a command.
func (c *Client) Run(ctx context.Context, command Command) (Result, error) {
	return call[Result](ctx, c, http.MethodPost, "/api/commands", command)
}

// Do is [Client.Run] for a caller to whom a refused command is an [*Error].
func (c *Client) Do(ctx context.Context, command Command) (Result, error) {
	result, err := c.Run(ctx, command)
	if err == nil && !result.OK {
		err = &Error{Message: result.Text}
	}
	return result, err
}

// Spawn starts a session of an agent, or of the default one, with the command's flags and servers.
// It returns the session once that is ready, and what acpbot says of it.
func (c *Client) Spawn(ctx context.Context, agent string, command Command) (_ Session, notice string, _ error) {
	if command.Name = "spawn"; agent != "" {
		command.Args = []string{agent}
	}
	result, err := c.Do(ctx, command)
	if err != nil {
		return Session{}, "", err
	}
	if len(result.Sessions) == 0 { // it has asked for a confirmation
		return Session{}, "", &Error{Message: result.Text}
	}
	return result.Sessions[0], result.Text, nil
}

// Withdrawal returns the command that takes the prompt with a ref out of the queue, or ends its turn.
func Withdrawal(session event.SessionID, ref string) Command {
	return Command{Name: "withdraw", Session: session, Args: []string{ref}}
}

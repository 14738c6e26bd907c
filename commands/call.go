package commands

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"time"

	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/internal/access"
	"github.com/acpbot/acpbot/internal/event"
	"github.com/acpbot/acpbot/internal/locale"
	"github.com/acpbot/acpbot/internal/policy"
	"github.com/acpbot/acpbot/internal/present"
)

// maxCommandAge is how long after it was typed a command may still change anything.
const maxCommandAge = 5 * time.Minute

// A call is one request being served.
type call struct {
	*Env
	Request
	arguments
	ctx    context.Context
	caller policy.Caller
	reply  Reply
}

// as returns a call with no request, for looking things up with a user's rights.
func (e *Env) as(user chat.User) *call { return &call{Env: e, caller: e.Roster.Caller(user)} }

func (e *Env) begin(ctx context.Context, r Request) *call {
	c := e.as(r.Origin.From)
	c.Request, c.ctx = r, ctx
	// What comes through MCP was written by a model, which may loosen nothing.
	c.Origin.Admin = c.caller.Role == policy.Admin && r.Origin.Via != event.MCP
	return c
}

func (e *Env) serve(ctx context.Context, r Request, f func(*call) error) Reply {
	c := e.begin(ctx, r)
	if c.caller.Role != policy.Stranger && !c.direct() {
		c.listen()
	}
	err := c.guard(f)
	if err == nil {
		return c.reply
	}
	if ctx.Err() != nil && r.Clicked == nil {
		return Reply{Unfinished: true}
	}
	phrase, expected := errors.AsType[locale.Phrase](err)
	if !expected {
		e.Log.Error("a request failed", "conversation", r.Origin.Conversation, "error", err)
		phrase = locale.InternalError.With(err.Error())
	}
	return Reply{Lines: []locale.Phrase{phrase}, Failed: true, Lasting: c.reply.Lasting}
}

// guard turns a panic into an error. The event would else stay in the inbox, and end every later run too.
func (c *call) guard(f func(*call) error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			c.Log.Error("a request panicked", "stack", string(debug.Stack()))
			err = fmt.Errorf("panic: %v", cause)
		}
	}()
	return f(c)
}

// Command serves a message that is a command.
func (e *Env) Command(ctx context.Context, r Request, line string, m *chat.Message) Reply {
	reply := e.Run(ctx, r, line)
	own := slices.ContainsFunc(m.Attachments, func(a chat.Attachment) bool { return !a.Quoted })
	if own && e.Roster.Caller(r.Origin.From).Role != policy.Stranger {
		reply.Lines = append(reply.Lines, locale.CommandTakesNoFiles)
	}
	return reply
}

// Run serves a command line, as it follows "/acp" or as a button carries it.
func (e *Env) Run(ctx context.Context, r Request, line string) Reply {
	return e.serve(ctx, r, func(c *call) error {
		command, rest, err := lookUp(line, r.Clicked != nil)
		if c.caller.Role == policy.Stranger && (err != nil || command.Role > policy.Stranger) {
			return c.turnAway()
		}
		if err != nil {
			return err
		}
		return c.dispatch(command, func() (arguments, error) { return command.parse(rest) })
	})
}

// dispatch runs a command if the caller may.
func (c *call) dispatch(command *Command, parse func() (arguments, error)) (err error) {
	if c.caller.Role < command.Role {
		return locale.AdminsOnly
	}
	// What anyone may run is rationed, however it is mistyped.
	if command.Role == policy.Stranger {
		if err := c.Roster.Attempt(c.caller.Person); errors.Is(err, access.ErrLockedOut) {
			return nil
		} else if err != nil {
			return c.discreetly(err)
		}
	}
	if c.arguments, err = parse(); err != nil {
		return c.discreetly(err)
	}
	if age := time.Since(c.At); command.changes && age > maxCommandAge {
		return c.discreetly(locale.StaleCommand.With(present.Duration(age)))
	}
	return command.run(c)
}

func (c *call) say(lines ...locale.Phrase) { c.reply.Lines = append(c.reply.Lines, lines...) }

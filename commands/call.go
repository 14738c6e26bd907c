package commands

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"slices"
	"sync"
	"time"

	"github.com/acpbot/acpbot/acpclient"
	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/internal/access"
	"github.com/acpbot/acpbot/internal/config"
	"github.com/acpbot/acpbot/internal/doctor"
	"github.com/acpbot/acpbot/internal/event"
	"github.com/acpbot/acpbot/internal/host"
	"github.com/acpbot/acpbot/internal/locale"
	"github.com/acpbot/acpbot/internal/outbox"
	"github.com/acpbot/acpbot/internal/policy"
	"github.com/acpbot/acpbot/internal/present"
	"github.com/acpbot/acpbot/internal/session"
	"github.com/acpbot/acpbot/internal/speech"
	"github.com/acpbot/acpbot/internal/store"
)

// maxCommandAge is how long after it was typed a command may still change anything.
const maxCommandAge = 5 * time.Minute

// Env is what commands act on.
type Env struct {
	Config   config.Current
	Store    *store.Store
	Hosts    host.Hosts
	Sessions *session.Manager
	Outbox   *outbox.Outbox
	Roster   *access.Roster
	Doctor   *doctor.Doctor
	// Speech is nil if recordings are not transcribed.
	Speech *speech.Transcriber
	Log    *slog.Logger

	listening notedPlaces
	scheduler scheduler
	// delegating is held from the count of a session's tasks until a new one is stored.
	delegating sync.Mutex
}

// A Request says who asks, where and when.
type Request struct {
	Origin event.Origin
	At     time.Time
	// Clicked is set if the request is a click.
	Clicked *chat.Click
	// Batch is committed with the request's effects. The caller commits what is left in it.
	Batch *store.Batch

	// Session stands in for the one bound here. The sender of a direct request has been found to control it.
	Session event.SessionID
	// Servers are for the session that a direct request spawns.
	Servers []acpclient.MCPServer
}

// A Reply is the direct answer to a request. It is empty if the effects speak for themselves.
type Reply struct {
	Lines []locale.Phrase
	// Block is Markdown that follows the lines.
	Block   string
	Buttons []chat.Button
	File    *chat.File
	// Form answers a click by asking for a text.
	Form *chat.Form
	// Lasting is set if it answers even a click with a message, and not with a toast.
	Lasting bool
	// Unfinished is set if shutdown cut the request short. Its batch must not be committed, so that the next run serves it.
	Unfinished bool

	// Failed is set if the lines say why nothing was done.
	Failed bool
	// Sessions are those that it is about.
	Sessions []event.SessionID
	Await    *Await
}

// Message returns the reply as a chat shows it.
func (r Reply) Message(to event.Origin) outbox.Message {
	m := present.Reply(to, r.Lines...)
	m.View.Buttons, m.View.File = r.Buttons, r.File
	if r.Block != "" {
		m.View.Markdown += "\n" + r.Block
	}
	return m
}

// A call is one request being served.
type call struct {
	*Env
	Request
	arguments
	ctx    context.Context
	caller policy.Caller
	reply  Reply
}

func (e *Env) begin(ctx context.Context, r Request) *call {
	c := &call{Env: e, Request: r, ctx: ctx, caller: e.Roster.Caller(r.Origin.From)}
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

// Slow reports whether a command line may take long, so that what follows it should not wait.
func Slow(line string) bool {
	command, rest, err := lookUp(line, false)
	if err != nil {
		return false
	}
	args, _ := command.parse(rest) // a mistake is reported at once
	return command.slow || args.has(flagResume) && !args.has(flagCwd)
}

// Urgent reports whether a message is a command that must not wait for a download.
func Urgent(m *chat.Message) bool {
	command := commandIn(m)
	return command != nil && command.urgent
}

// Unordered reports whether a message is a command that need not wait for missed messages.
func Unordered(m *chat.Message) bool {
	command := commandIn(m)
	return command != nil && (command.urgent || !command.changes)
}

// commandIn returns the command that a message names, or nil.
func commandIn(m *chat.Message) *Command {
	line, isCommand := Recognise(m)
	if !isCommand {
		return nil
	}
	command, _, err := lookUp(line, false)
	if err != nil {
		return nil
	}
	return command
}

func (c *call) say(lines ...locale.Phrase) { c.reply.Lines = append(c.reply.Lines, lines...) }

// turnAway gives a stranger their ID once in private, and nothing in a group.
func (c *call) turnAway() error {
	if c.Clicked != nil {
		return locale.NotPermitted
	}
	if !c.Origin.Direct {
		return nil
	}
	first, err := c.Store.FirstContact(c.caller.Person)
	if err == nil && first {
		c.say(locale.Stranger.With(c.caller.ID))
	}
	return nil
}

// discreetly returns err, unless it would be a word to a stranger in a group.
func (c *call) discreetly(err error) error {
	if c.caller.Role == policy.Stranger && !c.Origin.Direct {
		return nil
	}
	return err
}

package router

import (
	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/commands"
	"github.com/acpbot/acpbot/internal/event"
	"github.com/acpbot/acpbot/internal/locale"
	"github.com/acpbot/acpbot/internal/store"
)

// handle acts on an event. b takes it out of the inbox, and is committed with its effects.
func (r *Router) handle(b *store.Batch, e chat.Event) {
	request := commands.Request{At: e.At, Batch: b, Origin: r.originOf(e)}
	switch {
	case e.Message != nil:
		r.message(request, e.Message)
	case e.Click != nil:
		request.Clicked = e.Click
		r.inTurn(string(e.Click.Action), func() { r.click(request) })
	case e.Moved != nil:
		b.MoveSchedules(e.Conversation, e.Moved.To)
		r.env.Sessions.Move(b, e.Conversation, e.Moved.To)
		r.commit(b)
	case e.Deleted != nil:
		r.env.Forget(b, e.Conversation)
		r.commit(b)
	default:
		r.commit(b)
	}
}

func (r *Router) originOf(e chat.Event) event.Origin {
	origin := event.Origin{
		Conversation: e.Conversation,
		From:         e.From,
		Direct:       e.Direct,
		Language:     locale.Choose(r.env.Config().Language, e.From.Language),
	}
	if e.Message != nil {
		origin.Message = e.Message.ID
	}
	return origin
}

func (r *Router) message(request commands.Request, m *chat.Message) {
	line, isCommand := commands.Recognise(m)
	switch {
	case m.ForOther:
		r.commit(request.Batch)
	case !isCommand:
		r.answer(request, r.env.Prompt(r.ctx, request, *m))
	default:
		r.inTurn(line, func() { r.answer(request, r.env.Command(r.ctx, request, line, m)) })
	}
}

// inTurn serves a command line, beside its lane if the rest should not wait for it.
func (r *Router) inTurn(line string, serve func()) {
	if commands.Slow(line) {
		r.running.Go(serve)
	} else {
		serve()
	}
}

func (r *Router) click(request commands.Request) {
	where, click := request.Origin.Conversation, *request.Clicked
	switch reply := r.env.Run(r.ctx, request, string(click.Action)); {
	case reply.Form != nil:
		r.env.Outbox.Ask(where, click, *reply.Form)
	case reply.Lasting:
		r.env.Outbox.Toast(where, click, "")
		request.Origin.Message = click.Message
		r.env.Outbox.Put(request.Batch, reply.Message(request.Origin))
	default:
		r.env.Outbox.Toast(where, click, locale.PlainLines(request.Origin.Language, reply.Lines...))
	}
	r.commit(request.Batch)
}

func (r *Router) answer(request commands.Request, reply commands.Reply) {
	if reply.Unfinished {
		return
	}
	if len(reply.Lines) > 0 || reply.File != nil {
		r.env.Outbox.Put(request.Batch, reply.Message(request.Origin))
	}
	r.commit(request.Batch)
}

func (r *Router) commit(b *store.Batch) {
	if err := r.env.Store.Commit(b); err != nil {
		r.env.Log.Error("an event stays in the inbox until the next start", "error", err)
	}
}

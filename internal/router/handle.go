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
	request := commands.Request{At: e.At, Batch: b, Origin: event.Origin{
		Conversation: e.Conversation,
		From:         e.From,
		Direct:       e.Direct,
		Language:     locale.Choose(r.env.Config.Language, e.From.Language),
	}}
	switch {
	case e.Message != nil:
		request.Origin.Message = e.Message.ID
		r.message(request, e.Message)
		return
	case e.Click != nil:
		request.Clicked = e.Click
		if reply := r.env.Run(r.ctx, request, string(e.Click.Action)); reply.Form != nil {
			r.env.Outbox.Ask(e.Conversation, *e.Click, *reply.Form)
		} else {
			r.env.Outbox.Toast(e.Conversation, *e.Click, locale.PlainLines(request.Origin.Language, reply.Lines...))
		}
	case e.Moved != nil:
		r.env.Sessions.Move(b, e.Conversation, e.Moved.To)
	case e.Deleted != nil:
		r.env.Forget(b, e.Conversation)
	}
	r.commit(b)
}

func (r *Router) message(request commands.Request, m *chat.Message) {
	line, isCommand := commands.Recognise(m)
	switch {
	case m.ForOther:
		r.commit(request.Batch)
	case !isCommand:
		r.answer(request, r.env.Prompt(r.ctx, request, *m))
	case commands.Slow(line):
		r.running.Go(func() { r.answer(request, r.env.Command(r.ctx, request, line, m)) })
	default:
		r.answer(request, r.env.Command(r.ctx, request, line, m))
	}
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

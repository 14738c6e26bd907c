package gateway

import (
	"cmp"
	"errors"

	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/commands"
	"github.com/acpbot/acpbot/internal/event"
	"github.com/acpbot/acpbot/internal/gateway/api"
	"github.com/acpbot/acpbot/internal/locale"
	"github.com/acpbot/acpbot/internal/session"
	"github.com/acpbot/acpbot/internal/store"
)

func (r *request) command(in api.Command) (api.Result, error) {
	asked, err := r.place(in)
	if err != nil {
		return api.Result{}, err
	}
	var reply commands.Reply
	switch {
	case in.Click != "":
		asked.Clicked = &chat.Click{Action: in.Click, Text: in.Text}
		reply = r.Run(r.ctx, asked, string(in.Click))
	case in.Name != "":
		reply = r.Invoke(r.ctx, asked, commands.Invocation{Name: in.Name, Args: in.Args, Flags: in.Flags, Text: in.Text})
	default:
		reply = r.Run(r.ctx, asked, in.Line)
	}
	if reply.Unfinished {
		return api.Result{}, locale.HostClosed
	}
	if err := r.Store.Commit(asked.Batch); err != nil {
		return api.Result{}, err
	}
	return r.result(asked.Origin, reply)
}

// place returns a request for where a command says that it is given.
func (r *request) place(in api.Command) (asked commands.Request, err error) {
	asked = r.asked()
	switch {
	case len(in.Servers) > 0 && !r.isLocal():
		return asked, locale.ServersLocal
	case in.In != "" && !r.isAdmin():
		return asked, locale.AdminsOnly
	case in.In != "":
		asked.Origin.Conversation, err = r.ParseConversation(in.In)
	}
	if asked.Servers = in.Servers; err == nil && in.Session != "" {
		var s store.Session
		s, err = r.Controlled(r.caller.User, string(in.Session))
		asked.Session = s.ID
	}
	return asked, err
}

func (r *request) result(origin event.Origin, reply commands.Reply) (result api.Result, err error) {
	view := reply.Message(origin).View
	result.OK = !reply.Failed
	if reply.Await != nil {
		if result.OK, err = r.await(*reply.Await, origin.Ref, &view); err != nil {
			return result, err
		}
	}
	shown := r.render(view, false)
	if shown.HTML != "" { // a result has its text on every surface
		shown.Text = r.plain(view.Markdown)
	}
	result.Text, result.HTML, result.Buttons, result.File = shown.Text, shown.HTML, shown.Buttons, shown.File
	if reply.Form != nil {
		result.Form = reply.Form.Title
	}
	for _, id := range reply.Sessions {
		s, err := r.describe(id)
		if err != nil {
			return result, err
		}
		result.Sessions = append(result.Sessions, s)
	}
	return result, nil
}

var errArrived = errors.New("the awaited event has come")

// await adds to a reply what a chat would be told once the harness has done its part.
func (r *request) await(what commands.Await, ref string, view *chat.View) (ok bool, _ error) {
	m, err := r.mirror(what.Session)
	if err != nil {
		return false, err
	}
	err = r.Sessions.Follow(r.ctx, what.Session, what.From, func(news session.News) error {
		for _, record := range news.Records {
			switch e := record.Event.(type) {
			case event.Opened:
				if ok = what.Spawn; !ok {
					continue
				}
			case event.Configured:
				if ok = e.Failure == nil; what.Spawn || e.Origin.Ref != ref {
					continue
				}
			case event.SpawnFailed:
				ok = false
			default:
				continue
			}
			for _, shown := range m.reflect(record) {
				view.Markdown, view.Buttons = view.Markdown+"\n"+shown.View.Markdown, append(view.Buttons, shown.View.Buttons...)
			}
			return errArrived
		}
		return nil
	})
	if errors.Is(err, errArrived) {
		return ok, nil
	}
	return false, cmp.Or[error](err, locale.SessionClosed)
}

func (r *request) complete() ([]string, error) {
	return append([]string{}, r.Menu().Complete(r.caller.User, chat.Conversation{}, r.http.URL.Query().Get("line"))...), nil
}

package remote

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/acpbot/acpbot/acpclient"
	"github.com/acpbot/acpbot/internal/host"
	"github.com/acpbot/acpbot/internal/locale"
	"github.com/acpbot/acpbot/internal/tools"
)

// A hosted session runs on this worker for the bot, which closes it even after it has exited.
// It is its own [host.Listener], whose methods do without the worker's lock.
type hosted struct {
	service *service
	id      sessionID
	life    context.Context
	end     context.CancelFunc
	inTurn  atomic.Bool

	// The worker's lock guards these. session is nil while it opens.
	session host.Session
	files   *arrivals

	toolSerial atomic.Uint64
	mu         sync.Mutex
	toolCalls  map[callID]chan toolResult
}

func (w *worker) admit(user string) error {
	if host.Lists(w.Users, user) {
		return nil
	}
	return locale.RemoteNotAdmitted.With(w.Name, user)
}

func (s *service) open(o order) {
	w, req := s.worker, o.Open
	req.Unisolated = false
	err := w.admit(req.User.String())
	switch {
	case err != nil:
	case len(req.Servers) > 0:
		err = locale.RemoteNoServers.With(w.Name)
	case w.leaving:
		err = errLeaving
	}
	if err != nil {
		s.settle(o.Call, result{}, err)
		return
	}

	h := &hosted{service: s, id: o.Session, toolCalls: map[callID]chan toolResult{}}
	h.life, h.end = context.WithCancel(s.ctx)
	h.files = newArrivals(h.life, w.host)
	s.sessions[h.id] = h
	s.start(o.Call, func(ctx context.Context) (result, error) {
		session, err := w.host.Open(ctx, req, h)
		if err != nil {
			return result{}, err
		}
		w.mu.Lock()
		defer w.mu.Unlock()
		if h.life.Err() != nil {
			session.Close()
			return result{}, errLeaving // if the bot itself closed it, nobody hears this
		}
		h.session = session
		return result{Opened: session.Opened()}, nil
	})
}

func (h *hosted) carryOut(o order) {
	session := h.session
	if session == nil { // the bot has no handle yet, and can only give up
		h.close()
		return
	}
	act := func(call func(context.Context) error) {
		h.service.start(o.Call, func(ctx context.Context) (result, error) { return result{}, call(ctx) })
	}
	switch o.Verb {
	case verbPrompt:
		h.prompt(o.Prompt)
	case verbSteer:
		prompt, err := h.accept(o.Prompt)
		if err != nil {
			h.service.settle(o.Call, result{}, err)
			return
		}
		act(func(ctx context.Context) error { return session.Steer(ctx, prompt) })
	case verbSetOption:
		act(func(ctx context.Context) error { return session.SetOption(ctx, o.Setting.Option, o.Setting.Value) })
	case verbSetMode:
		act(func(ctx context.Context) error { return session.SetMode(ctx, o.Setting.Value) })
	case verbAnswer:
		session.Answer(o.Request, o.Choice)
	case verbReply:
		session.Reply(o.Request, o.Reply)
	case verbCancel:
		session.Cancel()
	case verbIdle:
		session.Idle()
	case verbKill:
		session.Kill()
		h.forget()
	case verbClose:
		h.close()
	case verbToolResult:
		if done := h.takeToolCall(o.ToolResult.Call); done != nil {
			done <- o.ToolResult
		}
	default:
	}
}

func (h *hosted) accept(prompt acpclient.Prompt) (acpclient.Prompt, error) {
	if err := h.service.worker.admit(prompt.From); err != nil {
		return prompt, err
	}
	return h.files.claim(prompt)
}

func (h *hosted) prompt(prompt acpclient.Prompt) {
	if h.service.worker.leaving {
		h.evict()
		return
	}
	prompt, err := h.accept(prompt)
	if err != nil {
		h.refuse(err)
		return
	}
	h.inTurn.Store(true)
	if h.session.Prompt(prompt) != nil {
		h.inTurn.Store(false) // its Exited crossed the prompt, and answers it
	}
}

func (h *hosted) refuse(err error) {
	h.service.tell(notice{Session: h.id, Update: packUpdate(unstarted(err))})
}

// evict ends the session because the worker leaves. Without a running turn, it merely gives way.
func (h *hosted) evict() {
	var last acpclient.Exited
	if h.inTurn.Load() {
		last = hostLost(h.service.worker.Name)
	}
	h.close()
	if h.session != nil {
		h.service.tell(notice{Session: h.id, Update: packUpdate(last)})
	}
}

func (h *hosted) close() {
	if h.session != nil {
		h.session.Close()
	}
	h.forget()
}

func (h *hosted) forget() {
	h.end()
	delete(h.service.sessions, h.id)
}

// pass holds up the harness while the bot is behind or out of reach.
func (h *hosted) pass(n notice) {
	if n.Session = h.id; h.service.out.awaitRoom(h.life) == nil {
		h.service.tell(n)
	}
}

func (h *hosted) Away(bool)   {}
func (h *hosted) Waiting()    { h.pass(notice{Waiting: true}) }
func (h *hosted) ToolsTaken() { h.pass(notice{ToolsTaken: true}) }

func (h *hosted) Update(u acpclient.Update) {
	if h.service.out.awaitRoom(h.life) != nil {
		return
	}
	switch u.(type) {
	case acpclient.TurnEnded, acpclient.Exited:
		h.inTurn.Store(false) // before the bot can answer it with the next prompt
	}
	h.service.tell(notice{Session: h.id, Update: packUpdate(u)})
}

func (h *hosted) Tool(ctx context.Context, call tools.Call) (string, error) {
	id, done := callID(h.toolSerial.Add(1)), make(chan toolResult, 1)
	h.mu.Lock()
	h.toolCalls[id] = done
	h.mu.Unlock()
	defer h.takeToolCall(id)
	h.pass(notice{Call: id, Tool: &call})
	select {
	case r := <-done:
		return r.Text, r.Err.unpack()
	case <-h.life.Done():
		return "", host.ErrSessionGone
	case <-ctx.Done():
		h.service.tell(notice{Session: h.id, Call: id, ToolAbandoned: true})
		return "", ctx.Err()
	}
}

func (h *hosted) takeToolCall(id callID) chan toolResult {
	h.mu.Lock()
	defer h.mu.Unlock()
	done := h.toolCalls[id]
	delete(h.toolCalls, id)
	return done
}

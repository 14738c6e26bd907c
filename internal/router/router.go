// Package router takes events from the platforms, and has each handled exactly once.
//
// Each conversation has a lane, so order is kept within it, and none waits for another. A new connection
// begins a catch-up, which fetches what was missed. A lane holds until its conversation's share has come.
package router

import (
	"context"
	"sync"

	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/commands"
	"github.com/acpbot/acpbot/internal/store"
)

// A Router is the platforms' [chat.Inbox].
type Router struct {
	env *commands.Env

	ctx     context.Context
	stop    context.CancelFunc
	running sync.WaitGroup

	// mu guards the maps, and what changes in their lanes and catch-ups.
	mu       sync.Mutex
	lanes    map[laneKey]*lane
	catchUps map[chat.Platform]*catchUp
}

// Start returns a router that first handles what an earlier run left in the inbox.
func Start(env *commands.Env) (*Router, error) {
	left, err := env.Store.Unhandled()
	if err != nil {
		return nil, err
	}
	r := &Router{env: env, lanes: map[laneKey]*lane{}, catchUps: map[chat.Platform]*catchUp{}}
	r.ctx, r.stop = context.WithCancel(context.Background())
	// That run may have ended amid a catch-up, so that older messages are still to be fetched.
	for _, in := range left {
		if platform := in.Event.Conversation.Platform; r.catchUps[platform] == nil && env.Outbox.HasHistory(platform) {
			if r.catchUps[platform], err = r.openCatchUp(platform); err != nil {
				r.stop()
				return nil, err
			}
		}
	}
	r.enqueue(left, late)
	return r, nil
}

// Put implements [chat.Inbox].
func (r *Router) Put(_ context.Context, events ...chat.Event) error {
	return r.receive(events, live)
}

// Stop finishes the events in hand. The others stay in the inbox for the next start.
func (r *Router) Stop() {
	r.mu.Lock()
	r.stop()
	r.mu.Unlock()
	r.running.Wait()
}

// receive stores events, and hands those that are new to their lanes.
func (r *Router) receive(events []chat.Event, came arrival) error {
	return r.env.Store.Receive(events, func(fresh []store.Incoming) { r.enqueue(fresh, came) })
}

func (r *Router) enqueue(events []store.Incoming, came arrival) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.ctx.Err() != nil {
		return
	}
	for _, stored := range events {
		in := entry{stored, came}
		r.laneFor(in).add(in)
	}
}

// laneFor returns the lane that an event belongs in, which it starts if need be. The caller holds r.mu.
func (r *Router) laneFor(in entry) *lane {
	key := laneKey{conversation: in.Event.Conversation}
	switch l := r.lanes[key]; {
	case in.Event.Click != nil, l != nil && l.downloading && in.urgent():
		key.express = true
	case in.Event.Moved != nil:
		key.conversation.Chat = in.Event.Moved.To // ahead of what is said under the new ID
	}
	l := r.lanes[key]
	if l == nil {
		l = &lane{router: r, key: key, grown: make(chan struct{}, 1), done: make(chan struct{})}
		r.lanes[key] = l
		r.running.Go(l.run)
	}
	return l
}

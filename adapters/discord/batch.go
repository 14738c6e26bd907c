package discord

import (
	"context"
	"slices"

	"github.com/acpbot/acpbot/chat"
)

// A batch is an inbox that only collects events, so that those which came together share one write.
// With a write for each, a click behind a burst of messages would miss Discord's deadline.
type batch struct {
	chat.Inbox
	events []chat.Event
	// after is the sequence number up to which nothing is left to store.
	after int64
}

func (b *batch) Put(_ context.Context, events ...chat.Event) error {
	b.events = append(b.events, events...)
	return nil
}

// store puts the batch on disk. If that fails, it is as if none had come, and a resumed connection brings it again.
func (g *gateway) store(ctx context.Context) error {
	events := g.inbox.events
	if g.inbox.events = nil; len(events) == 0 {
		return nil
	}
	err := g.inbox.Inbox.Put(ctx, events...)
	if err == nil {
		return nil
	}
	g.session.sequence = g.inbox.after
	for _, e := range events {
		g.served = slices.DeleteFunc(g.served, func(id string) bool { return id == string(e.ID) })
		if e.Click != nil {
			g.clicks.Drop(e.Click.Ref)
		}
	}
	return err
}

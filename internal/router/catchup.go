package router

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/internal/store"
)

const (
	// sweepPatience is how long one place's slow history keeps the next place's from being fetched.
	sweepPatience = 5 * time.Second
	// The longest pauses between two tries: while nobody waits, and once somebody does.
	idlePause, hurriedPause = 10 * time.Minute, 10 * time.Second
)

// A catchUp is the work of fetching what one platform's places have missed.
type catchUp struct {
	router *Router
	began  time.Time
	// gaps has the most recently used place first.
	gaps    []*gap
	byPlace map[chat.Conversation]*gap
	// waived holds the conversations that wait no longer.
	waived map[chat.Conversation]bool

	ctx      context.Context
	cancel   context.CancelFunc
	working  sync.WaitGroup
	replaced chan struct{}
}

// A gap is a place whose history has yet to be fetched.
type gap struct {
	store.Gap
	started bool
	// These are closed when a lane waits for it, when a first try has failed, and when its events are in the inbox.
	hurried, failed, filled chan struct{}
}

// Missed implements [chat.Inbox].
func (r *Router) Missed(_ context.Context, platform chat.Platform) error {
	// An earlier catch-up must not close the gap that is about to be opened. Its lanes go on holding.
	r.mu.Lock()
	earlier := r.catchUps[platform]
	if earlier != nil {
		earlier.cancel()
	}
	r.mu.Unlock()
	if earlier != nil {
		earlier.working.Wait()
	}

	c, err := r.openCatchUp(platform)
	if err != nil {
		return err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if err := c.ctx.Err(); err != nil {
		return err
	}
	if r.catchUps[platform] = c; earlier != nil {
		close(earlier.replaced)
	}
	r.env.Log.Info("connected", "platform", platform)
	c.work(func() { c.sweep(platform) })
	return nil
}

// openCatchUp returns a catch-up that fetches only what lanes wait for, until it sweeps.
func (r *Router) openCatchUp(platform chat.Platform) (*catchUp, error) {
	c := &catchUp{
		router: r, began: time.Now(), replaced: make(chan struct{}),
		byPlace: map[chat.Conversation]*gap{}, waived: map[chat.Conversation]bool{},
	}
	places, err := r.env.Store.OpenGap(platform)
	if err != nil {
		return nil, err
	}
	for _, p := range places {
		g := &gap{Gap: p, hurried: make(chan struct{}), failed: make(chan struct{}), filled: make(chan struct{})}
		c.gaps, c.byPlace[p.Conversation] = append(c.gaps, g), g
	}
	c.ctx, c.cancel = context.WithCancel(r.ctx)
	return c, nil
}

// gapBefore returns the gap that a lane must wait for, or nil. c may be nil.
func (c *catchUp) gapBefore(key laneKey) *gap {
	if c == nil || key.express || c.waived[key.conversation] {
		return nil
	}
	// A thread that is new to the bot comes with its chat's history.
	g := cmp.Or(c.byPlace[key.conversation], c.byPlace[key.conversation.Parent()])
	if g == nil || closed(g.filled) {
		return nil
	}
	return g
}

// work runs f beside the caller, who holds Router.mu, unless the catch-up has ended.
func (c *catchUp) work(f func()) {
	if c.ctx.Err() == nil {
		c.working.Add(1)
		c.router.running.Go(func() {
			defer c.working.Done()
			f()
		})
	}
}

// start has a gap filled, unless that is under way. The caller holds Router.mu.
func (c *catchUp) start(g *gap) {
	if !g.started {
		g.started = true
		c.work(func() { c.fill(g) })
	}
}

// sweep starts on one gap after another, which leaves the rate limit to those that lanes wait for.
// When all are filled, the catch-up is over.
func (c *catchUp) sweep(platform chat.Platform) {
	r := c.router
	for _, g := range c.gaps {
		r.mu.Lock()
		c.start(g)
		r.mu.Unlock()
		select {
		case <-g.filled:
		case <-g.failed:
		case <-time.After(sweepPatience):
		case <-c.ctx.Done():
			return
		}
	}
	for _, g := range c.gaps {
		select {
		case <-g.filled:
		case <-c.ctx.Done():
			return
		}
	}
	var b store.Batch
	b.CloseGap(platform, c.began)
	r.commit(&b)
	r.mu.Lock()
	defer r.mu.Unlock()
	c.cancel()
	delete(r.catchUps, platform)
}

// fill tries until a gap is filled, or the catch-up ends.
func (c *catchUp) fill(g *gap) {
	pauses := backoff.ExponentialBackOff{InitialInterval: 250 * time.Millisecond, RandomizationFactor: 0.3, Multiplier: 2, MaxInterval: idlePause}
	for hurried := g.hurried; ; {
		err := c.fetch(g)
		if err == nil {
			close(g.filled)
			return
		}
		if c.ctx.Err() == nil && !closed(g.failed) {
			c.router.env.Log.Warn("missed messages will be fetched later", "conversation", g.Conversation, "error", err)
			close(g.failed)
		}
		select {
		case <-time.After(pauses.NextBackOff()):
		case <-hurried:
			hurried, pauses.MaxInterval = nil, hurriedPause
			pauses.Reset()
		case <-c.ctx.Done():
			return
		}
	}
}

// fetch puts what a place missed into the inbox. It fails only if another try may succeed.
func (c *catchUp) fetch(g *gap) error {
	r := c.router
	events, err := r.env.Outbox.History(c.ctx, g.Place, g.Since)
	switch {
	case errors.Is(err, chat.ErrConversationGone):
		events = []chat.Event{{
			ID: chat.EventID("gone " + g.Conversation.String() + " " + g.Since.String()), Conversation: g.Conversation,
			At: time.Now(), Deleted: &chat.Deleted{},
		}}
	case errors.Is(err, chat.ErrRejected):
		r.env.Log.Warn("missed messages cannot be fetched; see acpbot doctor", "conversation", g.Conversation, "error", err)
	case err != nil:
		return err
	}
	return r.receive(events, late)
}

// hurry shortens the pauses between tries. The caller holds Router.mu.
func (g *gap) hurry() {
	if !closed(g.hurried) {
		close(g.hurried)
	}
}

func closed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}

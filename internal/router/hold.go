package router

import (
	"slices"
	"time"

	"github.com/acpbot/acpbot/commands"
	"github.com/acpbot/acpbot/internal/locale"
	"github.com/acpbot/acpbot/internal/policy"
	"github.com/acpbot/acpbot/internal/present"
	"github.com/acpbot/acpbot/internal/store"
)

const (
	// holdLimit is how long messages wait for those that were missed. After five minutes, a command would be too old to run.
	holdLimit = 4 * time.Minute
	// strictStart is how long after connecting nothing passes. A history that works has come by
	// then, and a cancel finds the prompt that it was meant for.
	strictStart = time.Second
)

// A hold is a lane's wait for what its conversation missed. It outlasts reconnections. The zero value is none.
type hold struct {
	until time.Time
	// staying counts the first events, which are known to need their order.
	staying int
}

// passing returns the position of a live command that need not wait, or -1.
func (l *lane) passing(c *catchUp) int {
	if time.Since(c.began) < strictStart {
		return -1
	}
	for ; l.hold.staying < len(l.waiting); l.hold.staying++ {
		in := l.waiting[l.hold.staying]
		if m := in.Event.Message; in.came == live && m != nil && !m.Partial && commands.Unordered(m) {
			return l.hold.staying
		}
	}
	return -1
}

// await hurries a gap's filling, and releases Router.mu until the lane has reason to look again.
func (l *lane) await(c *catchUp, g *gap) {
	r := l.router
	if l.hold.until.IsZero() {
		l.hold.until = time.Now().Add(holdLimit)
	}
	if !time.Now().Before(l.hold.until) {
		l.giveUp(c)
		return
	}
	g.hurry()
	c.start(g)
	wake := l.hold.until
	if l.hold.staying < len(l.waiting) { // Some have yet to be asked whether they pass.
		wake = c.began.Add(strictStart)
	}

	r.mu.Unlock()
	defer r.mu.Lock()
	select {
	case <-g.filled:
	case <-c.replaced:
	case <-l.grown:
	case <-time.After(time.Until(wake)):
	case <-r.ctx.Done():
	}
}

// giveUp ends the conversation's wait, and says so unless only strangers have written. It releases Router.mu meanwhile.
func (l *lane) giveUp(c *catchUp) {
	r := l.router
	c.waived[l.key.conversation] = true
	waiting := slices.Clone(l.waiting)

	r.mu.Unlock()
	defer r.mu.Lock()
	r.env.Log.Warn("new messages go ahead of missed ones", "conversation", l.key.conversation)
	for _, in := range waiting {
		if in.Event.Message != nil && r.env.Roster.Caller(in.Event.From).Role > policy.Stranger {
			var b store.Batch
			r.env.Outbox.Put(&b, present.Reply(r.originOf(in.Event), locale.HistoryOverdue))
			r.commit(&b)
			return
		}
	}
}

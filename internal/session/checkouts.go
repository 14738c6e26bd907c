package session

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/acpbot/acpbot/internal/event"
	"github.com/acpbot/acpbot/internal/host"
)

// checkouts knows which turns run in which checkout, since the changes of two at once cannot be told apart.
type checkouts struct {
	mu     sync.Mutex
	bySite map[site]*occupancy
	// concluding has a channel for each session whose turn has ended, which is closed once its changes are stored.
	concluding map[event.SessionID]chan struct{}
}

// A site names a checkout among those of all hosts.
type site struct {
	host host.Name
	top  string
}

type occupancy struct {
	reviews []*review
	// left is when the latest review ended.
	left time.Time
}

// enter adds a review whose first snapshot began at some moment, and reports whether it shares its checkout.
// disturbed is the review that had it to itself until now, if any did.
func (c *checkouts) enter(r *review, began time.Time) (shared bool, disturbed *review) {
	c.mu.Lock()
	defer c.mu.Unlock()
	o := c.bySite[r.site]
	if o == nil {
		o = &occupancy{}
		c.bySite[r.site] = o
	}
	r.shared = r.shared || len(o.reviews) > 0 || o.left.After(began)
	if len(o.reviews) == 1 && !o.reviews[0].shared {
		disturbed = o.reviews[0]
		disturbed.shared = true
	}
	o.reviews = append(o.reviews, r)
	return r.shared, disturbed
}

func (c *checkouts) leave(r *review) (shared bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	o := c.bySite[r.site]
	o.reviews, o.left = slices.DeleteFunc(o.reviews, func(other *review) bool { return other == r }), time.Now()
	return r.shared
}

// conclude makes [Manager.AwaitReview] wait for a session until stored is called.
func (c *checkouts) conclude(id event.SessionID) (stored func()) {
	over := make(chan struct{})
	c.mu.Lock()
	defer c.mu.Unlock()
	c.concluding[id] = over
	return func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		delete(c.concluding, id)
		close(over)
	}
}

// AwaitReview waits until the changes of a turn that has ended are stored, since people see its answer before that.
// It does not wait for a turn that is running.
func (m *Manager) AwaitReview(ctx context.Context, id event.SessionID) {
	m.checkouts.mu.Lock()
	over := m.checkouts.concluding[id]
	m.checkouts.mu.Unlock()
	if over == nil {
		return
	}
	select {
	case <-over:
	case <-ctx.Done():
	case <-m.ctx.Done():
	case <-time.After(reviewPatience): // a commit that fails tells nobody
	}
}

// Busy reports whether a turn is running in a checkout.
func (m *Manager) Busy(on host.Name, top string) bool {
	m.checkouts.mu.Lock()
	defer m.checkouts.mu.Unlock()
	o := m.checkouts.bySite[site{on, top}]
	return o != nil && len(o.reviews) > 0
}

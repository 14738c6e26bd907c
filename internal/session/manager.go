// Package session runs sessions: their queues, turns and permission requests.
//
// One goroutine owns each active session. It never waits for a harness, a person or a
// chat platform, only for the disk. A suspended session is just a row.
//
// Methods that take a batch commit it with their own writes if they succeed,
// and leave it alone if they refuse.
package session

import (
	"context"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/internal/config"
	"github.com/acpbot/acpbot/internal/event"
	"github.com/acpbot/acpbot/internal/host"
	"github.com/acpbot/acpbot/internal/locale"
	"github.com/acpbot/acpbot/internal/policy"
	"github.com/acpbot/acpbot/internal/store"
)

// A Watcher follows one session while it is active. It is called from the session's
// goroutine, and must neither block nor call the manager.
type Watcher interface {
	// Observe gets each event before it is stored. What it adds to b is stored with the event.
	Observe(b *store.Batch, r event.Record)
	// Restore gets the events that an earlier run observed, of whatever that run left unfinished.
	Restore(records []event.Record)
	// Tick is called now and then during a turn.
	Tick(now time.Time)
}

// Watch returns the watcher for a session, which it may read whenever it is called.
type Watch func(*store.Session) Watcher

// A Manager holds all sessions. It is safe for concurrent use.
type Manager struct {
	cfg   config.Current
	store *store.Store
	hosts host.Hosts
	watch Watch
	log   *slog.Logger

	// Journal tells of all sessions at once.
	Journal Journal
	feed    feed
	// Tools must be set before any session runs, if the configuration offers some.
	Tools ServeTool
	// Caller, if set, tells what rights the sender of a waiting prompt has by now.
	Caller func(chat.User) policy.Caller
	// Vacated, if set, is told of each session that has closed without a call of Close.
	Vacated func(event.SessionID)

	checkouts checkouts

	ctx     context.Context
	stop    context.CancelFunc
	running sync.WaitGroup
	// draining is set once no more turns may start.
	draining atomic.Bool

	mu       sync.Mutex
	actors   map[event.SessionID]*actor
	bound    map[chat.Conversation]event.SessionID
	places   map[event.SessionID][]chat.Conversation
	requests map[event.RequestID]event.SessionID
}

// NewManager loads the bindings. Nothing runs until [Manager.Recover] or another method is called.
func NewManager(cfg config.Current, db *store.Store, hosts host.Hosts, watch Watch, log *slog.Logger) (*Manager, error) {
	bindings, err := db.Bindings()
	if err != nil {
		return nil, err
	}
	m := &Manager{
		cfg:       cfg,
		store:     db,
		hosts:     hosts,
		watch:     watch,
		log:       log,
		actors:    map[event.SessionID]*actor{},
		bound:     make(map[chat.Conversation]event.SessionID, len(bindings)),
		places:    map[event.SessionID][]chat.Conversation{},
		Journal:   Journal{counts: map[string]int{}},
		feed:      feed{followers: map[event.SessionID][]*follower{}},
		checkouts: checkouts{bySite: map[site]*occupancy{}, concluding: map[event.SessionID]chan struct{}{}},
		requests:  map[event.RequestID]event.SessionID{},
	}
	m.ctx, m.stop = context.WithCancel(context.Background())
	for _, b := range bindings {
		m.bound[b.Conversation] = b.Session
		m.places[b.Session] = append(m.places[b.Session], b.Conversation)
	}
	return m, nil
}

// Drain lets no turn start, and returns once those that run have ended, or ctx has. Prompts still queue.
func (m *Manager) Drain(ctx context.Context) {
	m.draining.Store(true)
	for {
		grown := m.Journal.Next()
		if !slices.ContainsFunc(slices.Collect(maps.Values(m.Active())), func(s State) bool { return s != Idle && s != Suspended }) {
			return
		}
		select {
		case <-grown:
		case <-ctx.Done():
			return
		}
	}
}

// Stop reports running turns as interrupted, and lets go of the harnesses. Queues are kept.
func (m *Manager) Stop() {
	m.mu.Lock()
	m.stop()
	m.mu.Unlock()
	m.running.Wait()
}

// do runs f in the session's goroutine, and returns once its effects are on disk.
func (m *Manager) do(b *store.Batch, id event.SessionID, f func(*actor) error) error {
	m.mu.Lock()
	if m.ctx.Err() != nil {
		m.mu.Unlock()
		return locale.HostClosed
	}
	a := m.actors[id]
	if a == nil {
		a = m.activate(id, (*actor).load)
	}
	a.callers++
	m.mu.Unlock()
	return a.call(b, f)
}

// activate starts a session's goroutine, which begins with prepare. The caller holds m.mu.
func (m *Manager) activate(id event.SessionID, prepare func(*actor) error) *actor {
	a := newActor(m, id)
	m.actors[id] = a
	m.running.Go(func() { a.run(prepare) })
	return a
}

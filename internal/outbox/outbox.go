// Package outbox holds the wanted state of each message, and moves the platforms towards it.
//
// A newer version of a message replaces one that is not sent yet, so streaming, rate
// limits, retries and restarts are one mechanism.
package outbox

import (
	"context"
	"crypto/rand"
	"log/slog"
	"sync"

	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/internal/secret"
	"github.com/acpbot/acpbot/internal/store"
)

// A Message is one version of what a conversation should show. An empty view removes it.
type Message struct {
	// Key is the same for all versions. If it is empty, the message has only this one.
	Key  string
	To   chat.Conversation
	View chat.View
	// Open is set if another version will follow.
	Open bool
	// Inherited is set if an earlier run may have sent a version, and not lived to record that.
	Inherited bool
	// Replaces is a message on the platform to write this one over.
	Replaces chat.MessageID
	// Undeliverable is called, in a goroutine of its own, if the view's buttons can never be shown.
	Undeliverable func()
}

// A Platform is an adapter with its settings.
type Platform struct {
	Adapter chat.Adapter
	Pacing  bool
}

// An Outbox delivers messages, in order within each conversation. It is safe for concurrent use.
type Outbox struct {
	store     *store.Store
	masker    *secret.Masker
	log       *slog.Logger
	platforms map[chat.Platform]*platform
	// gone is told of conversations that no longer exist.
	gone func(chat.Conversation)

	ctx     context.Context
	cancel  context.CancelFunc
	running sync.WaitGroup

	mu       sync.Mutex
	entries  map[string]*entry
	lanes    map[chat.Conversation]*lane
	draining bool
}

type platform struct {
	chat.Adapter
	limits chat.Limits
	pacer  *pacer
}

// New returns an outbox that takes messages once it is started.
func New(db *store.Store, platforms []Platform, masker *secret.Masker, log *slog.Logger) *Outbox {
	o := &Outbox{
		store:     db,
		masker:    masker,
		log:       log,
		platforms: map[chat.Platform]*platform{},
		entries:   map[string]*entry{},
		lanes:     map[chat.Conversation]*lane{},
	}
	o.ctx, o.cancel = context.WithCancel(context.Background())
	for _, p := range platforms {
		o.platforms[p.Adapter.Platform()] = &platform{p.Adapter, p.Adapter.Limits(), newPacer(p.Adapter, p.Pacing)}
	}
	return o
}

// Start takes up what an earlier run left undelivered. gone is called, in a goroutine
// of its own, for each conversation that turns out to have been deleted.
func (o *Outbox) Start(gone func(chat.Conversation)) error {
	o.gone = gone
	shown, err := o.store.AllShown()
	if err != nil {
		return err
	}
	undelivered, err := o.store.Undelivered()
	if err != nil {
		return err
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	for _, s := range shown {
		o.entries[s.Key] = &entry{shown: s, recorded: true}
	}
	for _, row := range undelivered {
		o.want(Message{Key: row.Key, To: row.To, View: row.View, Open: row.Open, Inherited: true, Replaces: row.Replaces}, stored, row.ID)
	}
	return nil
}

// Stop goes on delivering until all is sent or ctx ends. What is left waits for the next start.
func (o *Outbox) Stop(ctx context.Context) {
	o.mu.Lock()
	o.draining = true
	for _, l := range o.lanes {
		l.woken.ring()
	}
	o.mu.Unlock()
	defer context.AfterFunc(ctx, o.cancel)()
	o.running.Wait()
	o.cancel()
}

// Put delivers m once b is committed, whatever happens afterwards.
func (o *Outbox) Put(b *store.Batch, m Message) {
	if m.To.IsZero() {
		return // whoever asked follows the session's events
	}
	if m.Key == "" {
		m.Key = rand.Text()
	}
	o.supersede(m.Key)
	id := o.store.NewID()
	b.AddOutgoing(store.Outgoing{ID: id, Key: m.Key, To: m.To, View: m.View, Open: m.Open, Replaces: m.Replaces})
	b.After(func() {
		o.mu.Lock()
		defer o.mu.Unlock()
		o.want(m, stored, id)
	})
}

// Preview shows a passing version if the rate limits leave room. A Put must follow.
func (o *Outbox) Preview(key string, to chat.Conversation, view chat.View) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.want(Message{Key: key, To: to, View: view, Open: true}, preview, 0)
}

// Stream is Preview for text that only grows.
func (o *Outbox) Stream(key string, to chat.Conversation, view chat.View) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.want(Message{Key: key, To: to, View: view, Open: true}, growing, 0)
}

// Limits returns a platform's limits. One that is no longer configured has the tightest.
func (o *Outbox) Limits(name chat.Platform) chat.Limits {
	if p := o.platforms[name]; p != nil {
		return p.limits
	}
	return chat.Limits{Text: 1800}
}

// Serves reports whether a platform is configured.
func (o *Outbox) Serves(name chat.Platform) bool { return o.platforms[name] != nil }

// Backlog returns how many messages the platforms have yet to show.
func (o *Outbox) Backlog() (n int) {
	o.mu.Lock()
	defer o.mu.Unlock()
	for _, l := range o.lanes {
		n += len(l.entries)
	}
	return n
}

// Toast answers a click at once, since its platform will not wait.
func (o *Outbox) Toast(in chat.Conversation, click chat.Click, text string) {
	if p := o.platforms[in.Platform]; p != nil {
		o.answer(in, func() error { return p.Toast(o.ctx, in, click, o.masker.Mask(text)) })
	}
}

// Ask answers a click with a form.
func (o *Outbox) Ask(in chat.Conversation, click chat.Click, form chat.Form) {
	if asker, ok := capability[chat.Asker](o.platforms[in.Platform]); ok {
		o.answer(in, func() error { return asker.Ask(o.ctx, in, click, form) })
	}
}

func (o *Outbox) answer(in chat.Conversation, call func() error) {
	go func() {
		if err := call(); err != nil {
			o.log.Debug("a click was not answered", "conversation", in, "error", err)
		}
	}()
}

package outbox

import (
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/internal/locale"
	"github.com/acpbot/acpbot/internal/store"
)

// forever is the wait of a lane that has nothing planned.
const forever = time.Duration(1<<63 - 1)

// A lane makes one conversation's calls, one at a time. Its goroutine lives while it has work.
type lane struct {
	outbox       *Outbox
	platform     *platform
	conversation chat.Conversation
	woken        alarm

	forMessage, forSignal ticket

	// Outbox.mu guards these.
	entries []*entry
	signals signals

	// The goroutine owns the rest.
	calls   int
	backoff backoff.ExponentialBackOff
	retryAt time.Time
}

// lane returns a conversation's lane, or nil if nothing can be delivered there
// before the next start. The caller holds o.mu.
func (o *Outbox) lane(c chat.Conversation) *lane {
	l, p := o.lanes[c], o.platforms[c.Platform]
	if l != nil || p == nil || o.draining {
		return l
	}
	l = &lane{outbox: o, platform: p, conversation: c, woken: make(alarm, 1)}
	l.forMessage.woken, l.forSignal.woken = l.woken, l.woken
	l.backoff = backoff.ExponentialBackOff{InitialInterval: 200 * time.Millisecond, RandomizationFactor: 0.3, Multiplier: 2, MaxInterval: 20 * time.Second}
	o.lanes[c] = l
	o.running.Go(l.run)
	return l
}

// standAside keeps the lane from holding up others while it cannot take its turn.
func (l *lane) standAside() {
	l.platform.pacer.leave(&l.forMessage)
	l.platform.pacer.leave(&l.forSignal)
}

func (l *lane) run() {
	defer l.standAside()
	for l.outbox.ctx.Err() == nil {
		wait := time.Until(l.retryAt)
		if wait <= 0 {
			wait = l.work()
		}
		if wait <= 0 {
			continue
		}
		if l.retire() {
			return
		}
		select {
		case <-time.After(wait):
		case <-l.woken:
		case <-l.outbox.ctx.Done():
		}
	}
}

// retire takes the lane out of service if it has nothing left to do.
func (l *lane) retire() bool {
	o := l.outbox
	o.mu.Lock()
	defer o.mu.Unlock()
	busy := len(l.entries) > 0 || l.signals.pending()
	if o.draining {
		busy = slices.ContainsFunc(l.entries, func(e *entry) bool { return e.wanted.urgent() })
	}
	if !busy {
		delete(o.lanes, l.conversation)
	}
	return !busy
}

// work does the most pressing thing that the rate limits allow, or says how long there is
// none unless the lane is woken.
func (l *lane) work() time.Duration {
	if e, v := l.towardsCard(); e != nil {
		if l.advance(e, v, cardClass) {
			return 0
		}
		return l.signal()
	}
	e, v, wait := l.pick()
	if e != nil && l.advance(e, v, v.class()) {
		return 0
	}
	return min(wait, l.signal())
}

// towardsCard returns the first stored message that must appear above the lane's first card,
// or else that card. Changes to what shows already can wait. It returns nil if there is no card.
func (l *lane) towardsCard() (*entry, version) {
	l.outbox.mu.Lock()
	card := slices.IndexFunc(l.entries, func(e *entry) bool { return e.wanted.class() == cardClass })
	l.outbox.mu.Unlock()
	// Only this goroutine removes entries, so they keep their positions.
	for i := range card + 1 {
		l.outbox.mu.Lock()
		e := l.entries[i]
		v := e.wanted
		l.outbox.mu.Unlock()
		if !v.urgent() {
			continue
		}
		if l.layOut(e, v); i == card || e.adds() {
			return e, v
		}
	}
	return nil, version{}
}

// pick returns the entry to serve next, or how long until one is due.
func (l *lane) pick() (next *entry, v version, wait time.Duration) {
	l.outbox.mu.Lock()
	defer l.outbox.mu.Unlock()
	wait = forever
	for _, e := range l.entries {
		if until := time.Until(e.due); until > 0 {
			wait = min(wait, until)
		} else if next == nil || e.rank() < next.rank() {
			next, v = e, e.wanted
		}
		if next != nil && next.rank() == 0 {
			break
		}
	}
	return next, v, wait
}

func (l *lane) layOut(e *entry, v version) {
	if e.layout.number != v.number {
		e.layout = l.lay(e, v)
	}
}

// advance takes e one step towards v, or reports false if the step waits for its turn.
func (l *lane) advance(e *entry, v version, c class) bool {
	l.layOut(e, v)
	s, ok := l.nextStep(e)
	if ok && !l.platform.pacer.take(&l.forMessage, l.conversation, s.call, c) {
		return false
	}
	l.standAside()
	if !ok {
		l.settle(e, v)
		return true
	}
	had := len(e.shown.Text)
	err := s.do(l.outbox.ctx)
	l.platform.pacer.answered(&l.forMessage)

	l.calls++
	l.outbox.mu.Lock()
	e.served, e.visible = l.calls, len(e.shown.Text) > 0
	l.outbox.mu.Unlock()

	if err != nil {
		l.fail(e, v, s, err)
		return true
	}
	l.backoff.Reset()
	if _, more := l.nextStep(e); !more && v.urgent() {
		l.settle(e, v)
	} else if s.call == chat.CallSend || len(e.shown.Text) != had {
		var b store.Batch
		e.record(&b)
		l.commit(&b)
	}
	return true
}

func (e *entry) record(b *store.Batch) {
	b.SaveShown(e.shown)
	e.recorded = true
}

// settle records that v needs no more calls.
func (l *lane) settle(e *entry, v version) {
	var b store.Batch
	for _, row := range v.rows {
		b.Delivered(row)
	}
	switch {
	case v.Open && v.urgent():
		e.record(&b)
	case !v.Open && e.recorded:
		b.ForgetShown(v.Key)
	}
	l.commit(&b)

	o := l.outbox
	o.mu.Lock()
	defer o.mu.Unlock()
	e.wanted.rows = e.wanted.rows[len(v.rows):]
	switch {
	case e.wanted.number != v.number:
	case v.grade == growing && time.Now().Before(l.draftEnd(e)):
		e.due = l.draftEnd(e)
	default:
		e.queued, e.layout, e.wanted.View = false, layout{}, chat.View{}
		i := slices.Index(l.entries, e)
		l.entries = slices.Delete(l.entries, i, i+1)
		if !v.Open {
			delete(o.entries, v.Key)
		}
	}
}

func (l *lane) commit(b *store.Batch) {
	if err := l.outbox.store.Commit(b); err != nil {
		l.outbox.log.Error("a delivery was not recorded, and may be repeated", "error", err)
	}
}

func (l *lane) fail(e *entry, v version, s step, err error) {
	o := l.outbox
	gone := errors.Is(err, chat.ErrConversationGone)
	if !gone && !errors.Is(err, chat.ErrRejected) {
		l.postpone(err)
		return
	}
	o.log.Warn("a message was refused", "conversation", l.conversation, "error", err)
	if v.Undeliverable != nil {
		go v.Undeliverable()
	}
	switch {
	case gone:
		go o.gone(l.conversation)
	case s.file != nil:
		l.apologise(v, s.file.Name, err)
	case v.grade == stored && e.rejected != v.number && v.View.Markdown != "":
		// A platform that refuses the text may still take it as a file.
		e.rejected, e.layout = v.number, layout{}
		return
	}
	e.draft = draft{}
	l.settle(e, v)
}

// apologise says that a file was refused, unless the file was such an apology.
func (l *lane) apologise(v version, name string, err error) {
	const suffix = "/refused"
	if strings.HasSuffix(v.Key, suffix) {
		return
	}
	// The outbox does not know the reader's language.
	notice := locale.FileRefused.With(name, err)
	text := notice.Markdown(locale.English) + "\n" + notice.Markdown(locale.Chinese)
	var b store.Batch
	l.outbox.Put(&b, Message{Key: v.Key + suffix, To: l.conversation, View: chat.View{Markdown: text}})
	l.commit(&b)
}

// postpone holds the lane back after an error that will pass.
func (l *lane) postpone(err error) {
	if limited, ok := errors.AsType[*chat.RateLimitError](err); ok {
		l.platform.pacer.hold(l.conversation.Chat, limited.RetryAfter)
		return
	}
	if l.outbox.ctx.Err() == nil {
		wait := l.backoff.NextBackOff()
		l.retryAt = time.Now().Add(wait)
		l.outbox.log.Warn("a message will be sent again", "conversation", l.conversation, "in", wait.Round(time.Millisecond), "error", err)
	}
}

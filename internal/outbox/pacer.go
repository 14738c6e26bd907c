package outbox

import (
	"cmp"
	"maps"
	"slices"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/acpbot/acpbot/chat"
)

// minHold keeps a refusal that names no wait from being retried in a tight loop.
const minHold = 250 * time.Millisecond

// A class says which calls go first when a rate limit is short, lowest first.
type class int

const (
	// cardClass is for a card, and for the new messages that must appear above it.
	cardClass class = iota
	storedClass
	passingClass
)

// A ticket is a caller's place in line.
type ticket struct {
	// woken is signalled when the caller's turn has come.
	woken alarm

	// pacer.mu guards the rest.
	chat    chat.ChatID
	budgets []chat.Budget
	class   class
	// number is the order of arrival. It is kept until the ticket is served.
	number         int
	waiting, ready bool
}

func (t *ticket) compare(other *ticket) int {
	return cmp.Or(cmp.Compare(t.class, other.class), cmp.Compare(t.number, other.number))
}

// An alarm wakes one goroutine, now or when it next waits.
type alarm chan struct{}

func (a alarm) ring() {
	select {
	case a <- struct{}{}:
	default:
	}
}

// A pacer keeps one platform's calls within its rate limits. It serves them by class, and
// within a class in order of arrival. A call waits only for those that draw on the same budget.
type pacer struct {
	adapter chat.Adapter
	pacing  bool

	mu      sync.Mutex
	buckets map[string]*rate.Limiter
	sweepAt int
	// holds are the times until which the platform wants no call for a chat.
	holds    map[chat.ChatID]time.Time
	line     []*ticket
	arrivals int
	timer    *time.Timer
}

func newPacer(adapter chat.Adapter, pacing bool) *pacer {
	p := &pacer{adapter: adapter, pacing: pacing, buckets: map[string]*rate.Limiter{}, holds: map[chat.ChatID]time.Time{}}
	p.timer = time.AfterFunc(forever, func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.review(time.Now())
	})
	return p
}

func (p *pacer) hold(id chat.ChatID, d time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if until := time.Now().Add(max(d, minHold)); until.After(p.holds[id]) {
		p.holds[id] = until
	}
}

// held returns how much longer a chat is likely to take no call.
func (p *pacer) held(id chat.ChatID) time.Duration {
	p.mu.Lock()
	defer p.mu.Unlock()
	return max(time.Until(p.holds[id]), time.Second)
}

// take spends a token of each budget that a call draws on, or none and puts t in line.
// Its holder must then take again when woken, or leave.
func (p *pacer) take(t *ticket, to chat.Conversation, call chat.Call, c class) bool {
	var budgets []chat.Budget
	if p.pacing {
		budgets = p.adapter.Budgets(to, call)
		slices.SortStableFunc(budgets, func(a, b chat.Budget) int { return cmp.Compare(b.Every, a.Every) })
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if t.waiting && !t.ready && t.class == c && slices.Equal(t.budgets, budgets) {
		return false
	}
	p.remove(t)
	p.arrivals++
	t.chat, t.budgets, t.class, t.number, t.waiting = to.Chat, budgets, c, cmp.Or(t.number, p.arrivals), true
	i, _ := slices.BinarySearchFunc(p.line, t, (*ticket).compare)
	p.line = slices.Insert(p.line, i, t)

	now := time.Now()
	if p.review(now); !t.ready {
		return false
	}
	for _, budget := range budgets {
		p.bucket(budget).ReserveN(now, 1)
	}
	p.remove(t)
	t.number = 0
	return true
}

// answered notes the end of t's call. A budget of one is a least gap between arrivals, so it
// counts from now: otherwise a call that was slow on its way would be too close to the next.
func (p *pacer) answered(t *ticket) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, budget := range t.budgets {
		if budget.Burst == 1 {
			delete(p.buckets, budget.Key)
			p.bucket(budget).Allow()
		}
	}
}

// leave lets others pass. If t is taken again, it has its old place.
func (p *pacer) leave(t *ticket) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if t.waiting {
		p.remove(t)
		p.review(time.Now())
	}
}

func (p *pacer) remove(t *ticket) {
	if t.waiting {
		i, _ := slices.BinarySearchFunc(p.line, t, (*ticket).compare)
		p.line, t.waiting = slices.Delete(p.line, i, i+1), false
	}
}

// review shares out the tokens along the line, wakes those who have all of theirs,
// and sets the timer for when that can next change.
func (p *pacer) review(now time.Time) {
	p.sweep(now)
	claimed, next := map[string]int{}, forever
	for _, t := range p.line {
		wait := p.claim(t, claimed, now)
		if t.ready = wait == 0; t.ready {
			t.woken.ring()
		} else {
			next = min(next, wait)
		}
	}
	p.timer.Reset(next)
}

// claim sets tokens aside for t, or says how long until the first that it lacks. The slowest
// budget comes first, so that those who wait for one chat hold up no budget that all chats share.
func (p *pacer) claim(t *ticket, claimed map[string]int, now time.Time) time.Duration {
	if until := p.holds[t.chat]; until.After(now) {
		return until.Sub(now)
	}
	delete(p.holds, t.chat)
	for _, budget := range t.budgets {
		need := 1
		if t.class == passingClass {
			// A token left behind spares a card even the wait for the next.
			need = min(2, budget.Burst)
		}
		if short := float64(claimed[budget.Key]+need) - p.bucket(budget).TokensAt(now); short > 0 {
			return time.Duration(short*float64(budget.Every)) + time.Microsecond
		}
		claimed[budget.Key]++
	}
	return 0
}

func (p *pacer) bucket(budget chat.Budget) *rate.Limiter {
	if p.buckets[budget.Key] == nil {
		p.buckets[budget.Key] = rate.NewLimiter(rate.Every(budget.Every), budget.Burst)
	}
	return p.buckets[budget.Key]
}

// sweep drops full buckets, which are as good as new, whenever their number has doubled.
func (p *pacer) sweep(now time.Time) {
	if len(p.buckets) < p.sweepAt {
		return
	}
	maps.DeleteFunc(p.buckets, func(_ string, b *rate.Limiter) bool { return b.TokensAt(now) >= float64(b.Burst()) })
	p.sweepAt = 2*len(p.buckets) + 64
}

package outbox

import (
	"maps"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/acpbot/acpbot/chat"
)

// minHold keeps a refusal that names no wait from being retried in a tight loop.
const minHold = 250 * time.Millisecond

// A pacer keeps one platform's calls within its rate limits.
type pacer struct {
	adapter chat.Adapter
	pacing  bool

	mu      sync.Mutex
	buckets map[string]*rate.Limiter
	// holds are the times until which the platform wants no call for a chat.
	holds   map[chat.ChatID]time.Time
	sweepAt int
}

func newPacer(adapter chat.Adapter, pacing bool) *pacer {
	return &pacer{adapter: adapter, pacing: pacing, buckets: map[string]*rate.Limiter{}, holds: map[chat.ChatID]time.Time{}}
}

func (p *pacer) hold(id chat.ChatID, d time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if until := time.Now().Add(max(d, minHold)); until.After(p.holds[id]) {
		p.holds[id] = until
	}
}

// take spends a token of each budget that a call draws on, or none and says how long to wait.
// A call that is not urgent leaves one token behind, so that a card never queues after previews.
func (p *pacer) take(to chat.Conversation, call chat.Call, urgent bool) time.Duration {
	p.mu.Lock()
	defer p.mu.Unlock()
	now := time.Now()
	if until, held := p.holds[to.Chat]; held {
		if until.After(now) {
			return until.Sub(now)
		}
		delete(p.holds, to.Chat)
	}
	if !p.pacing {
		return 0
	}

	p.sweep(now)
	budgets := p.adapter.Budgets(to, call)
	var wait time.Duration
	for _, budget := range budgets {
		bucket := p.buckets[budget.Key]
		if bucket == nil {
			bucket = rate.NewLimiter(rate.Every(budget.Every), budget.Burst)
			p.buckets[budget.Key] = bucket
		}
		need := 1
		if !urgent {
			need = min(2, budget.Burst)
		}
		if short := float64(need) - bucket.TokensAt(now); short > 0 {
			wait = max(wait, time.Duration(short*float64(budget.Every))+time.Microsecond)
		}
	}
	if wait == 0 {
		for _, budget := range budgets {
			p.buckets[budget.Key].AllowN(now, 1)
		}
	}
	return wait
}

// sweep drops full buckets, which are as good as new, whenever their number has doubled.
func (p *pacer) sweep(now time.Time) {
	if len(p.buckets) < p.sweepAt {
		return
	}
	maps.DeleteFunc(p.buckets, func(_ string, b *rate.Limiter) bool { return b.TokensAt(now) >= float64(b.Burst()) })
	p.sweepAt = 2*len(p.buckets) + 64
}

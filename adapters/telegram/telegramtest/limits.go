package telegramtest

import "time"

// jitter is how much sooner than its due time a request may arrive, since
// one that left on time can follow one that was delayed on the way.
const jitter = 150 * time.Millisecond

// limits holds the times of the calls that count, by chat and overall. A nil *limits allows everything.
type limits struct {
	byChat map[int64][]time.Time
	all    []time.Time
}

// EnforceRateLimits makes sends, edits and new topics draw a 429 beyond one a second in
// a chat, twenty a minute in a group, or thirty a second overall. Drafts are exempt.
// Such a 429 is a violation, since a client that paces itself draws none.
func (s *Server) EnforceRateLimits() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.limits = &limits{byChat: map[int64][]time.Time{}}
}

func (l *limits) spend(in chatInfo) error {
	if l == nil {
		return nil
	}
	wait := max(due(l.byChat[in.ID], 1, time.Second), due(l.all, 30, time.Second))
	if in.Type != private {
		wait = max(wait, due(l.byChat[in.ID], 20, time.Minute))
	}
	if wait > jitter {
		no := tooManyRequests(wait)
		no.violation = true
		return no
	}
	now := time.Now()
	l.byChat[in.ID], l.all = append(l.byChat[in.ID], now), append(l.all, now)
	return nil
}

// due returns how long it is until another call fits a limit of n in any window.
func due(calls []time.Time, n int, window time.Duration) time.Duration {
	if len(calls) < n {
		return 0
	}
	return window - time.Since(calls[len(calls)-n])
}

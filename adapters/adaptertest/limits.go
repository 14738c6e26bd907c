package adaptertest

import (
	"slices"
	"time"
)

// A Limit allows so many calls under its key in any window.
type Limit struct {
	Key    string
	Calls  int
	Window time.Duration
}

// EnforceRateLimits implements [Simulator].
func (r *Record) EnforceRateLimits() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.calls = map[string][]time.Time{}
}

// Spend counts a call against some limits. If one is used up, it counts nothing, notes
// a violation and returns how long to wait. Until limits are enforced, it allows everything.
func (r *Record) Spend(limits ...Limit) (wait time.Duration) {
	for _, l := range limits {
		if left, reset := r.Left(l); left == 0 {
			r.NoteViolation("%s: more than %d calls in %s", l.Key, l.Calls, l.Window)
			wait = max(wait, reset)
		}
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if wait == 0 && r.calls != nil {
		for _, l := range limits {
			r.calls[l.Key] = append(r.calls[l.Key], time.Now())
		}
	}
	return wait
}

// Left returns how many more calls a limit allows now, and how long it is until that grows.
func (r *Record) Left(l Limit) (calls int, reset time.Duration) {
	r.mu.Lock()
	defer r.mu.Unlock()
	now, times := time.Now(), r.calls[l.Key]
	oldest, _ := slices.BinarySearchFunc(times, now.Add(1-l.Window), time.Time.Compare)
	if oldest == len(times) {
		return l.Calls, 0
	}
	return l.Calls - len(times[oldest:]), l.Window - now.Sub(times[oldest])
}

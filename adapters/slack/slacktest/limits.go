package slacktest

import (
	"net/url"
	"slices"
	"time"
)

const (
	// deadline is how long an acknowledgement may take, and a trigger lasts.
	deadline   = 3 * time.Second
	streamLife = 5 * time.Minute

	maxMarkdown = 12000
	maxText     = 4000 // bytes, as chat.update counts
)

// A rateLimit refuses a call for a time.
type rateLimit time.Duration

func (rateLimit) Error() string { return "ratelimited" }

// EnforceRateLimits implements [adaptertest.Simulator].
func (s *Server) EnforceRateLimits() {
	defer s.lock()()
	s.calls = map[string][]time.Time{}
}

func (s *Server) spend(name string, m method, args url.Values) error {
	key, most, window := name, m.perMinute, time.Minute
	if name == "chat.postMessage" {
		// One a second, with the short bursts that Slack tolerates.
		key, most, window = args.Get("channel"), 10, 5*time.Second
	}
	if s.calls == nil || most == 0 {
		return nil
	}
	recent := slices.DeleteFunc(s.calls[key], func(at time.Time) bool { return time.Since(at) >= window })
	if s.calls[key] = recent; len(recent) >= most {
		s.NoteViolation("%s: more than %d calls in %s", name, most, window)
		return rateLimit(window - time.Since(recent[0]))
	}
	s.calls[key] = append(recent, time.Now())
	return nil
}

package discordtest

import (
	"fmt"
	"net/http"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/acpbot/acpbot/adapters/adaptertest"
)

const (
	// deadline is how long the first answer to an interaction may take.
	deadline  = 3 * time.Second
	tokenLife = 15 * time.Minute
	nonceLife = 2 * time.Minute

	dailyIdentifies = 1000
	maxContent      = 2000
	maxFile         = 10 << 20
)

// within reports whether a text has from one to most characters.
func within(text string, most int) bool { return text != "" && utf8.RuneCountInString(text) <= most }

// EnforceRateLimits implements [adaptertest.Simulator].
func (s *Server) EnforceRateLimits() {
	defer s.lock()()
	s.calls = map[string][]time.Time{}
}

// spend counts a call against the overall limit and its route's, which the headers describe.
func (s *Server) spend(h http.Header, r adaptertest.Request, channel string) error {
	if s.calls == nil || r.Call == adaptertest.CallToast {
		return nil
	}
	if err := s.take(http.Header{}, "all", 50, time.Second); err != nil || channel == "" || r.Call == adaptertest.CallOther {
		return err
	}
	return s.take(h, r.Method+channel, 5, 5*time.Second)
}

func (s *Server) take(h http.Header, key string, most int, window time.Duration) error {
	recent := slices.DeleteFunc(s.calls[key], func(at time.Time) bool { return time.Since(at) >= window })
	if s.calls[key] = recent; len(recent) >= most {
		s.NoteViolation("%s: more than %d calls in %s", key, most, window)
		return tooMany(window - time.Since(recent[0]))
	}
	recent = append(recent, time.Now())
	s.calls[key] = recent
	h.Set("X-RateLimit-Limit", fmt.Sprint(most))
	h.Set("X-RateLimit-Remaining", fmt.Sprint(most-len(recent)))
	h.Set("X-RateLimit-Reset-After", fmt.Sprintf("%.3f", (window-time.Since(recent[0])).Seconds()))
	return nil
}

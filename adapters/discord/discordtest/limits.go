package discordtest

import (
	"fmt"
	"net/http"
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

// spend counts a call against the global limit and its route's, which the headers describe.
func (s *Server) spend(h http.Header, r adaptertest.Request, channel string) error {
	if r.Call == adaptertest.CallToast {
		return nil
	}
	if wait := s.Spend(adaptertest.Limit{Key: "all", Calls: 50, Window: time.Second}); wait > 0 {
		return tooMany(wait, true)
	}
	if channel == "" || r.Call == adaptertest.CallOther {
		return nil
	}
	route := adaptertest.Limit{Key: r.Method + channel, Calls: 5, Window: 5 * time.Second}
	if wait := s.Spend(route); wait > 0 {
		return tooMany(wait, false)
	}
	left, reset := s.Left(route)
	h.Set("X-RateLimit-Limit", fmt.Sprint(route.Calls))
	h.Set("X-RateLimit-Remaining", fmt.Sprint(left))
	h.Set("X-RateLimit-Reset-After", fmt.Sprintf("%.3f", reset.Seconds()))
	return nil
}

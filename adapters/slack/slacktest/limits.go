package slacktest

import (
	"net/http"
	"net/url"
	"strconv"
	"time"

	"github.com/acpbot/acpbot/adapters/adaptertest"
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

func (wait rateLimit) refusal() *adaptertest.Refusal {
	header := http.Header{"Retry-After": {strconv.Itoa(adaptertest.Seconds(time.Duration(wait)))}}
	return &adaptertest.Refusal{Reason: wait.Error(), Status: http.StatusTooManyRequests, Header: header}
}

func (s *Server) spend(name string, m method, args url.Values) error {
	limit := adaptertest.Limit{Key: name, Calls: m.perMinute, Window: time.Minute}
	if name == "chat.postMessage" {
		// One a second, with the short bursts that Slack tolerates.
		limit = adaptertest.Limit{Key: name + " " + args.Get("channel"), Calls: 10, Window: 5 * time.Second}
	}
	if limit.Calls == 0 {
		return nil
	}
	if wait := s.Spend(limit); wait > 0 {
		return rateLimit(wait)
	}
	return nil
}

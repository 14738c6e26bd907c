package feishutest

import (
	"fmt"
	"net/http"
	"strconv"
	"time"

	"github.com/acpbot/acpbot/adapters/adaptertest"
)

type refusal struct {
	code   int
	reason string
	wait   time.Duration
}

func refuse(code int, reason string) *refusal { return &refusal{code: code, reason: reason} }

// violate refuses what no correct client sends.
func (s *Server) violate(code int, format string, args ...any) *refusal {
	s.NoteViolation(format, args...)
	return refuse(code, fmt.Sprintf(format, args...))
}

func (no *refusal) wire() *adaptertest.Refusal {
	sent := &adaptertest.Refusal{Reason: no.reason, Status: http.StatusBadRequest, Body: adaptertest.JSON(object{"code": no.code, "msg": no.reason})}
	if no.wait > 0 {
		sent.Status, sent.Header = http.StatusTooManyRequests, http.Header{"X-Ogw-Ratelimit-Reset": {strconv.Itoa(adaptertest.Seconds(no.wait))}}
	}
	return sent
}

func show(f adaptertest.Fault) *adaptertest.Refusal {
	switch f.Failure {
	case adaptertest.RateLimit:
		return (&refusal{99991400, "request trigger frequency limit", f.RetryAfter}).wire()
	case adaptertest.ServerError:
		return f.Refusal()
	}
	// Without a first byte, Go's client would take this for an idle connection's end and try again.
	return &adaptertest.Refusal{Status: http.StatusOK, Body: []byte("{"), Drop: true}
}

package telegramtest

import (
	"fmt"
	"net/http"
	"time"

	"github.com/acpbot/acpbot/adapters/adaptertest"
)

// A refusal is an error as the Bot API sends it. Methods return no other kind.
type refusal struct {
	Code        int        `json:"error_code"`
	Description string     `json:"description"`
	Parameters  parameters `json:"parameters,omitzero"`

	violation bool
}

type parameters struct {
	RetryAfter int   `json:"retry_after,omitempty"`
	MigrateTo  int64 `json:"migrate_to_chat_id,omitempty"`
}

func (r *refusal) Error() string { return r.Description }

// badRequest refuses a request because of something that the client could not know.
func badRequest(format string, args ...any) *refusal {
	return &refusal{Code: http.StatusBadRequest, Description: "Bad Request: " + fmt.Sprintf(format, args...)}
}

// violation refuses a request that a correct client never makes.
func violation(format string, args ...any) error {
	r := badRequest(format, args...)
	r.violation = true
	return r
}

func tooManyRequests(wait time.Duration) *refusal {
	seconds := adaptertest.Seconds(wait)
	return &refusal{
		Code:        http.StatusTooManyRequests,
		Description: fmt.Sprintf("Too Many Requests: retry after %d", seconds),
		Parameters:  parameters{RetryAfter: seconds},
	}
}

func (r *refusal) wire() *adaptertest.Refusal {
	return &adaptertest.Refusal{Reason: r.Description, Status: r.Code, Body: adaptertest.JSON(envelope{refusal: r}), Violation: r.violation}
}

func show(f adaptertest.Fault) *adaptertest.Refusal {
	switch f.Failure {
	case adaptertest.RateLimit:
		return tooManyRequests(f.RetryAfter).wire()
	case adaptertest.ServerError:
		return (&refusal{Code: http.StatusBadGateway, Description: "Bad Gateway"}).wire()
	}
	return f.Refusal()
}

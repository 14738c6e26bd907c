package telegramtest

import (
	"fmt"
	"math"
	"net/http"
	"time"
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
	seconds := int(math.Ceil(wait.Seconds()))
	return &refusal{
		Code:        http.StatusTooManyRequests,
		Description: fmt.Sprintf("Too Many Requests: retry after %d", seconds),
		Parameters:  parameters{RetryAfter: seconds},
	}
}

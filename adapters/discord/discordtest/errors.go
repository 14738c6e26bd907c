package discordtest

import (
	"fmt"
	"net/http"
	"time"

	"github.com/acpbot/acpbot/adapters/adaptertest"
)

// An apiError is Discord's refusal of a request.
type apiError struct {
	Code       int     `json:"code"`
	Message    string  `json:"message"`
	RetryAfter float64 `json:"retry_after,omitempty"`
	Global     *bool   `json:"global,omitempty"`

	status int
	// violation is set if no correct client meets the error.
	violation bool
}

func (e *apiError) Error() string { return fmt.Sprintf("%s (%d)", e.Message, e.Code) }

var (
	errUnauthorized       = &apiError{status: 401, Message: "401: Unauthorized"}
	errUnknownChannel     = &apiError{status: 404, Code: 10003, Message: "Unknown Channel"}
	errUnknownMember      = &apiError{status: 404, Code: 10007, Message: "Unknown Member"}
	errUnknownMessage     = &apiError{status: 404, Code: 10008, Message: "Unknown Message"}
	errUnknownEmoji       = &apiError{status: 400, Code: 10014, Message: "Unknown Emoji", violation: true}
	errUnknownWebhook     = &apiError{status: 404, Code: 10015, Message: "Unknown Webhook"}
	errUnknownInteraction = &apiError{status: 404, Code: 10062, Message: "Unknown interaction"}
	errTooLarge           = &apiError{status: 413, Code: 40005, Message: "Request entity too large"}
	errAcknowledged       = &apiError{status: 400, Code: 40060, Message: "Interaction has already been acknowledged.", violation: true}
	errMissingAccess      = &apiError{status: 403, Code: 50001, Message: "Missing Access"}
	errNotAuthor          = &apiError{status: 403, Code: 50005, Message: "Cannot edit a message authored by another user", violation: true}
	errEmpty              = &apiError{status: 400, Code: 50006, Message: "Cannot send an empty message", violation: true}
	errBlocked            = &apiError{status: 403, Code: 50007, Message: "Cannot send messages to this user"}
	errNotText            = &apiError{status: 400, Code: 50008, Message: "Cannot send messages in a non-text channel"}
	errMissingPermissions = &apiError{status: 403, Code: 50013, Message: "Missing Permissions"}
	errChannelType        = &apiError{status: 400, Code: 50024, Message: "Cannot execute action on this channel type"}
	errArchived           = &apiError{status: 400, Code: 50083, Message: "Thread is archived"}
	errThreadExists       = &apiError{status: 400, Code: 160004, Message: "A thread has already been created for this message"}
	errLocked             = &apiError{status: 403, Code: 160005, Message: "Thread is locked"}
)

func invalid(format string, args ...any) error {
	return &apiError{status: 400, Code: 50035, Message: "Invalid Form Body: " + fmt.Sprintf(format, args...), violation: true}
}

func tooMany(wait time.Duration, global bool) *apiError {
	return &apiError{status: http.StatusTooManyRequests, Message: "You are being rate limited.", RetryAfter: wait.Seconds(), Global: &global}
}

func (e *apiError) refusal() *adaptertest.Refusal {
	return &adaptertest.Refusal{Reason: e.Error(), Status: e.status, Body: adaptertest.JSON(e), Violation: e.violation}
}

func show(f adaptertest.Fault) *adaptertest.Refusal {
	if f.Failure == adaptertest.RateLimit {
		return tooMany(f.RetryAfter, f.Global).refusal()
	}
	return f.Refusal()
}

package slack

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/slack-go/slack"

	"github.com/acpbot/acpbot/chat"
)

// refused reports whether Slack answered with one of the codes.
func refused(err error, codes ...string) bool {
	refusal, ok := errors.AsType[slack.SlackErrorResponse](err)
	return ok && slices.Contains(codes, refusal.Err)
}

func isBadToken(err error) bool {
	return refused(err, "invalid_auth", "not_authed", "token_revoked", "token_expired", "account_inactive", "not_allowed_token_type")
}

// translate turns an error of the SDK into one that tells the caller what to do.
func translate(err error) error {
	if limit, ok := errors.AsType[*slack.RateLimitedError](err); ok {
		return &chat.RateLimitError{RetryAfter: max(limit.RetryAfter, time.Second)}
	}
	if status, ok := errors.AsType[slack.StatusCodeError](err); ok && status.Code == http.StatusRequestEntityTooLarge {
		return fmt.Errorf("%w: %w", chat.ErrRejected, err)
	}
	switch _, answered := errors.AsType[slack.SlackErrorResponse](err); {
	case !answered, isBadToken(err),
		refused(err, "internal_error", "fatal_error", "service_unavailable", "request_timeout", "team_added_to_org", "org_login_required",
			"update_failed", "external_channel_migrating"):
		return err
	case refused(err, "ratelimited", "rate_limited", "message_limit_exceeded"):
		return &chat.RateLimitError{RetryAfter: 5 * time.Second}
	case refused(err, "channel_not_found", "not_in_channel", "is_archived", "is_inactive", "thread_not_found"):
		return fmt.Errorf("%w: %w", chat.ErrConversationGone, err)
	}
	return fmt.Errorf("%w: %w", chat.ErrRejected, err)
}

// isFinal reports whether Slack did nothing, and would do nothing if asked again.
func isFinal(err error) bool { return chat.IsFinal(translate(err)) }

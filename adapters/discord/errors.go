package discord

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"

	"github.com/bwmarrin/discordgo"

	"github.com/acpbot/acpbot/chat"
)

// translate turns an error of the SDK into one that tells the caller
// what to do. It drops the URL, which may hold an interaction's token.
func translate(err error) error {
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return failed.Err
	}
	switch status := statusOf(err); {
	case refused(err, discordgo.ErrCodeUnknownChannel, discordgo.ErrCodeMissingAccess, discordgo.ErrCodeCannotSendMessagesToThisUser):
		return fmt.Errorf("%w: %w", chat.ErrConversationGone, err)
	case status == http.StatusForbidden && refused(err, 0):
		return err // Something on the way turned the request down, not Discord.
	case isRefusal(status) && status != http.StatusUnauthorized:
		return fmt.Errorf("%w: %w", chat.ErrRejected, err)
	}
	return err
}

// isRefusal reports whether asking again would get the same status.
func isRefusal(status int) bool {
	return status/100 == 4 && status != http.StatusRequestTimeout && status != http.StatusTooManyRequests
}

func statusOf(err error) int {
	if refusal, ok := errors.AsType[*discordgo.RESTError](err); ok {
		return refusal.Response.StatusCode
	}
	return 0
}

// refused reports whether the answer had one of Discord's codes. Zero stands for none.
func refused(err error, codes ...int) bool {
	refusal, ok := errors.AsType[*discordgo.RESTError](err)
	if !ok || refusal.Message == nil {
		return ok && slices.Contains(codes, 0)
	}
	return slices.Contains(codes, refusal.Message.Code)
}

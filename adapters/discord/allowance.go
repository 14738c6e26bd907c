package discord

import (
	"context"
	"time"

	"github.com/acpbot/acpbot/internal/locale"
)

// An entrance is where a new session begins.
type entrance struct {
	Address   string    `json:"url"`
	Allowance allowance `json:"session_start_limit"`
}

func (a *adapter) entrance(ctx context.Context) (e entrance, err error) {
	err = a.api.get(ctx, "/gateway/bot", &e)
	return e, err
}

// An allowance is how often the bot may still identify today. Past it, Discord resets the token.
type allowance struct {
	Total       int64 `json:"total"`
	Remaining   int64 `json:"remaining"`
	ResetMillis int64 `json:"reset_after"`
}

// wait spreads the last fifth of the allowance over the rest of its day, and leaves a reserve.
// It comes before an Identify and needs only Discord's own count, so it holds in a crash loop too.
func (a allowance) wait() time.Duration {
	const reserve = 10
	if a.Remaining > max(a.Total/5, reserve) {
		return 0
	}
	return time.Duration(a.ResetMillis/max(1, a.Remaining-reserve)) * time.Millisecond
}

func (a allowance) warning() locale.Phrase {
	return locale.DiscordFewLogins.With(a.Remaining, a.wait().Round(time.Second).String())
}

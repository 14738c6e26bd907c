package discord

import (
	"context"
	"encoding/json"
	"net/http"

	"github.com/bwmarrin/discordgo"

	"github.com/acpbot/acpbot/adapters/transport"
)

// api makes REST calls, one attempt each. It leaves out the SDK's typed methods, which
// know no nonce, and fail on any message that has a component newer than they are.
type api struct {
	session *discordgo.Session
	base    string
}

func newAPI(address, token string, client *transport.Client) api {
	return api{base: address + "/api/v" + discordgo.APIVersion, session: &discordgo.Session{
		Token:     "Bot " + token,
		UserAgent: "DiscordBot (https://github.com/acpbot/acpbot, " + discordgo.VERSION + ")",
		Client: &http.Client{
			Transport:     &limiter{client: client},
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		},
	}}
}

func (a api) get(ctx context.Context, path string, result any) error {
	return a.call(ctx, http.MethodGet, path, nil, result)
}

// call sends body as JSON, and decodes the answer into result. Either may be nil.
func (a api) call(ctx context.Context, method, path string, body, result any) (err error) {
	var data []byte
	if body != nil {
		if data, err = json.Marshal(body); err != nil {
			return err
		}
	}
	return a.request(ctx, method, path, "application/json", data, result)
}

func (a api) request(ctx context.Context, method, path, contentType string, body []byte, result any) error {
	// The caller paces. In a shared bucket, the SDK would sleep past the end of ctx.
	bucket := discordgo.NewRatelimiter().LockBucket("")
	answer, err := a.session.RequestWithLockedBucket(method, a.base+path, contentType, body, bucket, 0, discordgo.WithContext(ctx))
	if err != nil || result == nil {
		return translate(err)
	}
	return json.Unmarshal(answer, result)
}

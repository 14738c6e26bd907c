// Package slack connects acpbot to Slack's Web API, and to its events by Socket Mode.
package slack

import (
	"cmp"
	"fmt"
	"log/slog"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/slack-go/slack"
	"golang.org/x/time/rate"

	"github.com/acpbot/acpbot/adapters/transport"
	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/internal/config"
	"github.com/acpbot/acpbot/internal/locale"
)

const platform chat.Platform = "slack"

// Config is the slack section of the configuration.
type Config struct {
	config.Platform `yaml:",inline"`
	BotToken        config.Secret `yaml:"bot_token" env:"SLACK_BOT_TOKEN"`
	AppToken        config.Secret `yaml:"app_token" env:"SLACK_APP_TOKEN"`
}

// Name implements [config.Section].
func (*Config) Name() chat.Platform { return platform }

// Open returns the adapter, which is also a [chat.Threader], a [chat.Streamer],
// a [chat.Historian], a [chat.Asker] and a [chat.Downloader]. It does no I/O.
func (c *Config) Open(log *slog.Logger) (chat.Adapter, error) {
	if !isToken(c.BotToken, "xoxb") {
		return nil, locale.SlackMalformedBotToken
	}
	if !isToken(c.AppToken, "xapp") {
		return nil, locale.SlackMalformedAppToken
	}
	client, err := transport.New(c.Proxy)
	if err != nil {
		return nil, fmt.Errorf("slack: %w", err)
	}
	api := slack.New(string(c.BotToken), slack.OptionAppLevelToken(string(c.AppToken)),
		slack.OptionAPIURL(cmp.Or(c.APIURL, "https://slack.com")+"/api/"), slack.OptionHTTPClient(&limiter{client: client}))
	return &adapter{api: api, client: client, log: log, starts: rate.NewLimiter(rate.Every(streamStarts.Every), streamStarts.Burst)}, nil
}

func isToken(token config.Secret, kind string) bool {
	return regexp.MustCompile(`^` + kind + `-[\w-]+$`).MatchString(string(token))
}

type adapter struct {
	api    *slack.Client
	client *transport.Client
	log    *slog.Logger

	link transport.Link

	// starts admits conversations to a new stream. admitted holds those that have yet to start theirs.
	starts   *rate.Limiter
	admitted sync.Map
	// connections is how many the app had when ours was last opened.
	connections atomic.Int64
	me          atomic.Pointer[slack.AuthTestResponse]
	people      sync.Map // chat.UserID → profile
	deleted     sync.Map // the threads that are known to be gone
	streams     streams
	clicks      transport.Clicks[struct{}]
}

var _ interface {
	chat.Threader
	chat.Streamer
	chat.Historian
	chat.Asker
	chat.Downloader
} = (*adapter)(nil)

func (*adapter) Platform() chat.Platform { return platform }

func isDirect(c chat.Conversation) bool { return strings.HasPrefix(string(c.Chat), "D") }

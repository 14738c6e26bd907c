// Package telegram connects acpbot to Telegram's Bot API, by long polling.
package telegram

import (
	"cmp"
	"fmt"
	"log/slog"
	"regexp"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/go-telegram/bot"

	"github.com/acpbot/acpbot/adapters/transport"
	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/internal/config"
	"github.com/acpbot/acpbot/internal/locale"
)

const platform chat.Platform = "telegram"

// Config is the telegram section of the configuration.
type Config struct {
	config.Platform `yaml:",inline"`
	Token           config.Secret `yaml:"token" env:"TELEGRAM_BOT_TOKEN"`
}

// Name implements [config.Section].
func (*Config) Name() chat.Platform { return platform }

var tokenShape = regexp.MustCompile(`^\d+:[\w-]+$`)

// Open returns the adapter, which is also a [chat.Threader], a [chat.Streamer], a [chat.Typer],
// a [chat.Asker] and a [chat.Downloader]. It does no I/O.
func (c *Config) Open(log *slog.Logger) (chat.Adapter, error) {
	token, server := string(c.Token), cmp.Or(c.APIURL, "https://api.telegram.org")
	if !tokenShape.MatchString(token) {
		return nil, locale.TelegramMalformedToken
	}
	client, err := transport.New(c.Proxy)
	if err != nil {
		return nil, fmt.Errorf("telegram: %w", err)
	}
	api, err := bot.New(token, bot.WithSkipGetMe(), bot.WithServerURL(server), bot.WithUpdatesChannelCap(0),
		bot.WithHTTPClient(pollTime, client),
		bot.WithErrorsHandler(func(err error) { log.Debug("Telegram client", "error", err) }))
	if err != nil {
		return nil, fmt.Errorf("telegram: %w", err)
	}
	return &adapter{api: api, client: client, pollURL: server + "/bot" + token + "/getUpdates", log: log}, nil
}

type adapter struct {
	api     *bot.Bot
	client  *transport.Client
	pollURL string
	log     *slog.Logger

	link transport.Link
	// rivalSeen is when another poller last interrupted ours, in Unix seconds.
	rivalSeen atomic.Int64
}

var _ interface {
	chat.Threader
	chat.Streamer
	chat.Typer
	chat.Asker
	chat.Downloader
} = (*adapter)(nil)

func (*adapter) Platform() chat.Platform { return platform }

// isPrivate relies on groups having negative IDs.
func isPrivate(c chat.Conversation) bool { return !strings.HasPrefix(string(c.Chat), "-") }

// number returns the number in an ID, or zero for no ID.
func number[ID ~string](id ID) int {
	n, _ := strconv.Atoi(string(id))
	return n
}

// idOf is the inverse of [number].
func idOf[ID ~string, N int | int64](n N) ID { return ID(strconv.FormatInt(int64(n), 10)) }

// Package feishu connects acpbot to Feishu and Lark, over their long connection.
package feishu

import (
	"cmp"
	"fmt"
	"log/slog"
	"sync/atomic"

	"github.com/acpbot/acpbot/adapters/transport"
	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/internal/config"
	"github.com/acpbot/acpbot/internal/locale"
)

const platform chat.Platform = "feishu"

// Config is the feishu section of the configuration.
type Config struct {
	config.Platform `yaml:",inline"`
	AppID           config.Secret `yaml:"app_id" env:"FEISHU_APP_ID"`
	AppSecret       config.Secret `yaml:"app_secret" env:"FEISHU_APP_SECRET"`
	// Domain is "feishu", the default, or "lark".
	Domain string `yaml:"domain"`
}

// Name implements [config.Section].
func (*Config) Name() chat.Platform { return platform }

// Validate refuses an unknown domain.
func (c *Config) Validate() error {
	if c.server() == "" {
		return locale.FeishuUnknownDomain.With(c.Domain)
	}
	return nil
}

func (c *Config) server() string {
	switch c.Domain {
	case "", "feishu":
		return "https://open.feishu.cn"
	case "lark":
		return "https://open.larksuite.com"
	}
	return ""
}

// Open returns the adapter, which is also a [chat.Threader], a [chat.Streamer], a
// [chat.Historian], a [chat.Asker] and a [chat.Downloader]. It does no I/O.
func (c *Config) Open(log *slog.Logger) (chat.Adapter, error) {
	if c.AppID == "" || c.AppSecret == "" {
		return nil, locale.FeishuNoCredentials
	}
	client, err := transport.New(c.Proxy)
	if err != nil {
		return nil, fmt.Errorf("feishu: %w", err)
	}
	return &adapter{api: newAPI(cmp.Or(c.APIURL, c.server()), string(c.AppID), string(c.AppSecret), client), log: log}, nil
}

type adapter struct {
	api *api
	log *slog.Logger

	bot    atomic.Pointer[bot]
	clicks transport.Clicks[string]
	link   transport.Link

	streams   memo[chat.MessageID, stream]
	roots     memo[topicID, chat.ThreadID]
	direct    memo[chat.ChatID, bool]
	names     memo[chat.UserID, string]
	languages memo[chat.UserID, string]
}

var _ interface {
	chat.Threader
	chat.Streamer
	chat.Historian
	chat.Asker
	chat.Downloader
} = (*adapter)(nil)

func (*adapter) Platform() chat.Platform { return platform }

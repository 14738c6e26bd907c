// Package discord connects acpbot to Discord's REST API, and to its events by the Gateway.
package discord

import (
	"cmp"
	"fmt"
	"log/slog"
	"regexp"
	"strconv"
	"sync"

	"github.com/acpbot/acpbot/adapters/transport"
	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/internal/config"
	"github.com/acpbot/acpbot/internal/locale"
)

const platform chat.Platform = "discord"

// A RoleID identifies a role of a server.
type RoleID string

// Config is the discord section of the configuration.
type Config struct {
	config.Platform `yaml:",inline"`
	Token           config.Secret `yaml:"token" env:"DISCORD_BOT_TOKEN"`
	// Roles make whoever has one of them a user, within that role's server.
	Roles []RoleID `yaml:"roles"`
}

// Name implements [config.Section].
func (*Config) Name() chat.Platform { return platform }

// Validate refuses a role's name in place of its ID.
func (c *Config) Validate() error {
	for _, role := range c.Roles {
		if _, err := strconv.ParseUint(string(role), 10, 64); err != nil {
			return locale.DiscordMalformedRole.With(string(role))
		}
	}
	return nil
}

// Open returns the adapter, which is also a [chat.Threader], a [chat.Typer], a [chat.Historian],
// a [chat.Asker], a [chat.Downloader] and a [chat.Commander]. It does no I/O.
func (c *Config) Open(log *slog.Logger) (chat.Adapter, error) {
	if !regexp.MustCompile(`^[\w.-]+$`).MatchString(string(c.Token)) {
		return nil, locale.DiscordMalformedToken
	}
	client, err := transport.New(c.Proxy)
	if err != nil {
		return nil, fmt.Errorf("discord: %w", err)
	}
	return &adapter{
		api:    newAPI(cmp.Or(c.APIURL, "https://discord.com"), string(c.Token), client),
		client: client, token: string(c.Token), roles: c.Roles, log: log,
	}, nil
}

type adapter struct {
	api    api
	client *transport.Client
	token  string
	roles  []RoleID
	log    *slog.Logger
	menu   chat.Menu

	link      transport.Link
	clicks    transport.Clicks[response]
	directory directory
	// answers are the calls that answer interactions without holding up the connection.
	answers sync.WaitGroup
}

var _ interface {
	chat.Threader
	chat.Typer
	chat.Historian
	chat.Asker
	chat.Downloader
	chat.Commander
} = (*adapter)(nil)

func (*adapter) Platform() chat.Platform { return platform }

package daemon

import (
	"github.com/acpbot/acpbot/adapters/discord"
	"github.com/acpbot/acpbot/adapters/feishu"
	"github.com/acpbot/acpbot/adapters/slack"
	"github.com/acpbot/acpbot/adapters/telegram"
	"github.com/acpbot/acpbot/internal/config"
	"github.com/acpbot/acpbot/internal/setup"
)

// Platforms returns a blank section of the configuration for each platform. It is the one place that lists them.
func Platforms() []setup.Platform {
	return []setup.Platform{
		&telegram.Config{},
		&slack.Config{},
		&feishu.Config{},
		&discord.Config{},
	}
}

// Sections is [Platforms] as package config takes them.
func Sections() []config.Section { return setup.Sections(Platforms()) }

package discord

import (
	"testing"

	"github.com/acpbot/acpbot/adapters/adaptertest"
	"github.com/acpbot/acpbot/adapters/discord/discordtest"
)

func TestContract(t *testing.T) { adaptertest.Run(t, discordtest.New, open) }

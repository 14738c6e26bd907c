package rig

import (
	"github.com/acpbot/acpbot/internal/event"
	"github.com/acpbot/acpbot/internal/gateway/api"
	"github.com/acpbot/acpbot/internal/locale"
)

// Gateway returns the running daemon's address, with the local admin's token.
func (b *Bot) Gateway() api.Address {
	b.tb.Helper()
	address, err := api.Local(b.DataDir)
	check(b.tb, err)
	return address
}

// Client returns a client of the local admin's, which outlives restarts.
func (b *Bot) Client(surface event.Surface) *api.Client {
	return &api.Client{Locate: func() (api.Address, error) { return api.Local(b.DataDir) }, Surface: surface, Language: locale.English}
}

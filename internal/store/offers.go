package store

import (
	"time"

	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/internal/event"
)

// An Offer is what a button that works once would do: run its prompts in a session
// spawned from Spec, in the one named, or else in the one bound where they were typed.
type Offer struct {
	// For is who may take the offer, besides admins.
	For chat.Person `json:"for"`
	// Unisolated offers are for admins only, and consent to harnesses without isolation.
	Unisolated bool `json:"unisolated,omitempty"`

	Spec    *Spec           `json:"spec,omitempty"`
	Session event.SessionID `json:"session,omitempty"`
	Prompts []event.Prompt  `json:"prompts,omitempty"`

	// Choices make the offer a picker instead. Each is run with the rights of whoever picks it.
	Choices []Invocation `json:"choices,omitempty"`
}

// An Invocation is a command that needs no parsing.
type Invocation struct {
	Label   string            `json:"label"`
	Command string            `json:"command"`
	Words   []string          `json:"words,omitempty"`
	Flags   map[string]string `json:"flags,omitempty"`
}

// AddOffer stores an offer under a new ID.
func (b *Batch) AddOffer(offer Offer) event.OfferID {
	id := event.NewOfferID()
	b.exec(`INSERT INTO offers VALUES (?, ?, ?)`, id, time.Now().UnixMilli(), asJSON(offer))
	return id
}

// DropOffer removes an offer that was taken or declined.
func (b *Batch) DropOffer(id event.OfferID) { b.exec(`DELETE FROM offers WHERE id = ?`, id) }

// Offer returns an offer that still stands, or [ErrNotFound].
func (s *Store) Offer(id event.OfferID) (offer Offer, err error) {
	err = s.db.QueryRow(`SELECT offer FROM offers WHERE id = ?`, id).Scan(fromJSON{&offer})
	return offer, err
}

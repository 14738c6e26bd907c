package commands

import (
	"errors"

	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/internal/event"
	"github.com/acpbot/acpbot/internal/locale"
	"github.com/acpbot/acpbot/internal/policy"
	"github.com/acpbot/acpbot/internal/present"
	"github.com/acpbot/acpbot/internal/store"
)

// offer puts a choice to the caller.
func (c *call) offer(offer store.Offer, yes, no locale.Phrase) {
	offer.For = c.caller.Person
	id, lang := c.Batch.AddOffer(offer), c.Origin.Language
	c.reply.Buttons = []chat.Button{present.Accept(yes, lang, id), present.Decline(no, lang, id)}
}

func (c *call) accept() error {
	return c.settleOffer(locale.OfferTaken, func(offer store.Offer) error {
		if offer.Unisolated {
			if c.caller.Role != policy.Admin {
				return locale.AdminsOnly
			}
			// The consent goes ahead, so that it can be read when the harness starts.
			var consent store.Batch
			consent.ConsentToNoIsolation()
			consent.Audit(c.caller.Person, store.AuditNoIsolation, offer.Session, "")
			if err := c.Store.Commit(&consent); err != nil {
				return err
			}
		}
		switch {
		case offer.Spec != nil:
			return c.launch(*offer.Spec, offer.Prompts)
		case offer.Session != "":
			return c.Sessions.Submit(c.Batch, offer.Session, offer.Prompts...)
		default:
			return c.deliver(offer.Prompts[0])
		}
	})
}

func (c *call) decline() error {
	return c.settleOffer(locale.OfferDeclined, func(store.Offer) error { return nil })
}

// settleOffer uses an offer up together with act's effects. If act refuses, the offer stands.
func (c *call) settleOffer(outcome locale.Phrase, act func(store.Offer) error) error {
	id := event.OfferID(c.word(0))
	offer, err := c.Store.Offer(id)
	if errors.Is(err, store.ErrNotFound) || offer.Choices != nil {
		return locale.OfferOver
	}
	if err != nil {
		return err
	}
	if !c.caller.Controls(offer.For) {
		return locale.NotYourOffer
	}

	m := present.Reply(c.Origin, outcome.With(present.Name(c.caller.User)))
	m.Replaces = c.Clicked.Message
	before := *c.Batch
	c.Batch.DropOffer(id)
	c.Outbox.Put(c.Batch, m)
	if err := act(offer); err != nil {
		*c.Batch = before
		return err
	}
	return nil
}

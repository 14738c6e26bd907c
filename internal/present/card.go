package present

import (
	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/internal/event"
	"github.com/acpbot/acpbot/internal/locale"
	"github.com/acpbot/acpbot/internal/outbox"
	"github.com/acpbot/acpbot/internal/policy"
)

// maxOtherOptions keeps a card's buttons within what every platform shows.
const maxOtherOptions = 12

// A card is a request that is open in a conversation.
type card struct {
	origin event.Origin
	body   string
}

func cardKey(id event.RequestID) string { return "card/" + string(id) }

func (w *Watcher) asked(e event.Asked) {
	to, lang := e.Origin.Conversation, e.Origin.Language
	w.endPassage()
	w.work(false)
	body, whole := w.describe(e, w.Outbox.Limits(to.Platform).Text)
	if w.cards == nil {
		w.cards = map[event.RequestID]card{}
	}
	w.cards[e.ID] = card{e.Origin, body}

	undeliverable := func() { w.Undeliverable(e.ID) }
	if whole != nil {
		// The file goes first, so that nobody can allow what they could not read yet.
		w.put(outbox.Message{To: to, View: chat.View{File: whole, Quiet: true}, Undeliverable: undeliverable})
	}
	view := chat.View{Markdown: body + "\n" + locale.RequestID.With(e.ID).Markdown(lang), Buttons: cardButtons(e)}
	w.put(outbox.Message{Key: cardKey(e.ID), To: to, View: view, Open: true, Undeliverable: undeliverable})
}

func cardButtons(e event.Asked) []chat.Button {
	lang := e.Origin.Language
	allow, deny := policy.AllowOption(e.Options), policy.DenyOption(e.Options)
	var buttons []chat.Button
	if allow >= 0 {
		buttons = append(buttons, button(locale.ButtonAllow, lang, chat.Primary, "approve %s", e.ID))
	}
	buttons = append(buttons, button(locale.ButtonDeny, lang, chat.Danger, "deny %s", e.ID))
	for i, option := range e.Options[:min(len(e.Options), maxOtherOptions)] {
		if i != allow && i != deny {
			label := locale.Verbatim.With(Brief(option.Name, maxLine))
			if label.Error() == "" {
				label = locale.Verbatim.With(option.Kind)
			}
			buttons = append(buttons, button(label, lang, "", "choose %s %d", e.ID, i))
		}
	}
	return buttons
}

func (w *Watcher) decided(e event.Decided) {
	if t := w.turn; t != nil && e.Outcome != event.Retired {
		t.denied = e.Outcome != event.Allowed
	}
	c, asked := w.cards[e.ID]
	if !asked {
		if e.Outcome == event.Denied && w.turn != nil {
			w.endPassage()
			w.tell(w.turn.origin, locale.DeniedByPolicy.With(w.brief(e.Title, maxLine)))
		}
		return
	}
	delete(w.cards, e.ID)
	w.work(len(w.cards) == 0)

	lines := []locale.Phrase{w.verdict(e)}
	if e.Option != "" {
		lines = append(lines, locale.ChosenOption.With(Brief(e.Option, maxLine)))
	}
	if e.Note != "" {
		lines = append(lines, locale.Note.With(Brief(e.Note, maxLine)))
	}
	text := locale.MarkdownLines(c.origin.Language, lines...)
	if e.Outcome != event.Undeliverable {
		text = c.body + "\n" + text
	}
	w.put(outbox.Message{Key: cardKey(e.ID), To: c.origin.Conversation, View: chat.View{Markdown: text}})
}

func (w *Watcher) verdict(e event.Decided) locale.Phrase {
	switch e.Outcome {
	case event.Allowed:
		return locale.AllowedBy.With(Name(e.By))
	case event.Denied:
		return locale.DeniedBy.With(Name(e.By))
	case event.Expired:
		return locale.Expired
	case event.Undeliverable:
		return locale.Undeliverable.With(w.brief(e.Title, maxLine))
	default:
		return locale.Retired
	}
}

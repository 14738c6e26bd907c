package present

import (
	"fmt"

	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/internal/event"
	"github.com/acpbot/acpbot/internal/locale"
)

// A button's action is an /acp command, so a click passes the same checks as typing does.
func button(label locale.Phrase, lang locale.Language, style chat.Style, command string, args ...any) chat.Button {
	return chat.Button{Label: label.Plain(lang), Style: style, Action: chat.Action(fmt.Sprintf(command, args...))}
}

// Accept returns the button that takes an offer.
func Accept(label locale.Phrase, lang locale.Language, offer event.OfferID) chat.Button {
	return button(label, lang, chat.Primary, "accept %s", offer)
}

// Decline returns the button that drops an offer.
func Decline(label locale.Phrase, lang locale.Language, offer event.OfferID) chat.Button {
	return button(label, lang, "", "decline %s", offer)
}

// Pick returns the button for one of a picker's choices.
func Pick(label string, offer event.OfferID, i int) chat.Button {
	return button(locale.Verbatim.With(Brief(label, maxLine)), locale.English, "", "pick %s %d", offer, i)
}

func (w *Watcher) stopButton() chat.Button {
	return button(locale.ButtonStop, w.turn.origin.Language, chat.Danger, "stop %s %d", w.session.ID, w.turn.id)
}

package present

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/acpbot/acpbot/acpclient"
	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/internal/event"
	"github.com/acpbot/acpbot/internal/locale"
	"github.com/acpbot/acpbot/internal/markdown"
)

const (
	// maxChoices leaves room for a question's other buttons. Further choices can be typed.
	maxChoices  = 18
	maxQuestion = 1000
)

// A question is the state of a card that walks through a form's fields.
type question struct {
	acpclient.Question
	filled event.Filled
}

func (w *Watcher) questioned(e event.Questioned) {
	w.openCard(e.ID, card{origin: e.Origin, question: &question{Question: e.Question}})
	w.filled(event.Filled{ID: e.ID})
}

func (w *Watcher) filled(e event.Filled) {
	c, open := w.cards[e.ID]
	if !open {
		return
	}
	q, lang := c.question, c.origin.Language
	q.filled = e
	c.body = w.answersSoFar(q, lang)
	w.cards[e.ID] = c
	w.showCard(e.ID, c.body+w.fieldInHand(q, lang), q.buttons(lang))
}

// linkable matches an address that reads the same as a link and as text.
var linkable = regexp.MustCompile(`^https?://[!#-;=?-\[\]-_a-~]+$`)

func (w *Watcher) answersSoFar(q *question, lang locale.Language) string {
	head := locale.Asks
	if q.URL != "" {
		head = locale.AsksToOpen
	}
	lines := []locale.Phrase{head.With(w.session.Agent), locale.Verbatim.With(w.brief(q.Message, maxQuestion))}
	for _, f := range q.Fields {
		if values := q.filled.Values[f.Name]; len(values) > 0 {
			names := make([]string, len(values))
			for i, value := range values {
				names[i] = value
				if j := slices.IndexFunc(f.Choices, func(c acpclient.Choice) bool { return c.ID == value }); j >= 0 {
					names[i] = cmp.Or(f.Choices[j].Name, value)
				}
			}
			lines = append(lines, locale.FieldAnswer.With(w.title(f), w.brief(strings.Join(names, ", "), maxExcerpt)))
		}
	}
	text := locale.MarkdownLines(lang, lines...)
	switch {
	case linkable.MatchString(q.URL):
		text += "\n<" + q.URL + ">"
	case q.URL != "":
		text += "\n" + markdown.Code(reveal(q.URL))
	}
	return text
}

func (w *Watcher) title(f acpclient.Field) string { return w.brief(f.Title, maxLine) }

func (w *Watcher) fieldInHand(q *question, lang locale.Language) string {
	if q.filled.At >= len(q.Fields) {
		return ""
	}
	f := q.Fields[q.filled.At]
	lines := []locale.Phrase{locale.FieldInHand.With(w.title(f))}
	if f.Description != "" {
		lines = append(lines, locale.Verbatim.With(w.brief(f.Description, maxQuestion)))
	}
	for _, choice := range f.Choices[:min(len(f.Choices), maxChoices)] {
		if choice.Description != "" {
			lines = append(lines, locale.ChoiceLine.With(w.brief(choice.Name, maxLine), w.brief(choice.Description, maxPath)))
		}
	}
	if len(f.Default) > 0 {
		lines = append(lines, locale.FieldDefault.With(w.brief(strings.Join(f.Default, ", "), maxLine)))
	}
	return "\n" + locale.MarkdownLines(lang, lines...)
}

func (q *question) complete() bool {
	return !slices.ContainsFunc(q.Fields, func(f acpclient.Field) bool { return f.CheckAll(q.filled.Values[f.Name]) != nil })
}

func (q *question) buttons(lang locale.Language) (buttons []chat.Button) {
	id := q.filled.ID
	move := func(label locale.Phrase, style chat.Style, name string) {
		buttons = append(buttons, button(label, lang, style, "fill %s %d %s", id, q.filled.At, name))
	}
	if q.filled.At < len(q.Fields) {
		f := q.Fields[q.filled.At]
		for i, choice := range f.Choices[:min(len(f.Choices), maxChoices)] {
			label := Brief(cmp.Or(choice.Name, choice.ID), maxLine)
			if slices.Contains(q.filled.Values[f.Name], choice.ID) {
				label = "✓ " + label
			}
			buttons = append(buttons, button(locale.Verbatim.With(label), lang, "", "fill %s %d choose %d", id, q.filled.At, i))
		}
		if len(f.Choices) == 0 || len(f.Choices) > maxChoices {
			move(locale.ButtonType, "", "type")
		}
		if len(q.filled.Values[f.Name]) > 0 {
			move(locale.ButtonNext, "", "next")
		} else if !f.Required {
			move(locale.ButtonSkip, "", "next")
		}
	}
	switch {
	case len(q.Fields) == 0:
		move(locale.ButtonDone, chat.Primary, "submit")
	case q.complete() && (len(q.filled.Values) > 0 || q.filled.At == len(q.Fields)):
		move(locale.ButtonSubmit, chat.Primary, "submit")
	}
	if q.filled.At > 0 {
		move(locale.ButtonAgain, "", "again")
	}
	move(locale.ButtonDecline, chat.Danger, "decline")
	move(locale.ButtonCancel, "", "dismiss")
	return buttons
}

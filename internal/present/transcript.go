package present

import (
	"fmt"
	"strings"
	"time"

	"github.com/acpbot/acpbot/acpclient"
	"github.com/acpbot/acpbot/internal/event"
	"github.com/acpbot/acpbot/internal/locale"
	"github.com/acpbot/acpbot/internal/markdown"
)

// Transcript returns a session's events as a Markdown document. Tool output and reasoning are left out.
func Transcript(key string, records []event.Record, lang locale.Language) []byte {
	var b strings.Builder
	block := func(text string) { b.WriteString("\n\n" + text + "\n\n") }
	note := func(text locale.Phrase) { block(text.Markdown(lang)) }
	prompt := func(at time.Time, p event.Prompt) {
		block(fmt.Sprintf("## %s · %s", markdown.Escape(Name(p.Origin.From)), at.Format(time.RFC3339)))
		block("> " + strings.ReplaceAll(p.Text, "\n", "\n> "))
		for _, f := range p.Files {
			block("📎 " + markdown.Code(f.Name))
		}
	}
	b.WriteString("# " + key)
	for _, r := range records {
		switch e := r.Event.(type) {
		case event.TurnStarted:
			prompt(r.At, e.Prompt)
		case event.Steered:
			prompt(r.At, e.Prompt)
		case event.Text:
			b.WriteString(e.Text)
		case event.Aside:
			block(e.Text)
		case event.Notice:
			block(e.Text)
		case event.Attached:
			block("📎 " + markdown.Code(e.Name))
		case event.Tool:
			if e.Call.Status == acpclient.Completed || e.Call.Status == acpclient.Failed {
				block("🔧 " + markdown.Code(e.Call.Title))
			}
		case event.Asked:
			block(markdown.Fence(detailOf(e.Call)))
		case event.Questioned:
			block("❓ " + markdown.Escape(e.Question.Message))
		case event.Decided:
			block(strings.TrimSpace(fmt.Sprintf("%s: **%s** %s", markdown.Code(e.Title), e.Outcome, markdown.Escape(Name(e.By)))))
		case event.Refreshed:
			note(locale.Refreshed.With(key, e.Dir))
		case event.TurnEnded:
			if e.Failure != nil {
				block(markdown.Code(e.Failure.Error()))
			} else if e.Stop != "" {
				note(stopped(e, 0))
			}
		}
	}
	return []byte(strings.ReplaceAll(strings.TrimSpace(b.String()), "\n\n\n\n", "\n\n") + "\n")
}

package commands

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/internal/event"
	"github.com/acpbot/acpbot/internal/locale"
	"github.com/acpbot/acpbot/internal/policy"
	"github.com/acpbot/acpbot/internal/present"
	"github.com/acpbot/acpbot/internal/store"
)

const (
	// MaxPrompt is the longest prompt, in bytes.
	MaxPrompt = 1 << 20
	// maxPromptAge is how long after it was typed a prompt still runs unasked.
	maxPromptAge = time.Hour
)

// Prompt serves a message that is no command.
func (e *Env) Prompt(ctx context.Context, r Request, m chat.Message) Reply {
	if where := r.Origin.Conversation; !r.Origin.Direct && !m.Mentioned && e.Bound(where) == "" {
		if binding, _ := e.standing(where); binding == nil {
			return Reply{}
		}
	}
	return e.serve(ctx, r, func(c *call) error {
		if c.caller.Role == policy.Stranger {
			return c.turnAway()
		}
		files, transcripts := c.takeIn(m.Attachments)
		if len(m.Attachments) > 0 && c.ctx.Err() != nil {
			return locale.HostClosed
		}
		m.Text = strings.Join(slices.DeleteFunc(append([]string{m.Text}, transcripts...), isBlank), "\n\n")
		switch {
		case m.Text != "" || len(files) > 0:
		case len(m.Attachments) > 0:
			return nil // the sender has been told why
		case m.Quote == "":
			return locale.EmptyPrompt
		}
		p := event.Prompt{Origin: c.Origin, Text: quoted(m), Files: files}
		if len(p.Text) > MaxPrompt {
			return locale.PromptTooLong
		}
		if age := time.Since(c.At); age > maxPromptAge {
			c.say(locale.StalePrompt.With(present.Duration(age)))
			c.offer(store.Offer{Prompts: []event.Prompt{p}}, locale.ButtonRun, locale.ButtonDiscard)
			return nil
		}
		return c.deliver(p)
	})
}

func isBlank(text string) bool { return strings.TrimSpace(text) == "" }

// quoted returns a message's text after what it replies to. A slash command must stay first, and goes alone.
func quoted(m chat.Message) string {
	if m.Quote == "" || strings.HasPrefix(m.Text, "/") {
		return m.Text
	}
	return "> " + strings.ReplaceAll(m.Quote, "\n", "\n> ") + "\n\n" + m.Text
}

// deliver gives a prompt to the session bound where it was typed, or to a new one.
func (c *call) deliver(p event.Prompt) error {
	if id := c.Bound(p.Origin.Conversation); id != "" {
		return c.Sessions.Submit(c.Batch, id, p)
	}
	if binding, bound := c.standing(p.Origin.Conversation); binding != nil {
		return c.startStanding(binding, bound, p)
	}
	return c.start(spawning{origin: p.Origin, prompt: &p})
}

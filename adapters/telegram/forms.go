package telegram

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strings"

	"github.com/go-telegram/bot"
	"github.com/go-telegram/bot/models"

	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/internal/markdown"
)

// A form is a message that forces a reply. A reply quotes it, links included, so a link
// carries all that is needed to read the reply, and the adapter remembers nothing.
const (
	// formLink is followed by "CARD.ACTION.SEAL", the last two in hexadecimal.
	formLink = "https://t.me/?acpbot_form="
	// replyRef begins the Ref of a click that is a reply. The reply's ID follows.
	replyRef = "reply:"
)

func (a *adapter) Ask(ctx context.Context, in chat.Conversation, click chat.Click, form chat.Form) error {
	link := a.sealedLink(in.Chat, form.For, click.Message, form.Action)
	_, err := a.api.SendMessage(ctx, &bot.SendMessageParams{
		ChatID: string(in.Chat), MessageThreadID: number(in.Thread),
		// The bell is how Telegram knows whose client must open the reply.
		Text:      withBell(a.inert(form.Title)+` <a href="`+link+`">✏️</a>`, form.For),
		ParseMode: models.ParseModeHTML, LinkPreviewOptions: noPreview,
		ReplyMarkup:     &models.ForceReply{ForceReply: true, Selective: true},
		ReplyParameters: &models.ReplyParameters{MessageID: number(click.Message), AllowSendingWithoutReply: true},
	})
	if err != nil {
		return a.translate(err)
	}
	if err := a.Toast(ctx, in, click, ""); err != nil {
		a.log.Debug("a form is open, but its click got no answer", "error", err)
	}
	return nil
}

// inert returns the markup for a short plain text.
func (a *adapter) inert(text string) string {
	return strings.Join(a.Render(markdown.Escape(markdown.Shorten(text, maxToast))), " ")
}

// sealedLink is signed because a harness writes links too, and must not turn a reply into a click.
func (a *adapter) sealedLink(in chat.ChatID, user chat.UserID, card chat.MessageID, action chat.Action) string {
	link := fmt.Sprintf("%s%s.%x.", formLink, card, action)
	seal := hmac.New(sha256.New, []byte(a.api.Token()))
	seal.Write(fmt.Appendf(nil, "%s %s %s", in, user, link))
	return link + hex.EncodeToString(seal.Sum(nil)[:16])
}

// asSubmission turns a text into a click if it replies to a form that was opened for its sender.
func (a *adapter) asSubmission(event chat.Event, m *models.Message) chat.Event {
	if event.Message == nil || m.Text == "" || m.ReplyToMessage == nil {
		return event
	}
	for _, e := range m.ReplyToMessage.Entities {
		var card int
		var action []byte
		if _, err := fmt.Sscanf(e.URL, formLink+"%d.%x.", &card, &action); err != nil {
			continue
		}
		click := chat.Click{
			Ref: replyRef + string(event.Message.ID), Message: idOf[chat.MessageID](card),
			Action: chat.Action(action), Text: bodyOf(m).typed(0),
		}
		if hmac.Equal([]byte(e.URL), []byte(a.sealedLink(event.Conversation.Chat, event.From.ID, click.Message, click.Action))) {
			event.Message, event.Click = nil, &click
			break
		}
	}
	return event
}

// answerReply stands in for a toast, which only the press of a button can get.
func (a *adapter) answerReply(ctx context.Context, reply chat.MessageRef, text string) error {
	markup := a.inert(text)
	if markup == "" {
		return a.React(ctx, reply)
	}
	_, err := a.Send(ctx, reply.Conversation, chat.Part{Text: markup, ReplyTo: reply.ID})
	return err
}

package feishu

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"time"

	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/internal/locale"
	"github.com/acpbot/acpbot/internal/markdown"
)

// clickPatience leaves half a second of Feishu's three for the way there and back.
const clickPatience = 2500 * time.Millisecond

func (a *adapter) clickOf(ctx context.Context, e envelope) (chat.Event, error) {
	var c struct {
		Operator openID
		Action   struct {
			Value buttonValue
			Form  struct{ Text string } `json:"form_value"`
		}
		Context struct {
			Message chat.MessageID `json:"open_message_id"`
			Chat    chat.ChatID    `json:"open_chat_id"`
		}
	}
	if err := json.Unmarshal(e.Event, &c); err != nil || c.Operator == "" || c.Context.Chat == "" || c.Action.Value.Action == "" {
		return chat.Event{}, errors.Join(errMalformed, err)
	}
	value := c.Action.Value
	return chat.Event{
		ID: e.Header.ID, Conversation: chat.Conversation{Platform: platform, Chat: c.Context.Chat, Thread: value.Thread},
		Direct: a.isDirect(ctx, c.Context.Chat), From: a.user(chat.UserID(c.Operator)), At: time.Now(),
		Click: &chat.Click{Ref: string(e.Header.ID), Message: cmp.Or(value.Opener, c.Context.Message), Action: value.Action, Text: c.Action.Form.Text},
	}, nil
}

// isDirect asks about a chat in which no one has written since the start. In doubt it is a group, which shows less.
func (a *adapter) isDirect(ctx context.Context, id chat.ChatID) bool {
	if direct, ok := a.direct.get(id); ok {
		return direct
	}
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	var found struct {
		Mode string `json:"chat_mode"`
	}
	if err := a.api.call(ctx, http.MethodGet, "im/v1/chats/"+url.PathEscape(string(id)), nil, &found); err != nil {
		a.log.Warn("cannot tell a Feishu DM from a group", "chat", id, "error", err)
		return false
	}
	a.direct.put(id, found.Mode == "p2p")
	return found.Mode == "p2p"
}

// toastData returns what the acknowledgement of a click carries.
func toastData(text string) []byte {
	type toast struct {
		Type    string `json:"type"`
		Content string `json:"content"`
	}
	var answer struct {
		Toast toast `json:"toast,omitzero"`
	}
	if text != "" {
		answer.Toast = toast{"info", markdown.Shorten(text, maxToast)}
	}
	return []byte(encode(answer))
}

// Toast shows nothing once the click's deadline has passed.
func (a *adapter) Toast(_ context.Context, _ chat.Conversation, click chat.Click, text string) error {
	_, err := a.clicks.Answer(click.Ref, text)
	return err
}

// Ask sends the form as a card of its own: one in the acknowledgement would take the place of the buttons.
func (a *adapter) Ask(ctx context.Context, in chat.Conversation, click chat.Click, form chat.Form) error {
	acknowledged := a.Toast(ctx, in, click, "")
	submit := locale.FeishuSubmit.Plain(locale.Choose(a.user(form.For).Language))
	card := formCard(form.Title, submit, buttonValue{Action: form.Action, Thread: in.Thread, Opener: click.Message})
	_, err := a.post(ctx, in, chat.Part{Key: "form " + click.Ref, ReplyTo: click.Message}, typeCard, encode(card))
	return errors.Join(err, acknowledged)
}

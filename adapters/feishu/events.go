package feishu

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/acpbot/acpbot/chat"
)

// An envelope is the payload of an event's frame.
type envelope struct {
	Header struct {
		ID   chat.EventID `json:"event_id"`
		Type string       `json:"event_type"`
	}
	Event json.RawMessage
}

const typeClick = "card.action.trigger"

// eventsOf translates anything but a click.
func (a *adapter) eventsOf(ctx context.Context, e envelope) ([]chat.Event, error) {
	switch e.Header.Type {
	case "im.message.receive_v1":
		return a.received(ctx, e.Event)
	case "im.chat.disbanded_v1", "im.chat.member.bot.deleted_v1":
		var gone header
		if err := json.Unmarshal(e.Event, &gone); err != nil || gone.Chat == "" {
			return nil, errors.Join(errMalformed, err)
		}
		return []chat.Event{{
			ID: e.Header.ID, Conversation: chat.Conversation{Platform: platform, Chat: gone.Chat}, At: time.Now(), Deleted: &chat.Deleted{},
		}}, nil
	}
	return nil, nil
}

var clientLocale = regexp.MustCompile(`LarkLocale/([\w-]+)`)

func (a *adapter) received(ctx context.Context, data []byte) ([]chat.Event, error) {
	var e struct {
		Sender struct {
			ID   openID `json:"sender_id"`
			Type string `json:"sender_type"`
		}
		Message struct {
			header
			ChatType  string `json:"chat_type"`
			Type      string `json:"message_type"`
			Content   string
			Mentions  []mention
			UserAgent string `json:"user_agent"`
		}
	}
	if err := json.Unmarshal(data, &e); err != nil {
		return nil, fmt.Errorf("%w: %w", errMalformed, err)
	}
	if match := clientLocale.FindStringSubmatch(e.Message.UserAgent); match != nil {
		a.languages.put(chat.UserID(e.Sender.ID), strings.ReplaceAll(match[1], "_", "-"))
	}
	m := message{header: e.Message.header, Type: e.Message.Type, Mentions: e.Message.Mentions, Sender: sender{ID: e.Sender.ID, Type: e.Sender.Type}}
	m.Body.Content = e.Message.Content
	return a.eventOf(ctx, m, e.Message.ChatType == "p2p")
}

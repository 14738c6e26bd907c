package slack

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"time"

	"github.com/acpbot/acpbot/chat"
)

// decode returns the event in an envelope's payload, or nil if it holds none that matters.
func (a *adapter) decode(ctx context.Context, me chat.UserID, e envelope) (*chat.Event, error) {
	switch e.Type {
	case "events_api":
		return a.decodeEvent(ctx, me, e.Payload)
	case "slash_commands":
		return a.decodeCommand(ctx, e.Payload)
	case "interactive":
		return a.decodeInteraction(ctx, e.Payload)
	}
	return nil, nil
}

var errIncomplete = errors.New("the event does not say who did what, or where")

func (a *adapter) decodeEvent(ctx context.Context, me chat.UserID, payload []byte) (*chat.Event, error) {
	var callback struct {
		ID    chat.EventID `json:"event_id"`
		Event struct {
			message
			Type     string      `json:"type"`
			Channel  chat.ChatID `json:"channel"`
			Previous message     `json:"previous_message"`
			Upload   *bool       `json:"upload"`
			Edited   *struct{}   `json:"edited"`
		} `json:"event"`
	}
	if err := json.Unmarshal(payload, &callback); err != nil {
		return nil, err
	}
	e := callback.Event
	switch {
	case e.Type != "message" && e.Type != "app_mention":
		return nil, nil
	case e.Channel == "":
		return nil, errIncomplete
	case e.Subtype == "message_deleted" && e.Previous.TS != "" && string(e.Previous.ThreadTS) == e.Previous.TS:
		thread := conversation(e.Channel, e.Previous.ThreadTS, "")
		a.deleted.Store(thread, true)
		return &chat.Event{ID: callback.ID, Conversation: thread, At: time.Now(), Deleted: &chat.Deleted{}}, nil
	case !e.isFromPerson() || e.User == me || e.Edited != nil:
		return nil, nil
	case e.Type == "app_mention" && e.Upload != nil && len(e.Files) == 0:
		return nil, nil // Its twin, the message, has the files.
	}
	event := a.messageEvent(ctx, me, e.Channel, e.message)
	return &event, nil
}

func (a *adapter) decodeCommand(ctx context.Context, payload []byte) (*chat.Event, error) {
	var command struct {
		Channel chat.ChatID `json:"channel_id"`
		User    chat.UserID `json:"user_id"`
		Text    string      `json:"text"`
		Trigger string      `json:"trigger_id"`
	}
	if err := json.Unmarshal(payload, &command); err != nil {
		return nil, err
	}
	if command.Channel == "" || command.User == "" || command.Trigger == "" {
		return nil, errIncomplete
	}
	in := conversation(command.Channel, "", "")
	// The app has one command, whatever a workspace has renamed it to.
	text := strings.TrimSpace("/acp " + a.typed(ctx, command.Text))
	return &chat.Event{
		ID: chat.EventID(command.Trigger), Conversation: in, Direct: isDirect(in), From: a.user(ctx, command.User),
		At: time.Now(), Message: &chat.Message{Text: text, Mentioned: true},
	}, nil
}

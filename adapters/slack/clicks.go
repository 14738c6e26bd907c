package slack

import (
	"context"
	"encoding/json"
	"strings"
	"time"

	"github.com/slack-go/slack"

	"github.com/acpbot/acpbot/chat"
)

// field names the block and the input of a form.
const field = "text"

// An origin travels with a form, so that its answer needs no memory of the click.
type origin struct {
	Channel chat.ChatID    `json:"channel_id"`
	Thread  chat.ThreadID  `json:"thread_ts"`
	Message chat.MessageID `json:"message_ts"`
	Action  chat.Action    `json:"action"`
}

type interaction struct {
	Type    string `json:"type"`
	Trigger string `json:"trigger_id"`
	User    struct {
		ID chat.UserID `json:"id"`
	} `json:"user"`
	Container origin `json:"container"`
	Actions   []struct {
		Value chat.Action `json:"value"`
	} `json:"actions"`
	View struct {
		Origin string `json:"private_metadata"`
		State  struct {
			Values map[string]map[string]struct {
				Value string `json:"value"`
			} `json:"values"`
		} `json:"state"`
	} `json:"view"`
}

func (a *adapter) decodeInteraction(ctx context.Context, payload []byte) (*chat.Event, error) {
	var i interaction
	if err := json.Unmarshal(payload, &i); err != nil {
		return nil, err
	}
	from := i.Container
	switch {
	case i.Type == "block_actions" && len(i.Actions) > 0:
		from.Action = i.Actions[0].Value
	case i.Type != "view_submission":
		return nil, nil
	case json.Unmarshal([]byte(i.View.Origin), &from) != nil:
		return nil, errIncomplete
	}
	if from.Channel == "" || from.Action == "" || i.User.ID == "" || i.Trigger == "" {
		return nil, errIncomplete
	}
	in := conversation(from.Channel, from.Thread, string(from.Message))
	return &chat.Event{
		ID: chat.EventID(i.Trigger), Conversation: in, Direct: isDirect(in), From: a.user(ctx, i.User.ID), At: time.Now(),
		Click: &chat.Click{
			Ref: string(i.User.ID) + " " + i.Trigger, Message: from.Message, Action: from.Action,
			Text: i.View.State.Values[field][field].Value,
		},
	}, nil
}

func (a *adapter) Toast(ctx context.Context, in chat.Conversation, click chat.Click, text string) error {
	defer a.release(click)
	if text == "" {
		return nil
	}
	user, _, _ := strings.Cut(click.Ref, " ")
	_, err := a.api.PostEphemeralContext(ctx, string(in.Chat), user, inThread(in), plain(text))
	return translate(err)
}

func (a *adapter) Ask(ctx context.Context, in chat.Conversation, click chat.Click, form chat.Form) error {
	defer a.release(click)
	from, err := json.Marshal(origin{in.Chat, in.Thread, click.Message, form.Action})
	if err != nil {
		return err
	}
	input := slack.NewPlainTextInputBlockElement(nil, field).WithMultiline(true)
	_, trigger, _ := strings.Cut(click.Ref, " ")
	_, err = a.api.OpenViewContext(ctx, trigger, slack.ModalViewRequest{
		// A modal's own title takes 24 characters, so the question goes over the field.
		Type: slack.VTModal, Title: label("acpbot", maxLabel), Submit: label("OK", maxLabel), PrivateMetadata: string(from),
		Blocks: slack.Blocks{BlockSet: []slack.Block{slack.NewInputBlock(field, label(form.Title, maxFormLabel), nil, input)}},
	})
	return translate(err)
}

// release acknowledges a click, which ends the client's spinner.
func (a *adapter) release(click chat.Click) {
	_, _ = a.clicks.Answer(click.Ref, struct{}{}) // A broken connection is Run's to notice.
}

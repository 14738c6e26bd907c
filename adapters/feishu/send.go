package feishu

import (
	"context"
	"errors"
	"net/http"

	"github.com/google/uuid"

	"github.com/acpbot/acpbot/adapters/transport"
	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/internal/locale"
)

// outgoing is the body of a send, a reply or an edit.
type outgoing struct {
	Chat     chat.ChatID `json:"receive_id,omitempty"`
	Type     string      `json:"msg_type,omitempty"`
	Content  string      `json:"content"`
	InThread bool        `json:"reply_in_thread,omitempty"`
	UUID     string      `json:"uuid,omitempty"`
}

const typeCard = "interactive"

func (a *adapter) Send(ctx context.Context, to chat.Conversation, part chat.Part) (chat.MessageID, error) {
	if part.File != nil {
		return a.sendFile(ctx, to, part)
	}
	var id chat.MessageID
	err := a.withCard(to, part, func(card string) (err error) {
		id, err = a.postCard(ctx, to, part, card)
		return err
	})
	return id, err
}

// postCard sends a card. Feishu answers a repeated key with the first message as it was, and does not say so.
func (a *adapter) postCard(ctx context.Context, to chat.Conversation, part chat.Part, card string) (chat.MessageID, error) {
	sent, err := a.post(ctx, to, part, typeCard, card)
	if err != nil || !part.Repeat {
		return sent.ID, err
	}
	if err := a.Edit(ctx, chat.MessageRef{Conversation: to, ID: sent.ID}, part); err != nil && !errors.Is(err, chat.ErrMessageGone) {
		return "", err
	}
	return sent.ID, nil
}

// post sends a message. The only way into a topic is to reply to one of its messages.
func (a *adapter) post(ctx context.Context, to chat.Conversation, part chat.Part, kind, content string) (sent header, err error) {
	body := outgoing{Type: kind, Content: content, InThread: to.Thread != ""}
	if part.Key != "" {
		body.UUID = uuid.NewSHA1(uuid.Nil, []byte(to.String()+" "+part.Key)).String()
	}
	if part.ReplyTo != "" {
		err = a.api.call(ctx, http.MethodPost, messagePath(part.ReplyTo)+"/reply", body, &sent)
		if !refused(err, codeRecalled, codeDeleted, codeBadParameter, codeInvisible, codeWrongType, codeSelfDestructs) {
			return sent, err
		}
	}
	if to.Thread != "" {
		err = a.api.call(ctx, http.MethodPost, messagePath(chat.MessageID(to.Thread))+"/reply", body, &sent)
		return sent, topicGone(err)
	}
	body.Chat = to.Chat
	err = a.api.call(ctx, http.MethodPost, "im/v1/messages?receive_id_type=chat_id", body, &sent)
	return sent, err
}

func (a *adapter) Edit(ctx context.Context, message chat.MessageRef, part chat.Part) error {
	if s, ok := a.streams.get(message.ID); ok {
		return a.endStream(ctx, s, message, part)
	}
	return a.withCard(message.Conversation, part, func(card string) error {
		err := a.api.call(ctx, http.MethodPatch, messagePath(message.ID), outgoing{Content: card}, nil)
		if !refused(err, codeBadParameter) {
			return err
		}
		// The message once streamed, and so its card belongs to CardKit.
		id, err := a.cardOf(ctx, message.ID)
		if err != nil {
			return err
		}
		return a.replaceCard(ctx, id, card)
	})
}

func (a *adapter) Delete(ctx context.Context, message chat.MessageRef) error {
	a.streams.forget(message.ID)
	err := a.api.call(ctx, http.MethodDelete, messagePath(message.ID), nil, nil)
	if errors.Is(err, chat.ErrMessageGone) {
		return nil
	}
	return err
}

func (a *adapter) React(ctx context.Context, message chat.MessageRef) error {
	var body struct {
		Reaction struct {
			Emoji string `json:"emoji_type"`
		} `json:"reaction_type"`
	}
	body.Reaction.Emoji = "OnIt"
	return a.api.call(ctx, http.MethodPost, messagePath(message.ID)+"/reactions", body, nil)
}

// OpenThread replies with the title, since a topic has none and begins with its first reply.
func (a *adapter) OpenThread(ctx context.Context, under chat.MessageRef, title string) (chat.Conversation, error) {
	in := under.Conversation.Parent()
	heading := encode(newCard(element{Tag: "div", Text: plainText(transport.Label(title, maxLabel))}))
	if under.ID == "" {
		opener, err := a.post(ctx, in, chat.Part{}, typeCard, heading)
		if err != nil {
			return chat.Conversation{}, err
		}
		under.ID = opener.ID
	}
	in.Thread = chat.ThreadID(under.ID)
	first, err := a.post(ctx, in, chat.Part{Key: "topic"}, typeCard, heading)
	if refused(err, codeNoThreads, codeAggregated) {
		return chat.Conversation{}, &chat.NoThreadsError{Reason: locale.FeishuNoThreads}
	} else if err != nil {
		return chat.Conversation{}, err
	}
	// Under a reply, the topic's root may be the start of the chain.
	if first.Root != "" {
		in.Thread = chat.ThreadID(first.Root)
	}
	a.roots.put(first.Topic, in.Thread)
	return in, nil
}

package feishu

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"github.com/acpbot/acpbot/adapters/transport"
	"github.com/acpbot/acpbot/chat"
)

// streamLife is a little under the ten minutes after which Feishu ends a stream, not always with an error.
const streamLife = 9*time.Minute + 30*time.Second

type cardID string

func (id cardID) path() string { return "cardkit/v1/cards/" + url.PathEscape(string(id)) }

// A stream is a CardKit card in streaming mode.
type stream struct {
	card     cardID
	began    time.Time
	sequence int64
}

// cardData is a card as CardKit takes it.
type cardData struct {
	Type string `json:"type"`
	Data string `json:"data"`
}

type cardRef struct {
	ID cardID `json:"card_id"`
}

func (*adapter) CanStream(chat.Conversation) bool { return true }

func (a *adapter) Stream(ctx context.Context, to chat.Conversation, id chat.MessageID, part chat.Part) (chat.MessageID, error) {
	if id == "" {
		return a.beginStream(ctx, to, part)
	}
	message := chat.MessageRef{Conversation: to, ID: id}
	s, ok := a.streams.get(id)
	if !ok {
		return id, a.Edit(ctx, message, part)
	}
	if time.Since(s.began) > streamLife {
		return "", a.abandon(ctx, message)
	}
	s.sequence++
	a.streams.put(id, s)
	err := a.api.call(ctx, http.MethodPut, s.card.path()+"/elements/"+textElement+"/content", struct {
		Content  string `json:"content"`
		Sequence int64  `json:"sequence"`
	}{part.Text, s.sequence}, nil)
	switch {
	case refused(err, codeStreamTimedOut, codeStreamClosed):
		return "", a.abandon(ctx, message)
	case errors.Is(err, chat.ErrRejected):
		return id, a.endStream(ctx, s, message, part)
	}
	return id, err
}

func (a *adapter) beginStream(ctx context.Context, to chat.Conversation, part chat.Part) (chat.MessageID, error) {
	c := richCard(to, part)
	c.Config.Streaming = true
	var created cardRef
	began := time.Now()
	err := a.api.call(ctx, http.MethodPost, "cardkit/v1/cards", cardData{"card_json", encode(c)}, &created)
	if errors.Is(err, chat.ErrRejected) {
		return a.Send(ctx, to, part) // Without CardKit, the text grows by edits.
	} else if err != nil {
		return "", err
	}
	id, err := a.postCard(ctx, to, part, encode(struct {
		Type string  `json:"type"`
		Data cardRef `json:"data"`
	}{"card", created}))
	if refused(err, codeBadCard) {
		return a.Send(ctx, to, part)
	}
	// A repeat may show the card of an earlier attempt.
	if err == nil && !part.Repeat {
		a.streams.put(id, stream{card: created.ID, began: began})
	}
	return id, err
}

// endStream replaces the card with one that is not in streaming mode.
func (a *adapter) endStream(ctx context.Context, s stream, message chat.MessageRef, part chat.Part) error {
	if time.Since(s.began) > streamLife {
		return a.abandon(ctx, message)
	}
	err := a.replaceCard(ctx, s.card, encode(richCard(message.Conversation, part)))
	if errors.Is(err, chat.ErrRejected) {
		return a.abandon(ctx, message)
	}
	if err == nil || errors.Is(err, chat.ErrMessageGone) {
		a.streams.forget(message.ID)
	}
	return err
}

// abandon has a stream's text sent anew, and recalls the card so that the text shows once.
func (a *adapter) abandon(ctx context.Context, message chat.MessageRef) error {
	if err := a.Delete(ctx, message); err != nil {
		a.log.Warn("an ended stream stays in the chat", "conversation", message.Conversation, "error", err)
	}
	return fmt.Errorf("%w: its stream has ended", chat.ErrMessageGone)
}

// cardOf makes a deprecated call. Feishu's advice is to keep the ID from the card's creation, and streams
// do, but that does not outlast them or a restart. Should the call be withdrawn, the text is sent anew.
func (a *adapter) cardOf(ctx context.Context, id chat.MessageID) (cardID, error) {
	var found cardRef
	err := a.api.call(ctx, http.MethodPost, "cardkit/v1/cards/id_convert", struct {
		ID chat.MessageID `json:"message_id"`
	}{id}, &found)
	if answer, ok := errors.AsType[*transport.StatusError](err); ok && answer.Status == http.StatusNotFound || errors.Is(err, chat.ErrRejected) {
		return "", fmt.Errorf("%w: %s", chat.ErrMessageGone, err.Error())
	}
	return found.ID, err
}

func (a *adapter) replaceCard(ctx context.Context, id cardID, card string) error {
	return a.api.call(ctx, http.MethodPut, id.path(), struct {
		Card     cardData `json:"card"`
		Sequence int64    `json:"sequence"`
	}{cardData{"card_json", card}, sequenceNow()}, nil)
}

// sequenceNow numbers a card's update from the clock, so that it also follows those of
// an earlier run, and all of a stream's, which count from one. It fits 31 bits until 2088.
func sequenceNow() int64 { return time.Now().Unix() - 1_600_000_000 }

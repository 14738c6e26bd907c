package discord

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/bwmarrin/discordgo"

	"github.com/acpbot/acpbot/adapters/transport"
	"github.com/acpbot/acpbot/chat"
)

// A post is the body of a message. Make one with newPost: without its allowed_mentions, text pings.
type post struct {
	Content      string                 `json:"content"`
	Components   []discordgo.ActionsRow `json:"components"`
	Mentions     allowedMentions        `json:"allowed_mentions"`
	Flags        discordgo.MessageFlags `json:"flags"`
	Nonce        string                 `json:"nonce,omitempty"`
	EnforceNonce bool                   `json:"enforce_nonce,omitempty"`
	Reference    *reference             `json:"message_reference,omitempty"`
}

type allowedMentions struct {
	Parse [0]string     `json:"parse"`
	Users []chat.UserID `json:"users,omitempty"`
}

type reference struct {
	Message       chat.MessageID `json:"message_id"`
	FailIfMissing bool           `json:"fail_if_not_exists"`
}

func newPost(part chat.Part) post {
	p := post{Content: part.Text, Components: []discordgo.ActionsRow{}, Flags: discordgo.MessageFlagsSuppressEmbeds}
	if part.Notify != "" {
		p.Content += "\n<@" + string(part.Notify) + ">"
		p.Mentions.Users = []chat.UserID{part.Notify}
	}
	for buttons := range slices.Chunk(part.Buttons, buttonsInRow) {
		var row discordgo.ActionsRow
		for _, b := range buttons {
			row.Components = append(row.Components, discordgo.Button{Label: transport.Label(b.Label, maxLabel), CustomID: string(b.Action), Style: styleOf(b)})
		}
		p.Components = append(p.Components, row)
	}
	return p
}

func styleOf(b chat.Button) discordgo.ButtonStyle {
	switch b.Style {
	case chat.Primary:
		return discordgo.PrimaryButton
	case chat.Danger:
		return discordgo.DangerButton
	}
	return discordgo.SecondaryButton
}

// codeReplyNeedsHistory refuses a reply by a bot that may not read the channel's history.
const codeReplyNeedsHistory = 160002

func (a *adapter) Send(ctx context.Context, to chat.Conversation, part chat.Part) (chat.MessageID, error) {
	p := newPost(part)
	if part.Key != "" {
		sum := sha256.Sum256([]byte(to.String() + " " + part.Key))
		p.Nonce, p.EnforceNonce = hex.EncodeToString(sum[:12]), true
	}
	if part.Quiet {
		p.Flags |= discordgo.MessageFlagsSuppressNotifications
	}
	if part.ReplyTo != "" {
		p.Reference = &reference{Message: part.ReplyTo}
	}
	var sent posted
	var err error
	if path := channelOf(to).path() + "/messages"; part.File != nil {
		err = a.upload(ctx, path, p, part.File, &sent)
	} else {
		err = a.api.call(ctx, http.MethodPost, path, p, &sent)
	}
	if part.ReplyTo != "" && refused(err, codeReplyNeedsHistory, discordgo.ErrCodeInvalidFormBody) {
		part.ReplyTo = ""
		return a.Send(ctx, to, part)
	}
	// Discord answers a repeated nonce with the first message as it was, which an earlier run may have sent.
	if err == nil && part.File == nil && !sent.shows(p) {
		if err := a.Edit(ctx, chat.MessageRef{Conversation: to, ID: sent.ID}, part); err != nil && !errors.Is(err, chat.ErrMessageGone) {
			return "", err
		}
	}
	return sent.ID, err
}

// posted is Discord's answer to a post.
type posted struct {
	ID      chat.MessageID    `json:"id"`
	Content string            `json:"content"`
	Rows    []json.RawMessage `json:"components"`
}

func (m posted) shows(p post) bool {
	return strings.TrimSpace(m.Content) == strings.TrimSpace(p.Content) && len(m.Rows) == len(p.Components)
}

func (a *adapter) Edit(ctx context.Context, message chat.MessageRef, part chat.Part) error {
	err := a.change(ctx, http.MethodPatch, message, "", newPost(part))
	if refused(err, discordgo.ErrCodeUnknownMessage, discordgo.ErrCodeCannotEditFromAnotherUser,
		discordgo.ErrCodeMaximumNumberOfEditsToMessagesOlderThanOneHourReached) {
		return fmt.Errorf("%w: Discord lets the bot edit no message %s", chat.ErrMessageGone, message.ID)
	}
	return err
}

func (a *adapter) Delete(ctx context.Context, message chat.MessageRef) error {
	if err := a.change(ctx, http.MethodDelete, message, "", nil); !refused(err, discordgo.ErrCodeUnknownMessage) {
		return err
	}
	return nil
}

func (a *adapter) React(ctx context.Context, message chat.MessageRef) error {
	return a.change(ctx, http.MethodPut, message, "/reactions/"+url.PathEscape("👀")+"/@me", nil)
}

// change makes a call on a message, and reopens its thread if that was archived. A send does so by itself.
func (a *adapter) change(ctx context.Context, method string, message chat.MessageRef, suffix string, body any) error {
	in := channelOf(message.Conversation).path()
	path := in + "/messages/" + url.PathEscape(string(message.ID)) + suffix
	if err := a.api.call(ctx, method, path, body, nil); !refused(err, discordgo.ErrCodePerformedOperationOnArchivedThread) {
		return err
	}
	if err := a.api.call(ctx, http.MethodPatch, in, discordgo.ChannelEdit{Archived: new(false)}, nil); err != nil {
		return err
	}
	return a.api.call(ctx, method, path, body, nil)
}

func (a *adapter) Typing(ctx context.Context, in chat.Conversation) error {
	return a.api.call(ctx, http.MethodPost, channelOf(in).path()+"/typing", nil, nil)
}

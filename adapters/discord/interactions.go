package discord

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/bwmarrin/discordgo"

	"github.com/acpbot/acpbot/adapters/transport"
	"github.com/acpbot/acpbot/chat"
)

const (
	// answerWindow is how long Discord waits for the first answer to an interaction.
	answerWindow  = 3 * time.Second
	clickPatience = answerWindow / 2
	// servedMemory is how many interactions are remembered, in case one is delivered again.
	servedMemory = 256
)

type interaction struct {
	ID          string                    `json:"id"`
	Application string                    `json:"application_id"`
	Token       string                    `json:"token"`
	Type        discordgo.InteractionType `json:"type"`
	Guild       guildID                   `json:"guild_id"`
	Channel     channelID                 `json:"channel_id"`
	Member      member                    `json:"member"`
	User        user                      `json:"user"`
	Locale      string                    `json:"locale"`
	Message     struct {
		ID chat.MessageID `json:"id"`
	} `json:"message"`
	Data struct {
		argument
		Action chat.Action `json:"custom_id"`
		Rows   []struct {
			Inputs []struct {
				Value string `json:"value"`
			} `json:"components"`
		} `json:"components"`
	} `json:"data"`
}

// A response is the first answer to an interaction. The zero value shows nothing.
type response struct {
	Type discordgo.InteractionResponseType `json:"type"`
	Data any                               `json:"data,omitempty"`
}

// private returns a message that only the person who acted sees.
func private(markup string) post {
	p := newPost(chat.Part{Text: markup})
	p.Flags |= discordgo.MessageFlagsEphemeral
	return p
}

// respond outlasts a shutdown, or the person would be told that what was stored has failed.
func (a *adapter) respond(ctx context.Context, i interaction, r response) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), answerWindow)
	defer cancel()
	r.Type = cmp.Or(r.Type, discordgo.InteractionResponseDeferredMessageUpdate)
	return a.api.call(ctx, http.MethodPost, "/interactions/"+i.ID+"/"+i.Token+"/callback", r, nil)
}

func (g *gateway) onInteraction(ctx context.Context, i interaction) error {
	from := g.person(cmp.Or(i.Member.User, i.User), i.Member.Roles)
	from.Language = i.Locale
	if i.ID == "" || i.Token == "" || from.ID == "" {
		return errMalformed
	}
	if slices.Contains(g.served, i.ID) {
		return nil // It has had its answer, and Discord refuses a second.
	}
	in, err := g.source(ctx, i.Guild, i.Channel)
	if err != nil {
		return err
	}
	event := chat.Event{ID: chat.EventID(i.ID), Conversation: in.conversation(), Direct: in.isDirect(), From: from, At: time.Now()}
	if i.Type == discordgo.InteractionMessageComponent || i.Type == discordgo.InteractionModalSubmit {
		err = g.onClick(ctx, i, event)
	} else {
		err = g.onCommand(ctx, i, event)
	}
	if err == nil {
		g.served = append(g.served[max(0, len(g.served)-servedMemory):], i.ID)
	}
	return err
}

func (g *gateway) onClick(ctx context.Context, i interaction, event chat.Event) error {
	// The Ref is the path of the webhook that takes a late answer.
	event.Click = &chat.Click{Ref: i.Application + "/" + i.Token, Message: i.Message.ID, Action: i.Data.Action}
	for _, row := range i.Data.Rows {
		for _, input := range row.Inputs {
			event.Click.Text += input.Value
		}
	}
	return g.clicks.Put(ctx, g.inbox, event, clickPatience, func(r response) error { return g.respond(ctx, i, r) })
}

func (a *adapter) Toast(ctx context.Context, _ chat.Conversation, click chat.Click, text string) error {
	if strings.TrimSpace(text) == "" {
		_, err := a.clicks.Answer(click.Ref, response{})
		return err
	}
	toast := private(plain(text))
	if held, err := a.clicks.Answer(click.Ref, response{discordgo.InteractionResponseChannelMessageWithSource, toast}); held {
		return err
	}
	return a.api.call(ctx, http.MethodPost, "/webhooks/"+click.Ref, toast, nil)
}

func (a *adapter) Ask(_ context.Context, _ chat.Conversation, click chat.Click, form chat.Form) error {
	title := transport.Label(form.Title, maxFormTitle)
	input := discordgo.TextInput{CustomID: "text", Label: title, Style: discordgo.TextInputParagraph, Required: true}
	held, err := a.clicks.Answer(click.Ref, response{discordgo.InteractionResponseModal, struct {
		Action chat.Action            `json:"custom_id"`
		Title  string                 `json:"title"`
		Rows   []discordgo.ActionsRow `json:"components"`
	}{form.Action, title, []discordgo.ActionsRow{{Components: []discordgo.MessageComponent{input}}}}})
	if !held {
		return fmt.Errorf("%w: a form must be the first answer to a click", chat.ErrRejected)
	}
	return err
}

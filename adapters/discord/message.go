package discord

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/bwmarrin/discordgo"

	"github.com/acpbot/acpbot/adapters/transport"
	"github.com/acpbot/acpbot/chat"
)

type user struct {
	ID          chat.UserID `json:"id"`
	Username    string      `json:"username"`
	DisplayName string      `json:"global_name"`
	Bot         bool        `json:"bot"`
}

func (u user) name() string { return cmp.Or(u.DisplayName, u.Username) }

// A member is a person within one server.
type member struct {
	User  user     `json:"user"`
	Roles []RoleID `json:"roles"`
}

func (a *adapter) person(u user, roles []RoleID) chat.User {
	listed := slices.ContainsFunc(roles, func(r RoleID) bool { return slices.Contains(a.roles, r) })
	return chat.User{Person: chat.Person{Platform: platform, ID: u.ID}, Name: u.name(), Listed: listed}
}

// A message is the part of Discord's that matters.
type message struct {
	ID          chat.MessageID         `json:"id"`
	Type        discordgo.MessageType  `json:"type"`
	Channel     channelID              `json:"channel_id"`
	Guild       guildID                `json:"guild_id"`
	Author      user                   `json:"author"`
	Member      member                 `json:"member"`
	Webhook     string                 `json:"webhook_id"`
	Content     string                 `json:"content"`
	At          time.Time              `json:"timestamp"`
	Flags       discordgo.MessageFlags `json:"flags"`
	Mentions    []user                 `json:"mentions"`
	RepliesTo   *message               `json:"referenced_message"`
	Attachments []struct {
		URL  string `json:"url"`
		Name string `json:"filename"`
		MIME string `json:"content_type"`
		Size int64  `json:"size"`
	} `json:"attachments"`
	Forwarded []struct {
		Message message `json:"message"`
	} `json:"message_snapshots"`
}

func (m message) isFromPerson() bool {
	return m.ID != "" && m.Author.ID != "" && !m.Author.Bot && m.Webhook == "" &&
		(m.Type == discordgo.MessageTypeDefault || m.Type == discordgo.MessageTypeReply)
}

// messageEvent is the same for a message from the connection and from the history.
func (a *adapter) messageEvent(ctx context.Context, in channel, m message) (*chat.Event, error) {
	me, err := a.identity(ctx)
	if err != nil {
		return nil, err
	}
	names := []string{"<@" + string(me.ID) + ">", "<@!" + string(me.ID) + ">"}
	if in.Guild != "" && strings.Contains(m.Content, "<@&") {
		// The client offers the bot's role under the same name as the bot.
		own, err := a.botRole(ctx, in.Guild, me.ID)
		if err != nil {
			return nil, err
		}
		names = append(names, "<@&"+string(own)+">")
	}
	read := m.read(names)
	if m.RepliesTo != nil {
		read.Quote = m.RepliesTo.typed(m.RepliesTo.Content)
		read.Mentioned = read.Mentioned || m.RepliesTo.Author.ID == me.ID
	}
	for _, f := range m.Forwarded {
		read.Quote = f.Message.typed(f.Message.Content)
		m.Attachments = append(m.Attachments, f.Message.Attachments...)
	}
	for _, f := range m.Attachments {
		voice := m.Flags&discordgo.MessageFlagsIsVoiceMessage != 0
		mime, _, _ := strings.Cut(f.MIME, ";")
		read.Attachments = append(read.Attachments, chat.Attachment{Ref: f.URL, Name: f.Name, MIME: mime, Size: f.Size, Voice: voice})
	}
	return &chat.Event{
		ID: chat.EventID(m.ID), Conversation: in.conversation(), Direct: in.isDirect(),
		From: a.person(m.Author, m.Member.Roles), At: m.At, Message: read,
	}, nil
}

var openingMention = regexp.MustCompile(`^\s*(<@[!&]?\d+>)`)

// read takes the mentions that mean the bot.
func (m message) read(names []string) *chat.Message {
	text := m.Content
	read := &chat.Message{ID: m.ID, Mentioned: slices.ContainsFunc(names, func(name string) bool { return strings.Contains(text, name) })}
	if opening := openingMention.FindStringSubmatch(text); opening != nil {
		if read.ForOther = !slices.Contains(names, opening[1]); !read.ForOther {
			text = transport.AfterMention(text[len(opening[0]):])
		}
	}
	read.Text = m.typed(text)
	return read
}

// typed gives the people mentioned in text their names again.
func (m message) typed(text string) string {
	for _, u := range m.Mentions {
		text = strings.NewReplacer("<@"+string(u.ID)+">", "@"+u.name(), "<@!"+string(u.ID)+">", "@"+u.name()).Replace(text)
	}
	return text
}

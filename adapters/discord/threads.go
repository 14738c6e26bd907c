package discord

import (
	"context"
	"net/http"
	"net/url"

	"github.com/bwmarrin/discordgo"

	"github.com/acpbot/acpbot/adapters/transport"
	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/internal/locale"
)

type threadStart struct {
	Name    string                `json:"name"`
	Type    discordgo.ChannelType `json:"type,omitempty"`
	Message *post                 `json:"message,omitempty"`
}

// OpenThread opens a thread beside the one that the message is in, if any. In a forum, that is a new post.
func (a *adapter) OpenThread(ctx context.Context, under chat.MessageRef, title string) (chat.Conversation, error) {
	parent, err := a.channel(ctx, channelOf(under.Conversation.Parent()))
	if err != nil {
		return chat.Conversation{}, err
	}
	if parent.Guild == "" {
		return chat.Conversation{}, &chat.NoThreadsError{Reason: locale.DiscordNoDirectThreads}
	}
	path, start := parent.ID.path(), threadStart{Name: transport.Label(title, maxName)}
	switch {
	case parent.isForum():
		start.Message = new(newPost(chat.Part{Text: plain(start.Name)}))
	case under.ID != "" && under.Conversation.Thread == "":
		path += "/messages/" + url.PathEscape(string(under.ID))
	case parent.Type == discordgo.ChannelTypeGuildNews:
		start.Type = discordgo.ChannelTypeGuildNewsThread
	default:
		start.Type = discordgo.ChannelTypeGuildPublicThread
	}
	var thread channel
	switch err := a.api.call(ctx, http.MethodPost, path+"/threads", start, &thread); {
	case refused(err, discordgo.ErrCodeThreadAlreadyCreatedForThisMessage):
		return chat.Conversation{Platform: platform, Chat: under.Conversation.Chat, Thread: chat.ThreadID(under.ID)}, nil
	case under.ID != "" && refused(err, discordgo.ErrCodeUnknownMessage):
		return a.OpenThread(ctx, chat.MessageRef{Conversation: under.Conversation}, title)
	case chat.IsFinal(err) && !refused(err, discordgo.ErrCodeUnknownChannel):
		a.log.Info("Discord refused a thread", "channel", parent.ID, "error", err)
		return chat.Conversation{}, &chat.NoThreadsError{Reason: locale.DiscordNoThreads}
	case err != nil:
		return chat.Conversation{}, err
	}
	a.directory.addChannels(parent.Guild, thread)
	return thread.conversation(), nil
}

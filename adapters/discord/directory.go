package discord

import (
	"cmp"
	"context"
	"net/url"
	"sync"
	"sync/atomic"

	"github.com/bwmarrin/discordgo"

	"github.com/acpbot/acpbot/chat"
)

type (
	// A channelID names a channel, a DM or a thread.
	channelID string
	guildID   string
)

func channelOf(c chat.Conversation) channelID {
	return cmp.Or(channelID(c.Thread), channelID(c.Chat))
}

func (id channelID) path() string { return "/channels/" + url.PathEscape(string(id)) }
func (id guildID) path() string   { return "/guilds/" + url.PathEscape(string(id)) }

type channel struct {
	ID    channelID             `json:"id"`
	Type  discordgo.ChannelType `json:"type"`
	Guild guildID               `json:"guild_id"`
	// Parent is a thread's channel, or a channel's category.
	Parent channelID `json:"parent_id"`
}

func (c channel) conversation() chat.Conversation {
	switch c.Type {
	case discordgo.ChannelTypeGuildPublicThread, discordgo.ChannelTypeGuildPrivateThread, discordgo.ChannelTypeGuildNewsThread:
		return chat.Conversation{Platform: platform, Chat: chat.ChatID(c.Parent), Thread: chat.ThreadID(c.ID)}
	}
	return chat.Conversation{Platform: platform, Chat: chat.ChatID(c.ID)}
}

func (c channel) isDirect() bool { return c.Type == discordgo.ChannelTypeDM }

// isForum reports whether the channel holds only posts, which are threads.
func (c channel) isForum() bool {
	return c.Type == discordgo.ChannelTypeGuildForum || c.Type == discordgo.ChannelTypeGuildMedia
}

type role struct {
	ID   RoleID `json:"id"`
	Tags struct {
		Bot chat.UserID `json:"bot_id"`
	} `json:"tags"`
}

// A directory remembers what does not change. The connection fills it, and REST calls fill its gaps.
type directory struct {
	me       atomic.Pointer[user]
	channels sync.Map // channelID → channel
	botRoles sync.Map // guildID → RoleID
}

func (d *directory) addChannels(guild guildID, channels ...channel) {
	for _, c := range channels {
		c.Guild = guild
		d.channels.Store(c.ID, c)
	}
}

// addRoles returns the role that Discord made for the bot, if there is one.
func (d *directory) addRoles(guild guildID, bot chat.UserID, roles []role) (own RoleID) {
	for _, r := range roles {
		if r.Tags.Bot == bot {
			own = r.ID
		}
	}
	d.botRoles.Store(guild, own)
	return own
}

func (a *adapter) identity(ctx context.Context) (me user, err error) {
	if known := a.directory.me.Load(); known != nil {
		return *known, nil
	}
	if err = a.api.get(ctx, "/users/@me", &me); err == nil {
		a.directory.me.Store(&me)
	}
	return me, err
}

func (a *adapter) channel(ctx context.Context, id channelID) (c channel, err error) {
	if known, ok := a.directory.channels.Load(id); ok {
		return known.(channel), nil
	}
	if err = a.api.get(ctx, id.path(), &c); err == nil {
		a.directory.addChannels(c.Guild, c)
	}
	return c, err
}

func (a *adapter) botRole(ctx context.Context, guild guildID, bot chat.UserID) (RoleID, error) {
	if known, ok := a.directory.botRoles.Load(guild); ok {
		return known.(RoleID), nil
	}
	var roles []role
	if err := a.api.get(ctx, guild.path()+"/roles", &roles); err != nil {
		return "", err
	}
	return a.directory.addRoles(guild, bot, roles), nil
}

package discord

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/bwmarrin/discordgo"

	"github.com/acpbot/acpbot/chat"
)

var errMalformed = errors.New("malformed event")

// dispatch does not count an event that fails, so that a resumed connection brings it again.
func (g *gateway) dispatch(ctx context.Context, f frame) (err error) {
	if len(g.inbox.events) == 0 {
		g.inbox.after = g.session.sequence
	}
	switch f.Type {
	case "READY":
		err = handle(ctx, f, g.onReady)
	case "RESUMED":
		g.session.attempts = 0
		g.link.Up()
	case "GUILD_CREATE":
		err = handle(ctx, f, g.onGuild)
	case "CHANNEL_CREATE", "THREAD_CREATE", "THREAD_UPDATE":
		err = handle(ctx, f, g.onChannel)
	case "CHANNEL_DELETE", "THREAD_DELETE":
		err = handle(ctx, f, g.onDeleted)
	case "MESSAGE_CREATE":
		err = handle(ctx, f, g.onMessage)
	case "INTERACTION_CREATE":
		err = handle(ctx, f, g.onInteraction)
	}
	if f.Type != "READY" && (errors.Is(err, errMalformed) || chat.IsFinal(err)) {
		g.log.Warn("skipping an event from Discord", "type", f.Type, "error", err)
	} else if err != nil {
		return err
	}
	g.session.sequence = max(g.session.sequence, f.Sequence)
	return nil
}

func handle[T any](ctx context.Context, f frame, handler func(context.Context, T) error) error {
	var event T
	if err := json.Unmarshal(f.Data, &event); err != nil {
		return fmt.Errorf("%w: %w", errMalformed, err)
	}
	return handler(ctx, event)
}

type ready struct {
	session
	User user `json:"user"`
}

func (g *gateway) onReady(ctx context.Context, r ready) error {
	g.directory.me.Store(&r.User)
	if err := g.inbox.Missed(ctx, platform); err != nil {
		return err
	}
	g.session = r.session
	return nil
}

type guild struct {
	ID          guildID   `json:"id"`
	Unavailable bool      `json:"unavailable"`
	Channels    []channel `json:"channels"`
	Threads     []channel `json:"threads"`
	Roles       []role    `json:"roles"`
}

func (g *gateway) onGuild(ctx context.Context, joined guild) error {
	me, err := g.identity(ctx)
	if err != nil || joined.Unavailable {
		return err
	}
	g.directory.addChannels(joined.ID, append(joined.Channels, joined.Threads...)...)
	g.directory.addRoles(joined.ID, me.ID, joined.Roles)
	return nil
}

func (g *gateway) onChannel(_ context.Context, c channel) error {
	g.directory.addChannels(c.Guild, c)
	return nil
}

func (g *gateway) onDeleted(ctx context.Context, c channel) error {
	if c.ID == "" {
		return errMalformed
	}
	g.directory.channels.Delete(c.ID)
	return g.inbox.Put(ctx, chat.Event{ID: chat.EventID("deleted/" + c.ID), Conversation: c.conversation(), At: time.Now(), Deleted: &chat.Deleted{}})
}

func (g *gateway) onMessage(ctx context.Context, m message) error {
	if !m.isFromPerson() {
		return nil
	}
	in, err := g.source(ctx, m.Guild, m.Channel)
	if err != nil {
		return err
	}
	event, err := g.messageEvent(ctx, in, m)
	if err != nil {
		return err
	}
	return g.inbox.Put(ctx, *event)
}

// source returns the channel of an event. Outside servers, a bot has only DMs.
func (g *gateway) source(ctx context.Context, guild guildID, id channelID) (channel, error) {
	switch {
	case id == "":
		return channel{}, errMalformed
	case guild == "":
		return channel{ID: id, Type: discordgo.ChannelTypeDM}, nil
	}
	return g.channel(ctx, id)
}

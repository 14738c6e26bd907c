package slack

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/slack-go/slack"

	"github.com/acpbot/acpbot/adapters/transport"
	"github.com/acpbot/acpbot/chat"
)

const pageSize = 200

// History finds the threads of a channel among its latest page of messages and all
// that are new. Slack lists them by the age of their root, and in no other way.
func (a *adapter) History(ctx context.Context, in chat.Place, since time.Time) ([]chat.Event, error) {
	me, err := a.identity(ctx)
	if err != nil {
		return nil, translate(err)
	}
	var found []slack.Message
	if c := in.Conversation; c.Thread != "" {
		found, err = a.replies(ctx, c.Chat, string(c.Thread), since)
	} else {
		found, err = a.channelHistory(ctx, c.Chat, since)
	}
	if err != nil {
		return nil, err
	}
	var events []chat.Event
	for _, listed := range found {
		if m := messageOf(listed.Msg); m.isFromPerson() && string(m.User) != me.UserID && timeOf(m.TS).After(since) {
			events = append(events, a.messageEvent(ctx, chat.UserID(me.UserID), in.Conversation.Chat, m))
		}
	}
	slices.SortFunc(events, func(x, y chat.Event) int { return x.At.Compare(y.At) })
	// A reply that was also sent to the channel is listed twice.
	return slices.CompactFunc(events, func(x, y chat.Event) bool { return x.ID == y.ID }), nil
}

func (a *adapter) channelHistory(ctx context.Context, channel chat.ChatID, since time.Time) ([]slack.Message, error) {
	var found []slack.Message
	for query := (slack.GetConversationHistoryParameters{ChannelID: string(channel), Limit: pageSize}); ; {
		var page *slack.GetConversationHistoryResponse
		err := transport.Outwait(ctx, func() (err error) {
			page, err = a.api.GetConversationHistoryContext(ctx, &query)
			return translate(err)
		})
		if err != nil {
			return nil, err
		}
		found = append(found, page.Messages...)
		for _, root := range page.Messages {
			if timeOf(root.LatestReply).After(since) {
				replies, err := a.replies(ctx, channel, root.Timestamp, since)
				if err != nil && !refused(err, "thread_not_found") {
					return nil, err
				}
				found = append(found, replies...)
			}
		}
		query.Cursor = page.ResponseMetaData.NextCursor
		if n := len(page.Messages); query.Cursor == "" || n > 0 && !timeOf(page.Messages[n-1].Timestamp).After(since) {
			return found, nil
		}
	}
}

// replies leaves out the root, which belongs to the channel.
func (a *adapter) replies(ctx context.Context, channel chat.ChatID, root string, since time.Time) ([]slack.Message, error) {
	var found []slack.Message
	query := slack.GetConversationRepliesParameters{
		ChannelID: string(channel), Timestamp: root, Limit: pageSize, Oldest: fmt.Sprintf("%d.000000", max(0, since.Unix()-1)),
	}
	for {
		var page []slack.Message
		var next string
		err := transport.Outwait(ctx, func() (err error) {
			page, _, next, err = a.api.GetConversationRepliesContext(ctx, &query)
			return translate(err)
		})
		if err != nil {
			return nil, err
		}
		found = append(found, slices.DeleteFunc(page, func(m slack.Message) bool { return m.Timestamp == root })...)
		if query.Cursor = next; next == "" {
			return found, nil
		}
	}
}

func messageOf(m slack.Msg) message {
	out := message{
		Subtype: m.SubType, User: chat.UserID(m.User), BotID: m.BotID, Text: m.Text,
		TS: m.Timestamp, ThreadTS: chat.ThreadID(m.ThreadTimestamp),
	}
	for _, f := range m.Files {
		out.Files = append(out.Files, file{f.Name, f.Mimetype, int64(f.Size), f.URLPrivate, f.IsExternal})
	}
	for _, s := range m.Attachments {
		out.Shared = append(out.Shared, shared{chat.UserID(s.AuthorID), s.Text})
	}
	return out
}

package discord

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"time"

	"github.com/acpbot/acpbot/adapters/transport"
	"github.com/acpbot/acpbot/chat"
)

const pageSize = 100

// A snowflake is an ID as a number. Its upper bits are its time.
type snowflake uint64

func snowflakeAt(t time.Time) snowflake {
	const epoch = 1420070400000
	return snowflake(max(0, t.UnixMilli()-epoch)) << 22 //nolint:gosec // not negative
}

func snowflakeOf(id chat.MessageID) snowflake {
	n, _ := strconv.ParseUint(string(id), 10, 64) // No message is older than any.
	return snowflake(n)
}

// History covers a channel's open threads, and the hundred public ones that were archived last.
func (a *adapter) History(ctx context.Context, in chat.Place, since time.Time) ([]chat.Event, error) {
	c, err := a.channel(ctx, channelOf(in.Conversation))
	if err != nil {
		return nil, err
	}
	past := &search{adapter: a, since: since, members: map[chat.UserID]member{}}
	if !c.isForum() {
		if err := past.readChannel(ctx, c); err != nil {
			return nil, err
		}
	}
	if c.Guild != "" && in.Conversation.Thread == "" {
		if err := past.readThreads(ctx, c); err != nil {
			return nil, err
		}
	}
	slices.SortFunc(past.events, func(x, y chat.Event) int { return cmp.Compare(snowflakeOf(x.Message.ID), snowflakeOf(y.Message.ID)) })
	// A thread that was archived meanwhile is listed twice.
	return slices.CompactFunc(past.events, func(x, y chat.Event) bool { return x.ID == y.ID }), nil
}

// A search is one call of History.
type search struct {
	*adapter
	since   time.Time
	members map[chat.UserID]member
	events  []chat.Event
}

func (s *search) get(ctx context.Context, path string, result any) error {
	return transport.Outwait(ctx, func() error { return s.api.get(ctx, path, result) })
}

func (s *search) readThreads(ctx context.Context, parent channel) error {
	for _, path := range []string{parent.Guild.path() + "/threads/active", parent.ID.path() + "/threads/archived/public?limit=100"} {
		var list struct {
			Threads []struct {
				channel
				Last chat.MessageID `json:"last_message_id"`
			} `json:"threads"`
		}
		if err := s.get(ctx, path, &list); err != nil && !chat.IsFinal(err) {
			return err
		}
		for _, thread := range list.Threads {
			if thread.Parent != parent.ID || snowflakeOf(thread.Last) < snowflakeAt(s.since) {
				continue
			}
			if err := s.readChannel(ctx, thread.channel); err != nil && !chat.IsFinal(err) {
				return err
			}
		}
	}
	return nil
}

func (s *search) readChannel(ctx context.Context, c channel) error {
	for after := snowflakeAt(s.since); ; {
		var page []message
		if err := s.get(ctx, fmt.Sprintf("%s/messages?limit=%d&after=%d", c.ID.path(), pageSize, after), &page); err != nil {
			return err
		}
		for _, m := range page {
			after = max(after, snowflakeOf(m.ID))
			if m.isFromPerson() && m.At.After(s.since) {
				if err := s.add(ctx, c, m); err != nil {
					return err
				}
			}
		}
		if len(page) < pageSize {
			return nil
		}
	}
}

// add asks for the author's roles, which the history leaves out. Whoever left the server has none.
func (s *search) add(ctx context.Context, in channel, m message) error {
	author, known := s.members[m.Author.ID]
	if !known && in.Guild != "" && len(s.roles) > 0 {
		if err := s.get(ctx, in.Guild.path()+"/members/"+url.PathEscape(string(m.Author.ID)), &author); err != nil && !chat.IsFinal(err) {
			return err
		}
		s.members[m.Author.ID] = author
	}
	m.Member = author
	event, err := s.messageEvent(ctx, in, m)
	if err == nil {
		s.events = append(s.events, *event)
	}
	return err
}

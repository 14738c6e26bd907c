package feishu

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"time"

	"github.com/acpbot/acpbot/adapters/transport"
	"github.com/acpbot/acpbot/chat"
)

// History lists a chat, and the topics opened in it since then: a chat's list has only their roots.
func (a *adapter) History(ctx context.Context, in chat.Place, since time.Time) ([]chat.Event, error) {
	var found []message
	var topics []topicID
	if root := in.Conversation.Thread; root != "" {
		m, err := a.fetch(ctx, chat.MessageID(root))
		if err != nil {
			return nil, topicGone(err)
		}
		topics = append(topics, m.Topic)
	} else {
		var err error
		found, err = a.list(ctx, since, url.Values{
			"container_id_type": {"chat"}, "container_id": {string(in.Conversation.Chat)}, "start_time": {strconv.FormatInt(max(since.Unix(), 0), 10)},
		})
		if err != nil {
			return nil, err
		}
		for _, m := range found {
			topics = append(topics, m.Topic)
		}
	}
	slices.Sort(topics)
	for _, topic := range slices.Compact(topics) {
		if topic == "" {
			continue
		}
		replies, err := a.list(ctx, since, url.Values{"container_id_type": {"thread"}, "container_id": {string(topic)}})
		if err != nil {
			return nil, fmt.Errorf("listing a topic: %w", err)
		}
		found = append(found, replies...)
	}
	slices.SortStableFunc(found, func(a, b message) int { return cmp.Compare(a.Created, b.Created) })
	var events []chat.Event
	seen := map[chat.MessageID]bool{}
	for _, m := range found {
		if seen[m.ID] {
			continue
		}
		seen[m.ID] = true
		e, err := a.eventOf(ctx, m, in.Direct)
		if errors.Is(err, errMalformed) {
			a.log.Warn("skipping a message in Feishu's history", "error", err)
		} else if err != nil {
			return nil, err
		}
		events = append(events, e...)
	}
	return events, nil
}

// list returns the messages after a moment, oldest first. It pages backwards, since a topic has no filter by time.
func (a *adapter) list(ctx context.Context, since time.Time, query url.Values) ([]message, error) {
	query.Set("sort_type", "ByCreateTimeDesc")
	query.Set("page_size", "50")
	query.Set("with_sender_name", "true")
	var found []message
	for more := true; more; {
		var p page
		err := transport.Outwait(ctx, func() error { return a.api.call(ctx, http.MethodGet, "im/v1/messages?"+query.Encode(), nil, &p) })
		if err != nil {
			return nil, err
		}
		recent := slices.DeleteFunc(p.Items, func(m message) bool { return m.Created < since.UnixMilli() })
		found, more = append(found, recent...), p.HasMore && p.Token != "" && len(recent) == len(p.Items)
		query.Set("page_token", p.Token)
	}
	slices.Reverse(found)
	return found, nil
}

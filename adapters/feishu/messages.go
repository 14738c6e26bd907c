package feishu

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"time"

	"github.com/acpbot/acpbot/chat"
)

// A topicID is Feishu's thread_id. Replies address messages, so a [chat.ThreadID] is the ID of the topic's root instead.
type topicID string

// A header is what events and the API's answers say alike about a message.
type header struct {
	ID      chat.MessageID `json:"message_id"`
	Root    chat.MessageID `json:"root_id"`
	Parent  chat.MessageID `json:"parent_id"`
	Topic   topicID        `json:"thread_id"`
	Chat    chat.ChatID    `json:"chat_id"`
	Created int64          `json:"create_time,string"`
}

type message struct {
	header
	Type     string `json:"msg_type"`
	Body     struct{ Content string }
	Mentions []mention
	Deleted  bool
	Sender   sender
}

type sender struct {
	ID   openID
	Type string `json:"sender_type"`
	Name string `json:"sender_name"`
}

type page struct {
	Items   []message
	HasMore bool   `json:"has_more"`
	Token   string `json:"page_token"`
}

// errMalformed marks an event that no retry will make readable.
var errMalformed = errors.New("malformed event")

func (a *adapter) fetch(ctx context.Context, id chat.MessageID) (message, error) {
	var p page
	if err := a.api.call(ctx, http.MethodGet, messagePath(id)+"?with_sender_name=true&card_msg_content_type=user_card_content", nil, &p); err != nil {
		return message{}, err
	}
	if len(p.Items) == 0 || p.Items[0].Deleted {
		return message{}, chat.ErrMessageGone
	}
	return p.Items[0], nil
}

// eventOf returns nothing for what no person wrote.
func (a *adapter) eventOf(ctx context.Context, m message, direct bool) ([]chat.Event, error) {
	if m.Sender.Type != "user" || m.Deleted || m.Type == "system" {
		return nil, nil
	}
	bot, err := a.identity(ctx)
	if err != nil {
		return nil, err
	}
	written, err := m.read(bot.ID)
	if err != nil || m.ID == "" || m.Chat == "" || m.Sender.ID == "" {
		return nil, errors.Join(errMalformed, err)
	}
	thread, err := a.threadOf(ctx, m.header)
	if err != nil {
		return nil, err
	}
	// Every message in a topic replies to the topic's root, if to nothing else.
	if m.Parent != "" && m.Parent != chat.MessageID(thread) {
		parent, err := a.fetch(ctx, m.Parent)
		if isPassing(err) {
			return nil, err
		}
		if quoted, err := parent.read(bot.ID); err == nil {
			written.Quote = quoted.Text
		}
		written.Mentioned = written.Mentioned || string(parent.Sender.ID) == a.api.sdk.AppId
	}
	// Pictures and files that are sent together arrive one by one, and their caption last.
	written.Partial = m.Type == "image" || m.Type == "file" || m.Type == "media"
	a.direct.put(m.Chat, direct)
	return []chat.Event{{
		// Feishu may deliver a message again under a new event ID.
		ID:           chat.EventID(m.ID),
		Conversation: chat.Conversation{Platform: platform, Chat: m.Chat, Thread: thread},
		Direct:       direct, From: a.author(ctx, m), At: time.UnixMilli(m.Created), Message: written,
	}}, nil
}

// threadOf gives one ID to a topic's opener, and to its replies, which may name the root, the topic or both.
func (a *adapter) threadOf(ctx context.Context, m header) (chat.ThreadID, error) {
	switch {
	case m.Topic == "" && m.Root == "":
		return "", nil
	case m.Topic == "": // perhaps an ordinary reply
		root, err := a.fetch(ctx, m.Root)
		if isPassing(err) {
			return "", err
		} else if root.Topic == "" {
			return "", nil
		}
		return chat.ThreadID(m.Root), nil
	case m.Root != "":
		a.roots.put(m.Topic, chat.ThreadID(m.Root))
		return chat.ThreadID(m.Root), nil
	}
	if root, ok := a.roots.get(m.Topic); ok {
		return root, nil
	}
	var p page
	err := a.api.call(ctx, http.MethodGet, "im/v1/messages?container_id_type=thread&page_size=1&container_id="+url.QueryEscape(string(m.Topic)), nil, &p)
	if isPassing(err) {
		return "", err
	} else if len(p.Items) == 0 {
		return chat.ThreadID(m.ID), nil
	}
	root := chat.ThreadID(cmp.Or(p.Items[0].Root, p.Items[0].ID))
	a.roots.put(m.Topic, root)
	return root, nil
}

// author looks a name up once, since events carry none. A message is worth more than its author's name.
func (a *adapter) author(ctx context.Context, m message) chat.User {
	id := chat.UserID(m.Sender.ID)
	if _, known := a.names.get(id); m.Sender.Name != "" {
		a.names.put(id, m.Sender.Name)
	} else if !known {
		ctx, cancel := context.WithTimeout(ctx, time.Second)
		defer cancel()
		if full, err := a.fetch(ctx, m.ID); !isPassing(err) {
			a.names.put(id, full.Sender.Name)
		}
	}
	return a.user(id)
}

func (a *adapter) user(id chat.UserID) chat.User {
	u := chat.User{Person: chat.Person{Platform: platform, ID: id}}
	u.Name, _ = a.names.get(id)
	u.Language, _ = a.languages.get(id)
	return u
}

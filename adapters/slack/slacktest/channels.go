package slacktest

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/acpbot/acpbot/adapters/adaptertest"
	"github.com/acpbot/acpbot/chat"
)

type channel struct {
	byTS            map[chat.MessageID]*message
	noThreads, shut bool
}

type message struct {
	ref  chat.MessageRef
	from adaptertest.Person
	// wire is the message as events and histories show it.
	wire    object
	reacted bool
	// streamEnd is when a stream expires, and streamed its Markdown so far.
	streamEnd time.Time
	streamed  string
}

func isDirect(c chat.Conversation) bool { return strings.HasPrefix(string(c.Chat), "D") }

func (s *Server) open(id string, noThreads bool) chat.Conversation {
	if s.channels[chat.ChatID(id)] == nil {
		s.channels[chat.ChatID(id)] = &channel{byTS: map[chat.MessageID]*message{}, noThreads: noThreads}
	}
	return chat.Conversation{Platform: s.Platform(), Chat: chat.ChatID(id)}
}

// DM implements [adaptertest.Simulator].
func (s *Server) DM(with adaptertest.Person) chat.Conversation {
	defer s.lock()()
	return s.open("D"+string(idOf(with)), false)
}

// Group implements [adaptertest.Simulator], with a channel that forbids threads.
func (s *Server) Group() chat.Conversation {
	defer s.lock()()
	return s.open(s.newID("C"), true)
}

// Forum implements [adaptertest.Simulator], with an ordinary channel.
func (s *Server) Forum() chat.Conversation {
	defer s.lock()()
	return s.open(s.newID("C"), false)
}

// DeleteConversation implements [adaptertest.Simulator].
func (s *Server) DeleteConversation(in chat.Conversation) {
	defer s.lock()()
	if c := s.channels[in.Chat]; in.Thread == "" {
		c.shut = true
	} else {
		s.remove(c.byTS[chat.MessageID(in.Thread)])
	}
}

// add keeps a message, which is written now unless at is set.
func (s *Server) add(in chat.Conversation, from adaptertest.Person, at time.Time, text string) *message {
	s.lastTS = max(s.lastTS+1, time.Now().UnixMicro())
	micros := s.lastTS
	if s.serial++; !at.IsZero() {
		micros = at.Unix()*1e6 + int64(s.serial)
	}
	ts := chat.MessageID(fmt.Sprintf("%d.%06d", micros/1e6, micros%1e6))
	m := &message{ref: chat.MessageRef{Conversation: in, ID: ts}, from: from, wire: object{"type": "message", "user": idOf(from), "ts": ts, "text": text}}
	if from == adaptertest.Bot || from == adaptertest.OtherBot {
		m.wire["bot_id"] = "B" + idOf(from)[1:]
	}
	c := s.channels[in.Chat]
	if root := c.byTS[chat.MessageID(in.Thread)]; root != nil {
		m.wire["thread_ts"], root.wire["thread_ts"], root.wire["latest_reply"] = in.Thread, in.Thread, ts
	}
	c.byTS[ts] = m
	return m
}

func (s *Server) remove(m *message) {
	delete(s.channels[m.ref.Conversation.Chat].byTS, m.ref.ID)
	s.emit(object{
		"type": "message", "subtype": "message_deleted", "channel": m.ref.Conversation.Chat,
		"deleted_ts": m.ref.ID, "previous_message": maps.Clone(m.wire),
	})
}

func (s *Server) channel(id string) (*channel, error) {
	if c := s.channels[chat.ChatID(id)]; c != nil && !c.shut {
		return c, nil
	}
	return nil, refusal("channel_not_found")
}

func (s *Server) message(channelID, ts string) (*message, error) {
	c, err := s.channel(channelID)
	if err != nil {
		return nil, err
	}
	if m := c.byTS[chat.MessageID(ts)]; m != nil {
		return m, nil
	}
	return nil, refusal("message_not_found")
}

// destination returns where a message lands: in the channel, if its thread is gone.
func (s *Server) destination(channelID, thread string) (chat.Conversation, error) {
	in := chat.Conversation{Platform: s.Platform(), Chat: chat.ChatID(channelID)}
	c, err := s.channel(channelID)
	switch {
	case err != nil || c.byTS[chat.MessageID(thread)] == nil:
		return in, err
	case c.noThreads:
		return in, refusal("restricted_action_non_threadable_channel")
	}
	in.Thread = chat.ThreadID(thread)
	return in, nil
}

func (s *Server) history(args url.Values) (object, error) { return s.list(args, "") }

func (s *Server) replies(args url.Values) (object, error) {
	if _, err := s.message(args.Get("channel"), args.Get("ts")); err != nil {
		return nil, refusal("thread_not_found")
	}
	return s.list(args, chat.ThreadID(args.Get("ts")))
}

// list pages through a channel from its newest message, or a thread from its root.
func (s *Server) list(args url.Values, thread chat.ThreadID) (object, error) {
	c, err := s.channel(args.Get("channel"))
	if err != nil {
		return nil, err
	}
	var all []object
	for _, ts := range slices.Sorted(maps.Keys(c.byTS)) {
		if m := c.byTS[ts]; string(ts) == string(thread) || m.ref.Conversation.Thread == thread && string(ts) > args.Get("oldest") {
			all = append(all, m.wire)
		}
	}
	if thread == "" {
		slices.Reverse(all)
	}
	from, _ := strconv.Atoi(args.Get("cursor"))
	limit, _ := strconv.Atoi(args.Get("limit"))
	to, next := min(len(all), from+cmp.Or(limit, 100)), ""
	if to < len(all) {
		next = strconv.Itoa(to)
	}
	return object{"messages": all[min(from, to):to], "has_more": next != "", "response_metadata": object{"next_cursor": next}}, nil
}

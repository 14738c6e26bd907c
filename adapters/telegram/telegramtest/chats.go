package telegramtest

import (
	"fmt"
	"net/http"
	"strconv"
	"time"

	"github.com/acpbot/acpbot/adapters/adaptertest"
	"github.com/acpbot/acpbot/chat"
)

const platform chat.Platform = "telegram"

// The types of chat.
const (
	private    = "private"
	basicGroup = "group"
	supergroup = "supergroup"
)

type room struct {
	chatInfo
	messages      map[int64]*message
	lastMessage   int64
	topics        map[int64]*message // the service message that opened each
	managesTopics bool
	shutOut       bool
	migratedTo    int64
}

// A place is a chat, or one topic of it.
type place struct {
	*room
	topic int64
}

func itoa(n int64) string { return strconv.FormatInt(n, 10) }

func atoi[S ~string](id S) int64 {
	n, _ := strconv.ParseInt(string(id), 10, 64)
	return n
}

func conversation(chatID, topic int64) chat.Conversation {
	c := chat.Conversation{Platform: platform, Chat: chat.ChatID(itoa(chatID))}
	if topic != 0 {
		c.Thread = chat.ThreadID(itoa(topic))
	}
	return c
}

func (p place) conversation() chat.Conversation { return conversation(p.ID, p.topic) }

func (m *message) ref() chat.MessageRef {
	ref := chat.MessageRef{Conversation: conversation(m.Chat.ID, 0), ID: chat.MessageID(itoa(m.ID))}
	if m.InTopic {
		ref.Conversation = conversation(m.Chat.ID, m.Thread)
	}
	return ref
}

// add posts an empty message, for the caller to fill in.
func (p place) add(from user, replyTo *message) *message {
	p.lastMessage++
	m := &message{ID: p.lastMessage, From: from, Chat: p.chatInfo, Date: time.Now().Unix()}
	switch {
	case p.topic != 0:
		m.Thread, m.InTopic = p.topic, true
		if replyTo == nil {
			// Every message of a topic replies to something, if only to its opening.
			replyTo = p.topics[p.topic]
		}
	case replyTo != nil && p.Type == supergroup:
		// A chain of replies is a thread too, but no topic.
		if m.Thread = replyTo.Thread; m.Thread == 0 {
			m.Thread = replyTo.ID
		}
	}
	if replyTo != nil {
		quoted := *replyTo
		quoted.ReplyTo = nil
		m.ReplyTo = &quoted
	}
	p.messages[m.ID] = m
	return m
}

func (r *room) openTopic(by user, name string) *message {
	m := place{room: r}.add(by, nil)
	m.Thread, m.InTopic, m.TopicCreated = m.ID, true, &topic{Name: name, Color: 0x6FB9F0}
	r.topics[m.ID] = m
	return m
}

func (s *Server) addRoom(info chatInfo) *room {
	// Message 1 is the chat's creation, which makes thread 1 the General topic.
	r := &room{chatInfo: info, lastMessage: 1, messages: map[int64]*message{}, topics: map[int64]*message{}}
	s.chats[info.ID] = r
	return r
}

func (s *Server) addGroup(kind string, forum bool) *room {
	id := -int64(4000 + len(s.chats))
	if kind == supergroup {
		id -= 1_000_000_000_000
	}
	r := s.addRoom(chatInfo{ID: id, Type: kind, Title: "team", IsForum: forum})
	r.managesTopics = forum
	return r
}

func (s *Server) newGroup(kind string, forum bool) chat.Conversation {
	defer s.lock()()
	return conversation(s.addGroup(kind, forum).ID, 0)
}

// find returns the place that a test names.
func (s *Server) find(c chat.Conversation) place {
	p := place{s.chats[atoi(c.Chat)], atoi(c.Thread)}
	if p.room == nil || p.topic != 0 && p.topics[p.topic] == nil {
		panic(fmt.Sprintf("telegramtest: no conversation %s", c))
	}
	return p
}

// DM implements [adaptertest.Simulator].
func (s *Server) DM(with adaptertest.Person) chat.Conversation {
	defer s.lock()()
	id := s.user(with).ID
	if s.chats[id] == nil {
		s.addRoom(chatInfo{ID: id, Type: private})
	}
	return conversation(id, 0)
}

// Group implements [adaptertest.Simulator] with a supergroup.
func (s *Server) Group() chat.Conversation { return s.newGroup(supergroup, false) }

// Forum implements [adaptertest.Simulator].
func (s *Server) Forum() chat.Conversation { return s.newGroup(supergroup, true) }

// BasicGroup makes a group that has yet to [Server.Migrate].
func (s *Server) BasicGroup() chat.Conversation { return s.newGroup(basicGroup, false) }

// Thread implements [adaptertest.Simulator].
func (s *Server) Thread(forum chat.Conversation) chat.Conversation {
	defer s.lock()()
	p := s.find(forum)
	if !p.IsForum {
		panic(fmt.Sprintf("telegramtest: %s is no forum", forum))
	}
	m := p.openTopic(s.user(adaptertest.Admin), "topic")
	s.publish("message", update{Message: m})
	return m.ref().Conversation
}

// ForbidTopics takes away the bot's right to manage a forum's topics.
func (s *Server) ForbidTopics(forum chat.Conversation) {
	defer s.lock()()
	s.find(forum).managesTopics = false
}

// Migrate upgrades a basic group, and returns the supergroup that replaces it.
func (s *Server) Migrate(group chat.Conversation) chat.Conversation {
	defer s.lock()()
	from, to := s.find(group), place{room: s.addGroup(supergroup, false)}
	from.migratedTo = to.ID
	farewell, welcome := from.add(s.user(adaptertest.Admin), nil), to.add(s.user(adaptertest.Admin), nil)
	farewell.MigrateTo, welcome.MigrateFrom = to.ID, from.ID
	s.publish("message", update{Message: farewell})
	s.publish("message", update{Message: welcome})
	return to.conversation()
}

// DeleteConversation implements [adaptertest.Simulator]. No update tells of a deleted topic.
func (s *Server) DeleteConversation(c chat.Conversation) {
	defer s.lock()()
	p := s.find(c)
	if p.topic != 0 {
		delete(p.topics, p.topic)
		for id, m := range p.messages {
			if m.InTopic && m.Thread == p.topic {
				s.remove(p.room, id)
			}
		}
		return
	}
	p.shutOut = true
	bot := s.user(adaptertest.Bot)
	s.publish("my_chat_member", update{Member: &memberUpdate{
		Chat: p.chatInfo, From: s.user(adaptertest.Admin), Date: time.Now().Unix(),
		Old: member{"member", bot}, New: member{"kicked", bot},
	}})
}

func (s *Server) remove(r *room, id int64) {
	if m := r.messages[id]; m.TopicCreated == nil {
		s.NoteDeletion(m.ref())
	}
	delete(r.messages, id)
}

// target returns the place that a request names.
func (s *Server) target(req *request) (place, error) {
	p := place{s.chats[req.number("chat_id")], req.number("message_thread_id")}
	switch {
	case req.fields["chat_id"] == "":
		return p, violation("chat_id is empty")
	case p.room == nil:
		return p, badRequest("chat not found")
	case p.migratedTo != 0:
		err := badRequest("group chat was upgraded to a supergroup chat")
		err.Parameters.MigrateTo = p.migratedTo
		return p, err
	case p.shutOut && p.Type == private:
		return p, &refusal{Code: http.StatusForbidden, Description: "Forbidden: bot was blocked by the user"}
	case p.shutOut:
		return p, &refusal{Code: http.StatusForbidden, Description: "Forbidden: bot was kicked from the " + p.Type + " chat"}
	case p.topic == 1 && req.method == "sendChatAction" && p.IsForum:
		p.topic = 0 // Typing alone takes the General topic by its number.
	case p.topic == 1:
		return p, violation("message thread not found")
	case p.topic != 0 && p.topics[p.topic] == nil:
		return p, badRequest("message thread not found")
	}
	return p, nil
}

func (s *Server) createForumTopic(req *request) (any, error) {
	p, err := s.target(req)
	name := req.fields["name"]
	switch {
	case err != nil:
		return nil, err
	case !p.IsForum:
		return nil, badRequest("the chat is not a forum")
	case !p.managesTopics:
		return nil, badRequest("not enough rights to create a topic")
	case blank(name) || width(name) > 128:
		return nil, violation("TOPIC_TITLE_INVALID")
	}
	if err := s.spend(p.chatInfo); err != nil {
		return nil, err
	}
	m := p.openTopic(s.user(adaptertest.Bot), name)
	s.NoteThread(m.ref().Conversation, name)
	s.publish("message", update{Message: m})
	return topic{Thread: m.ID, Name: name, Color: m.TopicCreated.Color}, nil
}

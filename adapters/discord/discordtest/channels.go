package discordtest

import (
	"cmp"
	"strconv"
	"time"

	"github.com/acpbot/acpbot/adapters/adaptertest"
	"github.com/acpbot/acpbot/chat"
)

const (
	typeText          = 0
	typeDM            = 1
	typePublicThread  = 11
	typePrivateThread = 12
	typeForum         = 15

	createThreads = 1 << 35
	// usualPermissions are to react, view, send, embed, attach, read history, and open and send in threads.
	usualPermissions = 1<<6 | 1<<10 | 1<<11 | 1<<14 | 1<<15 | 1<<16 | createThreads | 1<<38
)

type channel struct {
	id, name string
	kind     int
	parent   *channel
	// owner opened a thread, or is the other end of a DM.
	owner                       adaptertest.Person
	noThreads, archived, locked bool
	// gone is the answer to the bot once the channel is deleted or closed to it.
	gone        error
	messages    map[string]*message
	lastMessage *string
	nonces      map[string]*message
}

func (ch *channel) conversation() chat.Conversation {
	if ch.parent != nil {
		return chat.Conversation{Platform: "discord", Chat: chat.ChatID(ch.parent.id), Thread: chat.ThreadID(ch.id)}
	}
	return chat.Conversation{Platform: "discord", Chat: chat.ChatID(ch.id)}
}

func (s *Server) describe(ch *channel) object {
	o := object{"id": ch.id, "type": ch.kind, "last_message_id": ch.lastMessage}
	if ch.kind == typeDM {
		o["recipients"] = []object{s.user(ch.owner)}
		return o
	}
	o["guild_id"], o["name"] = GuildID, ch.name
	if ch.parent != nil {
		o["parent_id"], o["owner_id"] = ch.parent.id, idOf(ch.owner)
		o["thread_metadata"] = object{"archived": ch.archived, "locked": ch.locked, "auto_archive_duration": 1440}
	} else if ch.noThreads {
		o["permission_overwrites"] = []object{{"id": GuildID, "type": 0, "allow": "0", "deny": strconv.Itoa(createThreads)}}
	}
	return o
}

func (s *Server) add(ch *channel) chat.Conversation {
	ch.id, ch.name = cmp.Or(ch.id, s.newID(time.Now())), cmp.Or(ch.name, "general")
	ch.messages, ch.nonces = map[string]*message{}, map[string]*message{}
	s.channels[ch.id] = ch
	if o := s.describe(ch); ch.parent != nil {
		o["newly_created"] = true
		s.dispatch(intentGuilds, "THREAD_CREATE", o)
	} else if ch.kind != typeDM {
		s.dispatch(intentGuilds, "CHANNEL_CREATE", o)
	}
	return ch.conversation()
}

func (s *Server) at(in chat.Conversation) *channel {
	return s.channels[cmp.Or(string(in.Thread), string(in.Chat))]
}

func (s *Server) chatOf(id string) chat.ChatID {
	defer s.lock()()
	if ch := s.channels[id]; ch != nil {
		return ch.conversation().Chat
	}
	return chat.ChatID(id)
}

// channel returns the channel in a request's path, if the bot can see it.
func (s *Server) channel(r *request) (*channel, error) {
	ch := s.channels[r.PathValue("channel_id")]
	if ch == nil {
		return nil, errUnknownChannel
	}
	if ch.kind == typeDM && r.Method == "GET" {
		return ch, nil
	}
	return ch, ch.gone
}

// DM implements [adaptertest.Simulator].
func (s *Server) DM(with adaptertest.Person) chat.Conversation {
	defer s.lock()()
	id := "7" + string(idOf(with))[1:]
	if ch := s.channels[id]; ch != nil {
		return ch.conversation()
	}
	return s.add(&channel{id: id, kind: typeDM, owner: with})
}

// Group implements [adaptertest.Simulator]: a text channel in which the bot may not open threads.
func (s *Server) Group() chat.Conversation {
	defer s.lock()()
	return s.add(&channel{kind: typeText, noThreads: true})
}

// Forum implements [adaptertest.Simulator]: an ordinary text channel.
func (s *Server) Forum() chat.Conversation {
	defer s.lock()()
	return s.add(&channel{kind: typeText})
}

// ForumChannel makes what Discord calls a forum, which holds threads and no messages.
func (s *Server) ForumChannel() chat.Conversation {
	defer s.lock()()
	return s.add(&channel{kind: typeForum})
}

// Thread implements [adaptertest.Simulator].
func (s *Server) Thread(forum chat.Conversation) chat.Conversation {
	defer s.lock()()
	return s.add(&channel{kind: typePublicThread, parent: s.at(forum), owner: adaptertest.User, name: "a topic"})
}

// Archive archives a thread. A message reopens it, unless it is locked.
func (s *Server) Archive(thread chat.Conversation, locked bool) {
	defer s.lock()()
	s.at(thread).locked = locked
	s.setArchived(s.at(thread), true)
}

func (s *Server) setArchived(ch *channel, archived bool) {
	if ch.archived != archived {
		ch.archived = archived
		s.dispatch(intentGuilds, "THREAD_UPDATE", s.describe(ch))
	}
}

// DeleteConversation implements [adaptertest.Simulator]. A channel takes its threads with it, unannounced.
func (s *Server) DeleteConversation(in chat.Conversation) {
	defer s.lock()()
	ch := s.at(in)
	switch ch.gone = errUnknownChannel; {
	case ch.kind == typeDM:
		ch.gone = errBlocked
	case ch.parent != nil:
		s.emit(intentGuilds, "THREAD_DELETE", object{"id": ch.id, "guild_id": GuildID, "parent_id": ch.parent.id, "type": ch.kind})
	default:
		for _, thread := range s.channels {
			if thread.parent == ch {
				thread.gone = errUnknownChannel
			}
		}
		s.emit(intentGuilds, "CHANNEL_DELETE", s.describe(ch))
	}
}

// list describes a guild's active threads, or its other channels.
func (s *Server) list(threads bool) []object {
	listed := []object{}
	for _, ch := range s.channels {
		if ch.kind != typeDM && ch.gone == nil && !ch.archived && (ch.parent != nil) == threads {
			listed = append(listed, s.describe(ch))
		}
	}
	return listed
}

func (s *Server) guild() object {
	return object{
		"id": GuildID, "name": "Example", "preferred_locale": "en-US", "roles": s.roles,
		"channels": s.list(false), "threads": s.list(true), "members": []object{s.member(adaptertest.Bot)},
	}
}

func (s *Server) listActiveThreads(r *request) (any, error) {
	if r.PathValue("guild_id") != GuildID {
		return nil, errMissingAccess
	}
	return object{"threads": s.list(true), "members": []object{}}, nil
}

func (s *Server) getChannel(r *request) (any, error) {
	ch, err := s.channel(r)
	if err != nil {
		return nil, err
	}
	return s.describe(ch), nil
}

func (s *Server) editThread(r *request) (any, error) {
	var change struct{ Archived bool }
	ch, err := s.channel(r)
	if err = cmp.Or(err, r.decode(&change)); err != nil {
		return nil, err
	}
	if ch.parent == nil || ch.locked {
		return nil, errMissingPermissions
	}
	s.setArchived(ch, change.Archived)
	return s.describe(ch), nil
}

func (s *Server) typing(r *request) (any, error) {
	ch, err := s.channel(r)
	if err == nil {
		s.NoteTyping(ch.conversation())
	}
	return nil, err
}

func (s *Server) openThread(r *request) (any, error) {
	body := struct {
		Name    string
		Type    int
		Message *draft
	}{Type: typePrivateThread}
	ch, err := s.channel(r)
	root := r.PathValue("message_id")
	switch err = cmp.Or(err, r.decode(&body)); {
	case err != nil:
		return nil, err
	case !within(body.Name, 100):
		return nil, invalid("a thread's name must have 1 to 100 characters")
	case ch.kind != typeText && ch.kind != typeForum:
		return nil, errChannelType
	case ch.kind == typeForum && body.Message == nil:
		return nil, invalid("a thread in a forum needs a message")
	case ch.noThreads, ch.kind == typeText && root == "" && body.Type != typePublicThread:
		return nil, errMissingPermissions
	case root != "" && ch.messages[root] == nil:
		return nil, errUnknownMessage
	case s.channels[root] != nil:
		return nil, errThreadExists
	}
	thread := &channel{id: root, kind: typePublicThread, parent: ch, owner: adaptertest.Bot, name: body.Name}
	s.NoteThread(s.add(thread), body.Name)
	if ch.kind == typeForum {
		_, err = s.post(thread, *body.Message, nil)
	}
	return s.describe(thread), err
}

func (s *Server) listArchivedThreads(r *request) (any, error) {
	parent, err := s.channel(r)
	if err != nil {
		return nil, err
	}
	if parent.kind != typeText && parent.kind != typeForum {
		return nil, errChannelType
	}
	threads := []object{}
	for _, ch := range s.channels {
		if ch.parent == parent && ch.archived && ch.gone == nil {
			threads = append(threads, s.describe(ch))
		}
	}
	return object{"threads": threads, "members": []object{}, "has_more": false}, nil
}

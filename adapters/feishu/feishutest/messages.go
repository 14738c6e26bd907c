package feishutest

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/acpbot/acpbot/adapters/adaptertest"
	"github.com/acpbot/acpbot/chat"
)

const (
	maxCardRequest = 30 << 10
	maxUUID        = 50
)

type message struct {
	ref           chat.MessageRef
	room          *room
	from, mention adaptertest.Person
	kind, content string
	root, parent  chat.MessageID
	topic         string
	at            time.Time
	deleted       bool

	entity *entity
	// values holds the value of every button that the message ever had.
	values  map[chat.Action]json.RawMessage
	form    form
	clicked *click
}

func topicUnder(root *message) string { return "omt_" + string(root.ref.ID) }

func (s *Server) rootOf(topic string) *message {
	return s.messages[chat.MessageID(strings.TrimPrefix(topic, "omt_"))]
}

// fields returns what events and answers say alike.
func (m *message) fields() object {
	fields := object{"message_id": m.ref.ID, "chat_id": m.room.id, "create_time": strconv.FormatInt(m.at.UnixMilli(), 10)}
	if m.root != "" {
		fields["root_id"], fields["parent_id"] = m.root, m.parent
	}
	if m.topic != "" {
		fields["thread_id"] = m.topic
	}
	return fields
}

func (m *message) senderType(program string) string {
	if m.from == adaptertest.Bot || m.from == adaptertest.OtherBot {
		return program
	}
	return "user"
}

func (s *Server) item(m *message, r *request) object {
	sender := object{"id": s.UserID(m.from), "sender_type": m.senderType("app")}
	if m.from == adaptertest.Bot {
		sender["id"] = AppID
	}
	query, content := r.URL.Query(), m.content
	if query.Get("with_sender_name") == "true" {
		sender["sender_name"] = m.from
	}
	if m.kind == "interactive" && query.Get("card_msg_content_type") != "user_card_content" {
		content = `{"title":null,"elements":[]}`
	}
	item := m.fields()
	item["msg_type"], item["body"], item["sender"], item["deleted"] = m.kind, object{"content": content}, sender, m.deleted
	if m.mention != "" {
		item["mentions"] = []object{{"key": "@_user_1", "name": m.mention, "id": s.UserID(m.mention)}}
	}
	return item
}

func (s *Server) reachable(id chat.ChatID) (*room, *refusal) {
	switch r := s.rooms[id]; {
	case r != nil && r.gone && r.direct:
		return nil, refuse(230013, "Bot has NO availability to this user.")
	case r == nil || r.gone:
		return nil, refuse(230002, "The bot can not be outside the group.")
	default:
		return r, nil
	}
}

func (s *Server) live(m *message) (*message, *refusal) {
	if m == nil {
		return nil, refuse(230001, "invalid message_id")
	}
	if _, no := s.reachable(m.room.id); no != nil {
		return nil, no
	}
	if m.deleted {
		return nil, refuse(230011, "The message was withdrawn.")
	}
	return m, nil
}

// destination returns where a send or a reply lands, and what it replies to.
func (s *Server) destination(r *request) (chat.Conversation, *message, *refusal) {
	if r.PathValue("message") == "" {
		if r.URL.Query().Get("receive_id_type") != "chat_id" {
			return chat.Conversation{}, nil, s.violate(230001, "receive_id_type does not fit the ID")
		}
		_, no := s.reachable(r.Chat)
		return chat.Conversation{Platform: platform, Chat: r.Chat}, nil, no
	}
	parent, no := s.live(s.target(r))
	if no != nil {
		return chat.Conversation{}, nil, no
	}
	in := parent.ref.Conversation
	switch {
	case in.Thread != "" && s.messages[chat.MessageID(in.Thread)].deleted:
		no = refuse(230019, "The topic does NOT exist.")
	case in.Thread == "" && r.InThread && !parent.room.topics:
		no = refuse(230071, "The group to which the message belongs does not support reply in thread.")
	case in.Thread == "" && r.InThread:
		in.Thread = chat.ThreadID(parent.ref.ID)
	}
	return in, parent, no
}

func (s *Server) send(r *request) (any, *refusal) {
	if len(r.UUID) > maxUUID || len(r.raw) > maxCardRequest {
		return nil, s.violate(230025, "a request of %d bytes with the uuid %q", len(r.raw), r.UUID)
	}
	in, parent, no := s.destination(r)
	if no != nil {
		return nil, no
	}
	if first := s.sent[r.UUID]; first != nil {
		return s.item(first, r), nil
	}
	if no := s.throttle(string(in.Chat), 5); no != nil {
		return nil, no
	}
	m := &message{from: adaptertest.Bot, kind: r.MsgType, content: r.Content}
	seen, no := s.compose(m)
	if no != nil {
		return nil, no
	}
	var replyTo chat.MessageID
	if parent != nil {
		if replyTo = parent.ref.ID; in.Thread != "" && parent.topic == "" {
			parent.topic = topicUnder(parent)
			s.NoteThread(in, seen.Text)
		}
	}
	s.add(m, in, replyTo)
	if seen.Ref, seen.From = m.ref, m.from; replyTo != chat.MessageID(in.Thread) {
		seen.ReplyTo = replyTo
	}
	s.NoteMessage(seen)
	if m.form.submit != nil && parent != nil && parent.clicked != nil {
		parent.clicked.form = m
		s.NoteForm(in, parent.clicked.id, seen.Text)
	}
	if r.UUID != "" {
		s.sent[r.UUID] = m
	}
	return s.item(m, r), nil
}

// compose returns what people see of a new message.
func (s *Server) compose(m *message) (seen adaptertest.Message, no *refusal) {
	var c struct {
		File  string `json:"file_key"`
		Image string `json:"image_key"`
		Type  string
		Data  struct {
			Card string `json:"card_id"`
		}
	}
	if err := json.Unmarshal([]byte(m.content), &c); err != nil {
		return seen, s.violate(230001, "content: %v", err)
	}
	if m.kind != "interactive" {
		file, ok := s.uploads[c.File+c.Image]
		if seen.File = &file; !ok || file.Image != (m.kind == "image") {
			return seen, s.violate(230001, "no such %s", m.kind)
		}
		return seen, nil
	}
	if c.Type == "card" {
		if m.entity = s.cards[c.Data.Card]; m.entity == nil || m.entity.message != nil {
			return seen, s.violate(230099, "the card is unknown, or was sent before")
		}
		m.entity.message, m.content = m, m.entity.source
	}
	seen.Content, no = s.show(m, m.content)
	return seen, no
}

func (s *Server) patch(r *request) (any, *refusal) {
	m, no := s.live(s.target(r))
	switch {
	case no != nil:
		return nil, no
	case m.from != adaptertest.Bot || m.kind != "interactive" || len(r.raw) > maxCardRequest:
		return nil, s.violate(230001, "not the bot's card, or too large at %d bytes", len(r.raw))
	case m.entity != nil: // Undocumented, so the worse is assumed.
		return nil, refuse(230001, "the card belongs to CardKit")
	}
	if no := s.throttle(string(m.ref.ID), 5); no != nil {
		return nil, no
	}
	return object{}, s.edit(m, r.Content)
}

func (s *Server) edit(m *message, card string) *refusal {
	content, no := s.show(m, card)
	if no == nil {
		s.NoteEdit(m.ref, content)
	}
	return no
}

func (s *Server) recall(r *request) (any, *refusal) {
	m, no := s.live(s.target(r))
	if no == nil {
		s.remove(m)
	}
	return object{}, no
}

func (s *Server) remove(m *message) {
	m.deleted = true
	s.NoteDeletion(m.ref)
}

func (s *Server) react(r *request) (any, *refusal) {
	m, no := s.live(s.target(r))
	if no != nil {
		return nil, no
	}
	if !slices.Contains([]string{"OnIt", "OK", "THUMBSUP", "DONE"}, r.Reaction.Emoji) {
		return nil, s.violate(231001, "no such emoji: %q", r.Reaction.Emoji)
	}
	s.NoteReactions(m.ref, []string{r.Reaction.Emoji})
	return object{}, nil
}

func (s *Server) get(r *request) (any, *refusal) {
	m, no := s.live(s.target(r))
	if no != nil {
		return nil, no
	}
	return object{"items": []object{s.item(m, r)}}, nil
}

func (s *Server) chatInfo(r *request) (any, *refusal) {
	room, no := s.reachable(chat.ChatID(r.PathValue("chat")))
	if no == nil && room.direct {
		return object{"chat_mode": "p2p"}, nil
	}
	return object{"chat_mode": "group"}, no
}

// list gives only the roots of a chat's topics, and takes no time for a topic.
func (s *Server) list(r *request) (any, *refusal) {
	room, no := s.reachable(s.chatOf(r))
	if no != nil {
		return nil, no
	}
	query := r.URL.Query()
	number := func(key string) int {
		n, _ := strconv.Atoi(query.Get(key))
		return n
	}
	size, from := number("page_size"), number("page_token")
	if size < 1 || size > 50 {
		return nil, s.violate(230001, "page_size is %d", size)
	}
	if !room.direct && s.lacking["im:message.group_msg"] {
		return nil, refuse(230027, "Lack of necessary permissions, need scope: im:message.group_msg")
	}
	found := slices.DeleteFunc(slices.Clone(room.messages), func(m *message) bool {
		if query.Get("container_id_type") == "thread" {
			return m.topic != query.Get("container_id")
		}
		return m.topic != "" && m.root != "" || m.at.Unix() < int64(number("start_time"))
	})
	if query.Get("sort_type") == "ByCreateTimeDesc" {
		slices.Reverse(found)
	}
	to, items := min(from+size, len(found)), []object{}
	for _, m := range found[min(from, to):to] {
		items = append(items, s.item(m, r))
	}
	return object{"items": items, "has_more": to < len(found), "page_token": strconv.Itoa(to)}, nil
}

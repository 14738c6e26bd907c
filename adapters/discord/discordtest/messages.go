package discordtest

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/acpbot/acpbot/adapters/adaptertest"
	"github.com/acpbot/acpbot/chat"
)

const (
	flagNoEmbeds  = 1 << 2
	flagEphemeral = 1 << 6
	flagSilent    = 1 << 12
	flagVoice     = 1 << 13

	typeReply = 19
)

type message struct {
	id, content, replyTo string
	in                   *channel
	from                 adaptertest.Person
	at                   time.Time
	flags                int
	components           []component
	attachments          []attachment
	reactions            []string
}

func (m *message) ref() chat.MessageRef {
	return chat.MessageRef{Conversation: m.in.conversation(), ID: chat.MessageID(m.id)}
}

func (s *Server) newMessage(ch *channel, from adaptertest.Person, at time.Time) *message {
	return &message{id: s.newID(at), in: ch, from: from, at: at, components: []component{}}
}

// bare describes a message without the one to which it replies.
func (s *Server) bare(m *message) object {
	users, roles := []object{}, []string{}
	for _, match := range mention.FindAllStringSubmatch(m.content, -1) {
		if p := s.people[chat.UserID(match[2])]; p != nil {
			users = append(users, s.user(p.name))
		} else if match[1] == "&" {
			roles = append(roles, match[2])
		}
	}
	return object{
		"id": m.id, "channel_id": m.in.id, "type": 0, "author": s.user(m.from), "content": m.content, "flags": m.flags,
		"timestamp": m.at.UTC().Format("2006-01-02T15:04:05.000000-07:00"), "edited_timestamp": nil,
		"mentions": users, "mention_roles": roles, "attachments": s.describeFiles(m), "embeds": []object{}, "components": m.components,
	}
}

// wire describes a message as REST does: without its guild or its author's roles.
func (s *Server) wire(m *message) object {
	o := s.bare(m)
	if m.replyTo != "" {
		o["type"], o["message_reference"], o["referenced_message"] = typeReply, object{"channel_id": m.in.id, "message_id": m.replyTo}, nil
		if quoted := m.in.messages[m.replyTo]; quoted != nil {
			o["referenced_message"] = s.bare(quoted)
		}
	}
	return o
}

func (s *Server) publish(m *message) {
	m.in.messages[m.id], m.in.lastMessage = m, &m.id
	s.setArchived(m.in, false)
	o, intent := s.wire(m), intentDirectMessages
	if m.in.kind != typeDM {
		o["guild_id"], o["member"], intent = GuildID, object{"roles": s.person(m.from).roles, "nick": nil}, intentGuildMessages
		if s.session != nil && s.session.intents&intentContent == 0 && !strings.Contains(m.content, string(idOf(adaptertest.Bot))) {
			o["content"], o["attachments"] = "", []object{}
		}
	}
	if m.from == adaptertest.Bot {
		s.dispatch(intent, "MESSAGE_CREATE", o)
	} else {
		s.emit(intent, "MESSAGE_CREATE", o)
	}
}

func (s *Server) remove(m *message) {
	delete(m.in.messages, m.id)
	s.NoteDeletion(m.ref())
}

// A draft is the body of a send or an edit. An edit keeps what it leaves out.
type draft struct {
	Content    *string
	Components *[]component
	Flags      *int
	Nonce      json.RawMessage
	Enforce    bool       `json:"enforce_nonce"`
	Allowed    *allowance `json:"allowed_mentions"`
	Reference  *struct {
		ID        string `json:"message_id"`
		MustExist *bool  `json:"fail_if_not_exists"`
	} `json:"message_reference"`
}

// apply changes a message, if the result is valid, and returns how it looks.
func (d draft) apply(to *message) (adaptertest.Content, error) {
	m := *to
	m.content = strings.TrimSpace(*cmp.Or(d.Content, &m.content))
	m.components, m.flags = *cmp.Or(d.Components, &m.components), *cmp.Or(d.Flags, &m.flags)
	buttons, err := readButtons(m.components)
	switch n := utf8.RuneCountInString(m.content); {
	case err != nil:
		return adaptertest.Content{}, err
	case n > maxContent:
		return adaptertest.Content{}, invalid("content has %d characters, and must be %d or fewer in length", n, maxContent)
	case n+len(buttons)+len(m.attachments) == 0:
		return adaptertest.Content{}, errEmpty
	}
	*to = m
	c := adaptertest.Content{Text: visible(m.content), Markup: m.content, Buttons: buttons, Pings: d.Allowed.pings(m.content)}
	if m.flags&flagNoEmbeds == 0 {
		c.Previews = address.FindAllString(m.content, -1)
	}
	return c, nil
}

func (s *Server) createMessage(r *request) (any, error) {
	var d draft
	ch, err := s.channel(r)
	if err = cmp.Or(err, r.decode(&d)); err != nil {
		return nil, err
	}
	return s.post(ch, d, r.files)
}

func (s *Server) post(ch *channel, d draft, files []chat.File) (any, error) {
	nonce := strings.Trim(string(d.Nonce), `"`)
	switch earlier := ch.nonces[nonce]; {
	case ch.kind == typeForum:
		return nil, errNotText
	case ch.locked:
		return nil, errLocked
	case len(nonce) > 25:
		return nil, invalid("a nonce has at most 25 characters")
	case d.Enforce && nonce != "" && earlier != nil && time.Since(earlier.at) < nonceLife:
		return s.wire(earlier), nil
	}
	m := s.newMessage(ch, adaptertest.Bot, time.Now())
	if ref := d.Reference; ref != nil && ch.messages[ref.ID] != nil {
		m.replyTo = ref.ID
	} else if ref != nil && (ref.MustExist == nil || *ref.MustExist) {
		return nil, invalid("message_reference: Unknown message")
	}
	seen := adaptertest.Message{Ref: m.ref(), From: m.from, ReplyTo: chat.MessageID(m.replyTo)}
	var err error
	if seen.File, err = s.upload(m, files); err != nil {
		return nil, err
	}
	if seen.Content, err = d.apply(m); err != nil {
		return nil, err
	}
	if m.replyTo != "" && (d.Allowed == nil || d.Allowed.RepliedUser) {
		seen.Pings = append(seen.Pings, string(idOf(ch.messages[m.replyTo].from)))
	}
	seen.Quiet, ch.nonces[nonce] = m.flags&flagSilent != 0, m
	s.NoteMessage(seen)
	s.publish(m)
	return s.wire(m), nil
}

// message returns the message in a request's path, if the request can act on it.
func (s *Server) message(r *request) (*message, error) {
	ch, err := s.channel(r)
	if err != nil {
		return nil, err
	}
	m := ch.messages[r.PathValue("message_id")]
	if m == nil {
		return nil, errUnknownMessage
	}
	if ch.archived && (r.Method == "PATCH" || r.Method == "PUT") {
		return nil, errArchived
	}
	return m, nil
}

func (s *Server) editMessage(r *request) (any, error) {
	var d draft
	m, err := s.message(r)
	if err = cmp.Or(err, r.decode(&d)); err != nil {
		return nil, err
	}
	if m.from != adaptertest.Bot {
		return nil, errNotAuthor
	}
	content, err := d.apply(m)
	if err != nil {
		return nil, err
	}
	s.NoteEdit(m.ref(), content)
	return s.wire(m), nil
}

func (s *Server) deleteOwn(r *request) (any, error) {
	m, err := s.message(r)
	if err != nil {
		return nil, err
	}
	if m.from != adaptertest.Bot {
		return nil, errMissingPermissions
	}
	s.remove(m)
	return nil, nil
}

func (s *Server) react(r *request) (any, error) {
	m, err := s.message(r)
	emoji := r.PathValue("emoji_name")
	switch {
	case err != nil:
		return nil, err
	case emoji[0] < utf8.RuneSelf:
		return nil, errUnknownEmoji
	case !slices.Contains(m.reactions, emoji):
		m.reactions = append(m.reactions, emoji)
		s.NoteReactions(m.ref(), m.reactions)
	}
	return nil, nil
}

// history returns the page next to its cursor, newest first.
func (s *Server) history(r *request) (any, error) {
	ch, err := s.channel(r)
	if err != nil {
		return nil, err
	}
	after := r.FormValue("after")
	limit, _ := strconv.Atoi(cmp.Or(r.FormValue("limit"), "50"))
	if limit < 1 || limit > 100 || after != "0" && after != "" && number(after) == 0 || r.Form.Has("before") || r.Form.Has("around") {
		return nil, invalid("only a limit of 1 to 100 and a snowflake in after are served, not %s", r.URL.RawQuery)
	}
	ids := slices.DeleteFunc(slices.Collect(maps.Keys(ch.messages)), func(id string) bool { return number(id) <= number(after) })
	slices.SortFunc(ids, func(a, b string) int { return cmp.Compare(number(b), number(a)) })
	if after != "" {
		ids = ids[max(0, len(ids)-limit):]
	}
	page := []object{}
	for _, id := range ids[:min(limit, len(ids))] {
		page = append(page, s.wire(ch.messages[id]))
	}
	return page, nil
}

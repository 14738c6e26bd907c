package telegramtest

import (
	"regexp"
	"strings"
	"time"
	"unicode/utf16"

	"github.com/acpbot/acpbot/adapters/adaptertest"
	"github.com/acpbot/acpbot/chat"
)

func cast() map[adaptertest.Person]user {
	return map[adaptertest.Person]user{
		adaptertest.Bot:      {ID: botID, IsBot: true, Name: "acpbot", Username: BotName},
		adaptertest.OtherBot: {ID: botID + 1, IsBot: true, Name: "other", Username: string(adaptertest.OtherBot)},
	}
}

// user gives people IDs past 32 bits, as Telegram now does.
func (s *Server) user(p adaptertest.Person) user {
	if _, ok := s.users[p]; !ok {
		s.users[p] = user{ID: 5_000_000_000 + int64(len(s.users)), Name: string(p), Username: string(p)}
	}
	return s.users[p]
}

// UserID implements [adaptertest.Simulator].
func (s *Server) UserID(p adaptertest.Person) chat.UserID {
	defer s.lock()()
	return chat.UserID(itoa(s.user(p).ID))
}

// SetPrivacy turns privacy mode on or off. With it, groups pass on only commands and replies to the bot.
func (s *Server) SetPrivacy(on bool) {
	defer s.lock()()
	s.privacy = on
}

// Say implements [adaptertest.Simulator]. Like a client, it splits a text that
// is too long for one message; it returns the first.
func (s *Server) Say(post adaptertest.Post) chat.MessageRef {
	defer s.lock()()
	if len(post.Files) > 0 {
		return s.sendFiles(post)
	}
	var refs []chat.MessageRef
	for _, piece := range split(s.typed(post)) {
		m := s.begin(post)
		m.Text, m.Entities = compose(piece)
		refs = append(refs, s.deliver(post.From, m))
	}
	return refs[0]
}

func (s *Server) typed(post adaptertest.Post) string {
	if rest, ok := strings.CutPrefix(post.Text, "/acp"); ok && post.Slash && s.find(post.In).Type != private {
		return "/acp@" + BotName + rest // as the menu writes it in a group
	}
	if post.Mention == "" {
		return post.Text
	}
	return "@" + s.user(post.Mention).Username + " " + post.Text
}

func (s *Server) begin(post adaptertest.Post) *message {
	p := s.find(post.In)
	m := p.add(s.user(post.From), p.messages[atoi(post.ReplyTo)])
	m.From.Language = post.Language
	if !post.At.IsZero() {
		m.Date = post.At.Unix()
	}
	return m
}

func (s *Server) deliver(from adaptertest.Person, m *message) chat.MessageRef {
	s.NoteMessage(adaptertest.Message{Ref: m.ref(), From: from, Content: adaptertest.Content{Text: m.Text + m.Caption}})
	forBot := m.Chat.Type == private || strings.HasPrefix(m.Text, "/") || m.ReplyTo != nil && m.ReplyTo.From.ID == botID
	if forBot || !s.privacy {
		s.publish("message", update{Message: m})
	}
	return m.ref()
}

func split(text string) []string {
	var pieces []string
	start, units := 0, 0
	for i, r := range text {
		if units += utf16.RuneLen(r); units > maxText {
			pieces = append(pieces, text[start:i])
			start, units = i, utf16.RuneLen(r)
		}
	}
	return append(pieces, text[start:])
}

var backticks = regexp.MustCompile("(?s)```(?:(\\w*)\n)?(.+?)\n?```|`([^`\n]+)`")

// compose turns typed backticks into entities, as clients do.
func compose(typed string) (string, []entity) {
	typed = strings.TrimSpace(typed)
	var f formatted
	done := 0
	for _, at := range backticks.FindAllStringSubmatchIndex(typed, -1) {
		group := func(n int) string { return typed[max(at[2*n], 0):max(at[2*n+1], 0)] }
		f.write(typed[done:at[0]])
		e := entity{Type: "code", Offset: f.units}
		if group(2) != "" {
			e.Type, e.Language = "pre", group(1)
		}
		f.write(group(2) + group(3))
		f.end(e)
		done = at[1]
	}
	f.write(typed[done:])
	return f.finish()
}

// DeleteMessage implements [adaptertest.Simulator]. No update tells of it.
func (s *Server) DeleteMessage(ref chat.MessageRef) {
	defer s.lock()()
	s.remove(s.find(ref.Conversation).room, atoi(ref.ID))
}

type click struct {
	on chat.MessageRef
	// form is the message that asked for a reply.
	form     chat.MessageID
	at       time.Time
	answered bool
}

// Click implements [adaptertest.Simulator].
func (s *Server) Click(by adaptertest.Person, on chat.MessageRef, action chat.Action) adaptertest.ClickID {
	defer s.lock()()
	p := s.find(on.Conversation)
	m := p.messages[atoi(on.ID)]
	if m == nil {
		m = &message{ID: atoi(on.ID), Chat: p.chatInfo} // A date of zero marks it inaccessible.
	}
	id := adaptertest.ClickID(itoa(9_000_000_000 + int64(len(s.clicks))))
	s.clicks[id] = &click{on: on, at: time.Now()}
	s.publish("callback_query", update{Callback: &callbackQuery{
		ID: string(id), From: s.user(by), Message: m, Instance: itoa(p.ID), Data: string(action),
	}})
	return id
}

package telegramtest

import (
	"slices"
	"strings"
	"time"

	"github.com/acpbot/acpbot/adapters/adaptertest"
)

// clickWindow is how long a click can be answered.
const clickWindow = 15 * time.Second

var (
	chatActions = strings.Fields(`typing upload_photo record_video upload_video record_voice upload_voice
		upload_document choose_sticker find_location record_video_note upload_video_note`)
	reactions = strings.Fields("❤ 👍 👎 🔥 🥰 👏 😁 🤔 🤯 😱 🤬 😢 🎉 🤩 🤮 💩 🙏 👌 🕊 🤡 🥱 🥴 😍 🐳 ❤\u200d🔥 " +
		"🌚 🌭 💯 🤣 ⚡ 🍌 🏆 💔 🤨 😐 🍓 🍾 💋 🖕 😈 😴 😭 🤓 👻 👨\u200d💻 👀 🎃 🙈 😇 😨 🤝 ✍ 🤗 🫡 " +
		"🎅 🎄 ☃ 💅 🤪 🗿 🆒 💘 🙉 🦄 😘 💊 🙊 😎 👾 🤷\u200d♂ 🤷 🤷\u200d♀ 😡")
)

func (s *Server) sendMessageDraft(req *request) (any, error) {
	p, err := s.target(req)
	switch {
	case err != nil:
		return nil, err
	case p.Type != private:
		return nil, violation("TEXTDRAFT_PEER_INVALID")
	case req.number("draft_id") == 0:
		return nil, violation("RANDOM_ID_INVALID")
	}
	content, _, err := readText(req, "text", maxText)
	if err != nil {
		return nil, err
	}
	s.NoteDraft(p.conversation(), adaptertest.Draft{ID: req.fields["draft_id"], Content: content})
	return true, nil
}

func (s *Server) sendChatAction(req *request) (any, error) {
	p, err := s.target(req)
	if err != nil {
		return nil, err
	}
	if !slices.Contains(chatActions, req.fields["action"]) {
		return nil, violation("wrong parameter action in request")
	}
	s.NoteTyping(p.conversation())
	return true, nil
}

func (s *Server) setMessageReaction(req *request) (any, error) {
	m, err := s.subject(req, "react")
	if err != nil {
		return nil, err
	}
	var wanted []struct {
		Type  string `json:"type"`
		Emoji string `json:"emoji"`
	}
	if err := req.object("reaction", &wanted); err != nil {
		return nil, err
	}
	if len(wanted) > 1 {
		return nil, violation("REACTIONS_TOO_MANY")
	}
	var set []string
	for _, r := range wanted {
		if r.Type != "emoji" || !slices.Contains(reactions, r.Emoji) {
			return nil, violation("REACTION_INVALID")
		}
		set = append(set, r.Emoji)
	}
	s.NoteReactions(m.ref(), set)
	s.noteAnswer(m, "")
	return true, nil
}

func (s *Server) answerCallbackQuery(req *request) (any, error) {
	const stale = "query is too old and response timeout expired or query ID is invalid"
	id, text := adaptertest.ClickID(req.fields["callback_query_id"]), req.fields["text"]
	c := s.clicks[id]
	switch {
	case c == nil:
		return nil, violation(stale)
	case c.answered || time.Since(c.at) > clickWindow:
		// No violation: a client whose reply was lost cannot know that it has answered.
		return nil, badRequest(stale)
	case width(text) > maxToast:
		return nil, violation("MESSAGE_TOO_LONG")
	}
	c.answered = true
	s.NoteToast(c.on.Conversation, id, text)
	return true, nil
}

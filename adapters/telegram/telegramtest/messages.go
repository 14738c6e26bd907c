package telegramtest

import (
	"fmt"
	"net/http"
	"slices"

	"github.com/acpbot/acpbot/adapters/adaptertest"
	"github.com/acpbot/acpbot/chat"
)

const (
	maxButtons      = 100
	maxCallbackData = 64
	maxUpload       = 50 << 20
)

// A body is the text and buttons of a request, both as people see them and on the wire.
type body struct {
	adaptertest.Content
	entities []entity
	keyboard *keyboard
}

func readBody(req *request, field string, limit int) (b body, err error) {
	if b.Content, b.entities, err = readText(req, field, limit); err != nil {
		return b, err
	}
	if field == "text" && b.Text == "" {
		return b, violation("message text is empty")
	}
	b.keyboard, b.Buttons, err = readKeyboard(req)
	return b, err
}

func readKeyboard(req *request) (*keyboard, []chat.Button, error) {
	var k keyboard
	if err := req.object("reply_markup", &k); err != nil {
		return nil, nil, err
	}
	var buttons []chat.Button
	for _, b := range slices.Concat(k.Rows...) {
		switch {
		case blank(b.Text):
			return nil, nil, violation("BUTTON_TEXT_INVALID")
		case b.Data == "" && b.URL == "":
			return nil, nil, violation("text buttons are unallowed in the inline keyboard")
		case len(b.Data) > maxCallbackData:
			return nil, nil, violation("BUTTON_DATA_INVALID")
		case !slices.Contains([]string{"", "primary", "success", "danger"}, b.Style):
			return nil, nil, violation("invalid button style specified")
		case len(buttons) == maxButtons:
			return nil, nil, violation("reply markup is too long")
		}
		buttons = append(buttons, chat.Button{Label: b.Text, Action: chat.Action(b.Data), Style: chat.Style(b.Style)})
	}
	if buttons == nil {
		return nil, nil, nil
	}
	return &k, buttons, nil
}

func (s *Server) sendMessage(req *request) (any, error) {
	b, err := readBody(req, "text", maxText)
	if err != nil {
		return nil, err
	}
	m, err := s.post(req, b, nil)
	if err != nil {
		return nil, err
	}
	m.Text, m.Entities = b.Text, b.entities
	return m, nil
}

func (s *Server) sendDocument(req *request) (any, error) {
	b, err := readBody(req, "caption", maxCaption)
	upload := req.files["document"]
	switch {
	case err != nil:
		return nil, err
	case upload == nil:
		return nil, violation("there is no document in the request")
	case len(upload.Data) == 0:
		return nil, violation("file must be non-empty")
	case len(upload.Data) > maxUpload:
		return nil, &refusal{Code: http.StatusRequestEntityTooLarge, Description: "Request Entity Too Large", violation: true}
	}
	m, err := s.post(req, b, upload)
	if err != nil {
		return nil, err
	}
	id := fmt.Sprintf("document%d_%d", m.Chat.ID, m.ID)
	m.Caption, m.CaptionMarks = b.Text, b.entities
	m.Document = &file{ID: id, UniqueID: id, Name: upload.Name, Size: len(upload.Data)}
	return m, nil
}

func (s *Server) post(req *request, b body, upload *chat.File) (*message, error) {
	p, err := s.target(req)
	if err != nil {
		return nil, err
	}
	var reply struct {
		ID       int64 `json:"message_id"`
		Optional bool  `json:"allow_sending_without_reply"`
	}
	if err := req.object("reply_parameters", &reply); err != nil {
		return nil, err
	}
	seen := adaptertest.Message{Content: b.Content, From: adaptertest.Bot, File: upload, Quiet: req.flag("disable_notification")}
	replyTo := p.messages[reply.ID]
	if replyTo != nil {
		seen.ReplyTo = replyTo.ref().ID
	} else if reply.ID != 0 && !reply.Optional {
		return nil, badRequest("message to be replied not found")
	}
	if err := s.spend(p.chatInfo); err != nil {
		return nil, err
	}
	m := p.add(s.user(adaptertest.Bot), replyTo)
	m.Keyboard, seen.Ref = b.keyboard, m.ref()
	s.NoteMessage(seen)
	if replyTo != nil {
		s.noteAnswer(replyTo, b.Text)
		s.noteForm(req, replyTo, seen)
	}
	return m, nil
}

// subject returns the message that a request wants to edit, delete or react to.
func (s *Server) subject(req *request, verb string) (*message, error) {
	p, err := s.target(req)
	if err != nil {
		return nil, err
	}
	m := p.messages[req.number("message_id")]
	if m == nil {
		return nil, badRequest("message to %s not found", verb)
	}
	return m, nil
}

func (s *Server) editMessageText(req *request) (any, error) {
	b, err := readBody(req, "text", maxText)
	if err != nil {
		return nil, err
	}
	m, err := s.subject(req, "edit")
	switch {
	case err != nil:
		return nil, err
	case m.From.ID != botID || m.TopicCreated != nil:
		return nil, violation("message can't be edited")
	case m.Text == "":
		return nil, violation("there is no text in the message to edit")
	}
	if err := s.spend(m.Chat); err != nil {
		return nil, err
	}
	seen, _ := s.Message(m.ref())
	if m.Text == b.Text && slices.Equal(m.Entities, b.entities) && slices.Equal(seen.Buttons, b.Buttons) {
		return nil, badRequest("message is not modified: specified new message content and reply markup " +
			"are exactly the same as a current content and reply markup of the message")
	}
	m.Text, m.Entities, m.Keyboard = b.Text, b.entities, b.keyboard
	s.NoteEdit(m.ref(), b.Content)
	return m, nil
}

func (s *Server) deleteMessage(req *request) (any, error) {
	m, err := s.subject(req, "delete")
	if err != nil {
		return nil, err
	}
	if m.From.ID != botID && m.Chat.Type != private || m.TopicCreated != nil {
		return nil, violation("message can't be deleted")
	}
	s.remove(s.chats[m.Chat.ID], m.ID)
	return true, nil
}

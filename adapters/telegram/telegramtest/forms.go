package telegramtest

import (
	"fmt"

	"github.com/acpbot/acpbot/adapters/adaptertest"
)

// Telegram has no forms. A message that forces a reply, posted in reply to a clicked
// one, stands for the form, and the bot's response to that reply for its toast.

func (s *Server) noteForm(req *request, card *message, form adaptertest.Message) {
	var markup struct {
		Force bool `json:"force_reply"`
	}
	if req.object("reply_markup", &markup) != nil || !markup.Force {
		return
	}
	var latest adaptertest.ClickID
	for id, c := range s.clicks {
		if c.on == card.ref() {
			latest = max(latest, id)
		}
	}
	if latest != "" {
		s.clicks[latest].form = form.Ref.ID
		s.NoteForm(form.Ref.Conversation, latest, form.Text)
	}
}

// Submit implements [adaptertest.Simulator].
func (s *Server) Submit(by adaptertest.Person, click adaptertest.ClickID, text string) adaptertest.ClickID {
	defer s.lock()()
	c := s.clicks[click]
	if c == nil || c.form == "" {
		panic(fmt.Sprintf("telegramtest: click %s opened no form", click))
	}
	m := s.begin(adaptertest.Post{From: by, In: c.on.Conversation, ReplyTo: c.form})
	m.Text, m.Entities = compose(text)
	id := adaptertest.ClickID("reply " + itoa(m.ID))
	s.answers[s.deliver(by, m)] = id
	return id
}

func (s *Server) noteAnswer(to *message, text string) {
	if id, ok := s.answers[to.ref()]; ok {
		delete(s.answers, to.ref())
		s.NoteToast(to.ref().Conversation, id, text)
	}
}

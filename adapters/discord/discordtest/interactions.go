package discordtest

import (
	"cmp"
	"encoding/json"
	"strconv"
	"strings"
	"time"

	"github.com/acpbot/acpbot/adapters/adaptertest"
	"github.com/acpbot/acpbot/chat"
)

const (
	kindCommand      = 2
	kindClick        = 3
	kindAutocomplete = 4
	kindSubmit       = 5

	answerMessage        = 4
	answerDeferredUpdate = 6
	answerChoices        = 8
	answerModal          = 9

	// interactionSecret begins every interaction's token, and its ID ends it.
	interactionSecret = "simulatedInteractionSecret"
)

type interaction struct {
	id   adaptertest.ClickID
	kind int
	in   *channel
	at   time.Time
	// card is the message that was clicked.
	card     any
	answered bool
	form     *modal
}

func (s *Server) interact(by adaptertest.Person, ch *channel, kind int, o object) adaptertest.ClickID {
	id := s.newID(time.Now())
	s.interactions[id] = &interaction{id: adaptertest.ClickID(id), kind: kind, in: ch, at: time.Now(), card: o["message"]}
	o["id"], o["application_id"], o["type"], o["token"], o["version"] = id, ApplicationID, kind, interactionSecret+id, 1
	o["channel_id"], o["channel"], o["locale"] = ch.id, s.describe(ch), s.person(by).language
	if ch.kind == typeDM {
		o["user"], o["context"] = s.user(by), 1
	} else {
		o["member"], o["context"], o["guild_id"], o["app_permissions"] = s.member(by), 0, GuildID, strconv.Itoa(usualPermissions)
	}
	s.emit(0, "INTERACTION_CREATE", o)
	return adaptertest.ClickID(id)
}

// Click implements [adaptertest.Simulator].
func (s *Server) Click(by adaptertest.Person, on chat.MessageRef, action chat.Action) adaptertest.ClickID {
	defer s.lock()()
	ch := s.at(on.Conversation)
	card := cmp.Or(ch.messages[string(on.ID)], &message{id: string(on.ID), in: ch, from: adaptertest.Bot})
	return s.interact(by, ch, kindClick, object{"message": s.wire(card), "data": object{"component_type": componentButton, "custom_id": action}})
}

// Submit implements [adaptertest.Simulator].
func (s *Server) Submit(by adaptertest.Person, id adaptertest.ClickID, text string) adaptertest.ClickID {
	defer s.lock()()
	click := s.interactions[string(id)]
	return s.interact(by, click.in, kindSubmit, object{"message": click.card, "data": click.form.submission(text)})
}

// Complete types the start of a slash command. The values offered, one a line, go in [adaptertest.Chat.Toasts].
func (s *Server) Complete(by adaptertest.Person, in chat.Conversation, line string) adaptertest.ClickID {
	s.awaitCommand()
	defer s.lock()()
	return s.interact(by, s.at(in), kindAutocomplete, object{"data": s.command.invocation(line, true)})
}

func (s *Server) callback(r *request) (any, error) {
	var body struct {
		Type int
		Data json.RawMessage
	}
	i := s.interactions[r.PathValue("interaction_id")]
	switch err := r.decode(&body); {
	case err != nil:
		return nil, err
	case i == nil || r.PathValue("interaction_token") != interactionSecret+string(i.id):
		return nil, errUnknownInteraction
	case i.answered:
		return nil, errAcknowledged
	case time.Since(i.at) > deadline:
		s.NoteViolation("an interaction was answered after %s", time.Since(i.at))
		return nil, errUnknownInteraction
	}
	if r.body = body.Data; r.body == nil {
		r.body = []byte("{}")
	}
	if err := s.answer(i, body.Type, r); err != nil {
		return nil, err
	}
	i.answered = true
	return nil, nil
}

func (s *Server) answer(i *interaction, answer int, data *request) error {
	switch {
	case i.kind == kindAutocomplete && answer == answerChoices:
		return s.offer(i, data)
	case i.kind == kindAutocomplete:
	case answer == answerModal && i.kind != kindSubmit:
		var form modal
		if data.decode(&form) != nil || !form.valid() {
			return invalid("the modal %s", data.body)
		}
		i.form = &form
		s.NoteForm(i.in.conversation(), i.id, form.Title)
		return nil
	case answer == answerDeferredUpdate && i.card != nil:
		s.NoteToast(i.in.conversation(), i.id, "")
		return nil
	case answer == answerMessage:
		_, err := s.show(i, data)
		return err
	}
	return invalid("an answer of type %d to an interaction of type %d", answer, i.kind)
}

func (s *Server) offer(i *interaction, data *request) error {
	var offered struct {
		Choices []struct{ Name, Value string }
	}
	if data.decode(&offered) != nil || offered.Choices == nil || len(offered.Choices) > 25 {
		return invalid("choices must be a list of at most 25")
	}
	var values []string
	for _, c := range offered.Choices {
		if !within(c.Name, 100) || !within(c.Value, 100) {
			return invalid("the choice %+v", c)
		}
		values = append(values, c.Value)
	}
	s.NoteToast(i.in.conversation(), i.id, strings.Join(values, "\n"))
	return nil
}

// show records a private answer as a toast, and posts any other.
func (s *Server) show(i *interaction, data *request) (any, error) {
	var d draft
	if err := data.decode(&d); err != nil {
		return nil, err
	}
	if d.Flags == nil || *d.Flags&flagEphemeral == 0 {
		return s.post(i.in, d, nil)
	}
	m := s.newMessage(i.in, adaptertest.Bot, time.Now())
	content, err := d.apply(m)
	if err != nil {
		return nil, err
	}
	s.NoteToast(i.in.conversation(), i.id, content.Text)
	return s.wire(m), nil
}

func (s *Server) followUp(r *request) (any, error) {
	id, ok := strings.CutPrefix(r.PathValue("webhook_token"), interactionSecret)
	i := s.interactions[id]
	if !ok || i == nil || !i.answered || r.PathValue("webhook_id") != ApplicationID || time.Since(i.at) > tokenLife {
		return nil, errUnknownWebhook
	}
	return s.show(i, r)
}

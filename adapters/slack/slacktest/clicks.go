package slacktest

import (
	"encoding/json"
	"net/url"
	"slices"
	"time"

	"github.com/acpbot/acpbot/adapters/adaptertest"
	"github.com/acpbot/acpbot/chat"
)

// A click's ID is also its trigger.
type click struct {
	id                     adaptertest.ClickID
	by                     chat.UserID
	in                     chat.Conversation
	at                     time.Time
	answered, acknowledged bool
	form                   *view
}

type view struct {
	Type     string  `json:"type"`
	Title    text    `json:"title"`
	Submit   text    `json:"submit"`
	Metadata string  `json:"private_metadata"`
	Blocks   []block `json:"blocks"`
}

func (s *Server) interact(by adaptertest.Person, in chat.Conversation, payload object) adaptertest.ClickID {
	s.person(by)
	c := &click{id: adaptertest.ClickID(s.newID("trigger")), by: idOf(by), in: in, at: time.Now()}
	s.clicks = append(s.clicks, c)
	payload["trigger_id"], payload["user"] = c.id, object{"id": c.by, "team_id": team}
	s.deliver("interactive", payload, c)
	return c.id
}

// Click implements [adaptertest.Simulator].
func (s *Server) Click(by adaptertest.Person, on chat.MessageRef, action chat.Action) adaptertest.ClickID {
	defer s.lock()()
	container := object{"type": "message", "channel_id": on.Conversation.Chat, "message_ts": on.ID}
	if on.Conversation.Thread != "" {
		container["thread_ts"] = on.Conversation.Thread
	}
	return s.interact(by, on.Conversation, object{
		"type": "block_actions", "container": container, "actions": []object{{"type": "button", "action_id": action, "value": action}},
	})
}

// Submit implements [adaptertest.Simulator].
func (s *Server) Submit(by adaptertest.Person, id adaptertest.ClickID, text string) adaptertest.ClickID {
	defer s.lock()()
	c := s.click(func(c *click) bool { return c.id == id })
	input := c.form.Blocks[0]
	values := object{input.BlockID: object{input.Element.ActionID: object{"type": "plain_text_input", "value": text}}}
	return s.interact(by, c.in, object{"type": "view_submission", "view": object{"private_metadata": c.form.Metadata, "state": object{"values": values}}})
}

func (s *Server) click(matches func(*click) bool) *click {
	if i := slices.IndexFunc(s.clicks, matches); i >= 0 {
		return s.clicks[i]
	}
	return nil
}

// postEphemeral records the answer to a person's earliest click that still waits, or else to their last.
func (s *Server) postEphemeral(args url.Values) (object, error) {
	content, err := s.readContent(args)
	if err != nil {
		return nil, err
	}
	in, err := s.destination(args.Get("channel"), args.Get("thread_ts"))
	if err != nil {
		return nil, err
	}
	var answered *click
	for _, c := range s.clicks {
		if c.in == in && string(c.by) == args.Get("user") {
			if answered = c; !c.answered && !c.acknowledged {
				break
			}
		}
	}
	if answered == nil {
		return nil, violation("user_not_in_channel")
	}
	answered.answered = true
	s.NoteToast(in, answered.id, content.Text)
	return nil, nil
}

func (s *Server) openView(args url.Values) (object, error) {
	var v view
	c := s.click(func(c *click) bool { return string(c.id) == args.Get("trigger_id") })
	switch {
	case c == nil || c.form != nil:
		return nil, violation("invalid_trigger_id")
	case time.Since(c.at) > deadline:
		return nil, refusal("expired_trigger_id")
	case json.Unmarshal([]byte(args.Get("view")), &v) != nil, v.Type != "modal", !v.Title.fits(24), !v.Submit.fits(24),
		len(v.Metadata) > 3000, len(v.Blocks) != 1, v.Blocks[0].Element == nil, !v.Blocks[0].Label.fits(2000):
		return nil, violation("invalid_arguments")
	}
	c.form, c.answered = &v, true
	s.NoteForm(c.in, c.id, v.Blocks[0].Label.Text)
	return nil, nil
}

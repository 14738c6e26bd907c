package slacktest

import (
	"maps"
	"net/url"
	"time"

	"github.com/acpbot/acpbot/adapters/adaptertest"
	"github.com/acpbot/acpbot/chat"
)

func (s *Server) postMessage(args url.Values) (object, error) {
	content, err := s.readContent(args)
	if err != nil {
		return nil, err
	}
	in, err := s.destination(args.Get("channel"), args.Get("thread_ts"))
	if err != nil {
		return nil, err
	}
	if args.Get("unfurl_links") != "false" || args.Get("unfurl_media") != "false" {
		content.Previews = address.FindAllString(content.Markup, -1)
	}
	return s.publish(in, args.Get("text"), content).result(), nil
}

func (s *Server) opensThread(args url.Values) bool {
	defer s.lock()()
	root, err := s.message(args.Get("channel"), args.Get("thread_ts"))
	return err == nil && root.wire["thread_ts"] == nil
}

// publish adds a message of the bot's. A first reply opens a thread, and is recorded as its title.
func (s *Server) publish(in chat.Conversation, text string, content adaptertest.Content) *message {
	root := s.channels[in.Chat].byTS[chat.MessageID(in.Thread)]
	opens := root != nil && root.wire["thread_ts"] == nil
	m := s.add(in, adaptertest.Bot, time.Time{}, text)
	s.NoteMessage(adaptertest.Message{Ref: m.ref, From: adaptertest.Bot, Content: content})
	if opens {
		s.NoteThread(in, content.Text)
	}
	s.announce("message", m)
	return m
}

func (m *message) result() object {
	return object{"channel": m.ref.Conversation.Chat, "ts": m.ref.ID, "message": m.wire}
}

func (s *Server) own(args url.Values) (*message, error) {
	m, err := s.message(args.Get("channel"), args.Get("ts"))
	if err == nil && m.from != adaptertest.Bot {
		return nil, violation("cant_update_message")
	}
	return m, err
}

func (s *Server) update(args url.Values) (object, error) {
	content, err := s.readContent(args)
	if err != nil {
		return nil, err
	}
	m, err := s.own(args)
	if err != nil {
		return nil, err
	}
	if m.isStreaming() {
		return nil, refusal("streaming_state_conflict")
	}
	m.wire["text"] = args.Get("text")
	s.change(m, content)
	return m.result(), nil
}

func (s *Server) change(m *message, content adaptertest.Content) {
	s.NoteEdit(m.ref, content)
	s.emit(object{"type": "message", "subtype": "message_changed", "channel": m.ref.Conversation.Chat, "message": maps.Clone(m.wire)})
}

func (s *Server) deleteOwn(args url.Values) (object, error) {
	m, err := s.own(args)
	if err != nil {
		return nil, err
	}
	s.remove(m)
	s.NoteDeletion(m.ref)
	return nil, nil
}

func (s *Server) react(args url.Values) (object, error) {
	m, err := s.message(args.Get("channel"), args.Get("timestamp"))
	if err != nil {
		return nil, err
	}
	if m.reacted {
		return nil, refusal("already_reacted")
	}
	m.reacted = true
	s.NoteReactions(m.ref, []string{args.Get("name")})
	return nil, nil
}

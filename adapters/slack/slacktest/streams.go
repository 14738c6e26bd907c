package slacktest

import (
	"net/url"
	"time"

	"github.com/acpbot/acpbot/adapters/adaptertest"
	"github.com/acpbot/acpbot/internal/markdown"
)

func (m *message) isStreaming() bool { return time.Now().Before(m.streamEnd) }

// readStream unfurls every link, since a stream has no switch for that.
func readStream(markup string) adaptertest.Content {
	content := readMarkdown(markup)
	content.Previews = address.FindAllString(markup, -1)
	return content
}

func (s *Server) startStream(args url.Values) (object, error) {
	in, err := s.destination(args.Get("channel"), args.Get("thread_ts"))
	markup := args.Get("markdown_text")
	switch {
	case err != nil:
		return nil, err
	case args.Get("thread_ts") == "":
		return nil, violation("invalid_thread_ts")
	case in.Thread == "":
		return nil, refusal("invalid_thread_ts")
	case !isDirect(in) && (args.Get("recipient_user_id") == "" || args.Get("recipient_team_id") != team):
		return nil, violation("missing_recipient_user_id")
	case markdown.Units(markup) > maxMarkdown:
		return nil, violation("msg_too_long")
	}
	m := s.publish(in, markup, readStream(markup))
	m.streamEnd, m.streamed = time.Now().Add(streamLife), markup
	return m.result(), nil
}

func (s *Server) appendStream(args url.Values) (object, error) {
	if args.Get("markdown_text") == "" {
		return nil, violation("no_text")
	}
	_, err := s.extend(args)
	return nil, err
}

func (s *Server) stopStream(args url.Values) (object, error) {
	m, err := s.extend(args)
	if err != nil {
		return nil, err
	}
	m.streamEnd = time.Time{}
	return m.result(), nil
}

func (s *Server) extend(args url.Values) (*message, error) {
	m, err := s.own(args)
	switch more := args.Get("markdown_text"); {
	case err != nil:
		return nil, err
	case !m.isStreaming():
		return nil, refusal("message_not_in_streaming_state")
	case markdown.Units(m.streamed+more) > maxMarkdown:
		return nil, violation("msg_too_long")
	case more != "":
		m.streamed += more
		s.change(m, readStream(m.streamed))
	}
	return m, nil
}

// ExpireStreams ends every stream, as five minutes do, and returns how many were open.
func (s *Server) ExpireStreams() (open int) {
	defer s.lock()()
	for _, c := range s.channels {
		for _, m := range c.byTS {
			if m.isStreaming() {
				m.streamEnd = time.Time{}
				open++
			}
		}
	}
	return open
}

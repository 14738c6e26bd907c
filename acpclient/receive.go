package acpclient

import (
	"cmp"
	"encoding/json"
	"strings"
)

// maxReference bounds the text that stands in for content other than text, in bytes.
const maxReference = 2000

// receive passes one session/update on to the sink.
func (s *Session) receive(u *wireUpdate) {
	switch u.Type {
	case "available_commands_update":
		s.deliver(Commands{List: u.Commands})
	case "current_mode_update":
		s.change(func(st *settings) { st.setMode(u.Mode) })
	case "config_option_update":
		s.change(func(st *settings) { st.setOptions(u.ConfigOptions) })
	case "session_info_update":
		if u.Title != "" {
			s.deliver(Title{Text: u.Title})
		}
	case "usage_update":
		s.deliver(Usage{Used: u.Used, Size: u.Size, Cost: u.Cost.Amount, Currency: u.Cost.Currency})
	case "notice": // it is live, even during a replay
		if text := strings.TrimSpace(u.Title + "\n" + u.Description); text != "" {
			s.deliver(Notice{Text: text})
		}
	default:
		if s.replaying.Load() {
			s.replayed.Add(1)
		} else {
			s.receiveWork(u)
		}
	}
}

// receiveWork handles the kinds of update that make up a session's history.
func (s *Session) receiveWork(u *wireUpdate) {
	switch u.Type {
	case "agent_message_chunk":
		s.receiveAnswer(u)
	case "agent_thought_chunk":
		if text := chunkText(u.Content); text != "" {
			s.deliver(Thought{Text: text})
		}
	case "tool_call":
		s.deliver(s.tools.merge(&u.toolPatch))
	case "tool_call_update":
		s.patchTool(&u.toolPatch)
	case "plan":
		steps := make([]Step, len(u.Entries))
		for i, entry := range u.Entries {
			steps[i] = Step{Text: entry.Content, Status: entry.Status.or(Pending), Priority: entry.Priority}
		}
		s.deliver(Plan{Steps: steps})
	case "user_message_chunk":
		// It repeats what the caller sent.
	default:
		// The other kinds of ACP v1 need capabilities that are not advertised.
		s.conn.log.Debug("skipped an update", "kind", head(u.Type, 64))
	}
}

// patchTool passes on no call that is unknown but for the patch, since it would replace one
// that was forgotten with a blank. A permission request may still need what the patch says.
func (s *Session) patchTool(p *toolPatch) {
	if s.tools.finished(p.ID) {
		return
	}
	if call := s.tools.merge(p); call.Title != "" {
		s.deliver(call)
	}
}

// or returns the status if it is one of ACP's, and else the fallback.
func (s Status) or(fallback Status) Status {
	switch s {
	case Pending, InProgress, Completed, Failed:
		return s
	default:
		return fallback
	}
}

func chunkText(content json.RawMessage) string {
	var block contentBlock
	if json.Unmarshal(content, &block) != nil {
		return ""
	}
	return block.text()
}

// text returns a block's text. Other content is named by its address or its media type.
func (b contentBlock) text() string {
	if b.Type == "text" || b.Type == "" {
		return b.Text
	}
	reference := cmp.Or(b.URI, b.Resource.URI)
	if reference == "" || strings.HasPrefix(reference, "data:") {
		reference = "[" + cmp.Or(b.MimeType, b.Type) + "]"
	}
	return " " + head(reference, maxReference) + " "
}

package main

import "strings"

// steer takes a prompt into the running turn, and says so there.
func (s *session) steer(m *message) {
	if !s.running.Load() {
		m.reply(object{"outcome": "promptRequired"})
		return
	}
	var texts []string
	for _, block := range m.Params.Prompt {
		texts = append(texts, block.Text)
	}
	m.reply(object{"outcome": "injected"})
	s.update("agent_message_chunk", object{"content": textBlock("steered: " + strings.Join(texts, "\n") + "\n")})
	select {
	case s.steered <- struct{}{}:
	default:
	}
}

func (t *turn) awaitSteering(step) {
	select {
	case <-t.steered:
	case <-t.cancelled:
	}
}

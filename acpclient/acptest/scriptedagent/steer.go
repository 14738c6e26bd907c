package main

// steer takes a prompt into the running turn, and says so there.
func (s *session) steer(m *message) {
	if !s.running.Load() {
		m.reply(object{"outcome": "promptRequired"})
		return
	}
	m.reply(object{"outcome": "injected"})
	s.update("agent_message_chunk", object{"content": textBlock("steered: " + m.prompt() + "\n")})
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

package main

import "strings"

func handle(m *message) {
	if guardLogin(m) {
		return
	}
	switch m.Method {
	case "initialize":
		m.reply(handshake())
		return
	case "session/new", "session/load", "session/resume", "session/prompt":
		if *signedOut != "" && !exists(*signedOut) {
			m.refuse(codeAuthRequired, "Authentication required", nil)
			return
		}
	}
	switch {
	case !offered(m.Method):
		m.refuse(codeMethodNotFound, "Method not found", nil)
	case m.Method == "session/list":
		list(m)
	case m.Method == "session/new":
		create(m)
	case m.Method == "session/load" || m.Method == "session/resume":
		restore(m)
	default:
		if s, ok := sessions.Load(m.Params.SessionID); ok {
			s.(*session).handle(m)
		} else {
			m.refuse(codeNotFound, "Resource not found", nil)
		}
	}
}

func offered(method string) bool {
	switch method {
	case "session/load":
		return !*noLoad
	case "session/resume":
		return !*noLoad && !*loadOnly && !*replayLate
	case "session/close":
		return !*noClose
	case "session/list":
		return !*noList
	case "_session/steering":
		return *steering
	case "session/new", "session/prompt", "session/cancel", "session/set_mode", "session/set_config_option":
		return true
	default:
		return false
	}
}

func handshake() object {
	capabilities := object{}
	for _, capability := range []string{"resume", "close", "list"} {
		if offered("session/" + capability) {
			capabilities[capability] = object{}
		}
	}
	if *systemPrompt {
		capabilities["systemPrompt"] = object{}
	}
	methods := append([]object{}, loginMethods()...)
	if *authMethods || *signedOut != "" {
		methods = append(methods, object{"id": "browser", "name": "Sign in with a browser"})
	}
	return object{
		"_meta":           object{"steering": object{"supported": *steering}},
		"protocolVersion": *protocol,
		"agentInfo":       object{"name": *name, "version": "1.0.0"},
		"agentCapabilities": object{
			"loadSession": offered("session/load"), "sessionCapabilities": capabilities,
			"promptCapabilities": object{"image": *media, "audio": *media, "embeddedContext": *media}, "mcpCapabilities": object{"http": *mcpHTTP},
		},
		"authMethods": methods,
	}
}

func create(m *message) {
	s := newSession(newID(), m.Params.Cwd)
	if err := s.create(); err != nil {
		m.refuse(codeInternal, err.Error(), nil)
		return
	}
	s.takeTools(m.Params.MCPServers)
	sessions.Store(s.id, s)
	m.reply(s.state())
	s.offerCommands()
}

func (s *session) offerCommands() {
	offers := []object{{"name": "compact", "description": "Shorten the context"}}
	for name := range strings.FieldsSeq(strings.ReplaceAll(*commands, ",", " ")) {
		offers = append(offers, object{"name": name, "description": "Run " + name})
	}
	s.update("available_commands_update", object{"availableCommands": offers})
}

func restore(m *message) {
	s := newSession(m.Params.SessionID, m.Params.Cwd)
	prompts, err := s.prompts()
	switch {
	case *unknownSession == codeInternal:
		m.refuse(codeInternal, "Internal error", object{"details": "Session not found: " + s.id})
		return
	case *unknownSession != 0 || err != nil:
		m.refuse(codeNotFound, "Resource not found", nil)
		return
	}
	s.takeTools(m.Params.MCPServers)
	sessions.Store(s.id, s)
	if *replayLate {
		m.reply(s.state())
	}
	if m.Method == "session/load" {
		for _, prompt := range prompts {
			s.update("user_message_chunk", object{"content": textBlock(prompt)})
			s.update("agent_message_chunk", object{"content": textBlock("replayed: " + prompt)})
		}
	}
	if !*replayLate {
		m.reply(s.state())
	}
	s.offerCommands()
}

func (s *session) handle(m *message) {
	switch m.Method {
	case "session/prompt":
		go s.begin(m).play(m.prompt())
	case "_session/steering":
		s.steer(m)
	case "session/cancel":
		s.cancel()
	case "session/close":
		s.cancel()
		sessions.Delete(s.id)
		m.reply(object{})
	case "session/set_mode":
		if s.set(m, "mode", m.Params.ModeID) {
			m.reply(object{})
		}
	case "session/set_config_option":
		if s.set(m, m.Params.ConfigID, m.Params.Value) {
			m.reply(object{"configOptions": s.options()})
		}
	}
}

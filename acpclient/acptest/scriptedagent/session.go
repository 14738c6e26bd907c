package main

import (
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
)

// sessions holds the open sessions, by ID.
var sessions sync.Map

// choices holds the values of each option.
var choices = map[string][]any{
	"mode":  {"default", "plan", "auto"},
	"model": {"small", "large"},
	"fast":  {false, true},
}

type session struct {
	id, dir string
	marks   string
	running atomic.Bool
	steered chan struct{}
	// toolServer is nil unless acpbot offered its tools.
	toolServer *mcpServer
	toolNames  []string

	mu         sync.Mutex
	values     map[string]any
	cancelTurn context.CancelFunc
}

func newID() string { return strings.ToLower(rand.Text()) }

func newSession(id, dir string) *session {
	return &session{
		id: id, dir: dir,
		values:     map[string]any{"mode": *startMode, "model": "small", "fast": false},
		cancelTurn: func() {},
		steered:    make(chan struct{}, 1),
	}
}

func (s *session) update(kind string, fields object) {
	fields["sessionUpdate"] = kind
	notify("session/update", object{"sessionId": s.id, "update": fields})
}

func textBlock(text string) object { return object{"type": "text", "text": text} }

func (s *session) cancel() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.cancelTurn()
}

func (s *session) value(option string) any {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.values[option]
}

func (s *session) store(option string, value any) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.values[option] = value
}

// set changes an option, or else refuses the request.
func (s *session) set(m *message, option string, value any) bool {
	switch {
	case option == "mode" && *refuseMode:
		m.refuse(codeInternal, "Internal error", object{"details": "the mode cannot be changed here"})
	case !slices.Contains(choices[option], value):
		m.refuse(codeInvalidParams, fmt.Sprintf("%v is not a value of %s", value, option), nil)
	default:
		s.store(option, value)
		return true
	}
	return false
}

func (s *session) state() object {
	return object{
		"sessionId":     s.id,
		"modes":         object{"currentModeId": s.value("mode"), "availableModes": menu("mode", "id")},
		"configOptions": s.options(),
	}
}

func (s *session) options() []object {
	var options []object
	for _, id := range []string{"mode", "model"} {
		options = append(options, object{
			"id": id, "name": id, "category": id, "type": "select", "currentValue": s.value(id), "options": menu(id, "value"),
		})
	}
	return append(options, object{"id": "fast", "name": "fast", "type": "boolean", "currentValue": s.value("fast")})
}

func menu(option, key string) []object {
	var entries []object
	for _, choice := range choices[option] {
		entries = append(entries, object{key: choice, "name": choice})
	}
	return entries
}

package main

import (
	"maps"
	"os"
	"slices"
	"strings"
)

const usualEdit = "edited\n"

type offer struct {
	ID   string `json:"optionId"`
	Name string `json:"name"`
	Kind string `json:"kind"`
}

// usualOffers puts the lasting grant first, as Gemini and Qwen do.
var usualOffers = []offer{
	{"always", "Always allow", "allow_always"},
	{"yes", "Allow", "allow_once"},
	{"no", "Reject", "reject_once"},
}

func (t *turn) setOffers(s step) {
	t.offers = []offer{}
	for _, text := range s[1:] {
		id, kind, _ := strings.Cut(text, ":")
		t.offers = append(t.offers, offer{ID: id, Name: id, Kind: kind})
	}
}

// An action is a tool call that needs permission.
type action struct {
	call object
	// omit names the fields of the call that the request leaves out.
	omit    []string
	perform func()
}

func newAction(kind, title string, input object) action {
	return action{
		call:    object{"toolCallId": newID(), "kind": kind, "title": title, "status": "pending", "rawInput": input},
		perform: func() {},
	}
}

func command(kind, title, line string) action { return newAction(kind, title, object{"command": line}) }

func fileAction(kind, title, path string) action {
	a := newAction(kind, title, object{"file_path": path})
	a.call["locations"] = []object{{"path": path}}
	return a
}

func (t *turn) read(name string) action { return fileAction("read", "Read "+name, t.path(name)) }

func (t *turn) edit(name, text string) action {
	path := t.path(name)
	diff := object{"type": "diff", "path": path, "newText": text}
	if old, err := os.ReadFile(path); err == nil {
		diff["oldText"] = string(old)
	}
	a := fileAction("edit", "Edit "+name, path)
	a.call["content"] = []object{diff}
	a.perform = func() { check(os.WriteFile(path, []byte(text), 0o600)) }
	return a
}

func (t *turn) sparse(s step) {
	a := t.edit(s.arg(1), s.or(2, usualEdit))
	a.omit = []string{"content", "rawInput"}
	t.ask(a)
}

func (t *turn) rewrite(s step) {
	text, err := os.ReadFile(t.path(s.arg(2)))
	check(err)
	t.ask(t.edit(s.arg(1), string(text)))
}

func (t *turn) withdraw(s step) {
	a := t.edit(s.arg(1), usualEdit)
	id, response := t.requestPermission(a)
	awaitFile(t.path(s.or(2, ".")), t.cancelled)
	notify("$/cancel_request", object{"requestId": id})
	t.conclude(a, <-response)
}

// ask opens a request for each action, and then takes their answers in order.
func (t *turn) ask(actions ...action) {
	if t.value("mode") == "auto" {
		for _, a := range actions {
			t.update("tool_call", maps.Clone(a.call))
			t.finish(a, true, "unasked")
		}
		return
	}
	responses := make([]<-chan *message, len(actions))
	for i, a := range actions {
		_, responses[i] = t.requestPermission(a)
	}
	for i, a := range actions {
		t.conclude(a, <-responses[i])
	}
}

func (t *turn) requestPermission(a action) (id int64, response <-chan *message) {
	t.update("tool_call", maps.Clone(a.call))
	shown := maps.Clone(a.call)
	for _, field := range a.omit {
		delete(shown, field)
	}
	return call("session/request_permission", object{"sessionId": t.id, "toolCall": shown, "options": t.offers})
}

// conclude obeys an answer. Like OpenCode, it carries out one that allows after a cancel.
func (t *turn) conclude(a action, response *message) {
	id := response.Result.Outcome.OptionID
	switch i := slices.IndexFunc(t.offers, func(o offer) bool { return o.ID == id }); {
	case id == "":
		t.finish(a, false, "cancelled")
	case i < 0:
		panic("the client chose an option that was not offered: " + id)
	case strings.HasPrefix(t.offers[i].Kind, "allow"):
		t.finish(a, true, "allowed "+id)
	default:
		t.finish(a, false, "denied "+id)
	}
}

func (t *turn) finish(a action, allowed bool, outcome string) {
	status := "failed"
	if allowed {
		a.perform()
		status = "completed"
	}
	t.update("tool_call_update", object{"toolCallId": a.call["toolCallId"], "status": status})
	t.say(outcome + "\n")
}

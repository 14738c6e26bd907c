package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
)

// usualFields is JSON text, since the order of the fields matters.
const usualFields = `{
	"colour": {"type": "string", "title": "Colour", "oneOf": [{"const": "red", "title": "Red"}, {"const": "blue", "title": "Blue"}]},
	"extras": {"type": "array", "title": "Extras", "items": {"anyOf": [
		{"const": "tests", "title": "Tests"}, {"const": "docs", "title": "Docs"}, {"const": "lint", "title": "Lint"}]}},
	"name": {"type": "string", "title": "Name"},
	"count": {"type": "integer", "title": "Count", "minimum": 1, "maximum": 10}}`

func (t *turn) form(s step) {
	if len(s) == 1 {
		s = step{"form", usualFields, "colour", "name", "count"}
	}
	t.elicit(formOf("Fill in the form.", json.RawMessage(s[1]), s[2:]...))
}

func (t *turn) choose(s step) {
	t.elicit(formOf(s.arg(1), object{"answer": object{"type": "string", "title": "Answer", "enum": s[2:]}}, "answer"))
}

func (t *turn) visit(s step) {
	t.elicit(object{"mode": "url", "message": "Open this page.", "url": s.arg(1), "elicitationId": newID()})
}

func (t *turn) retract(s step) {
	params := formOf("Fill in the form.", json.RawMessage(usualFields))
	params["sessionId"] = t.id
	id, response := call("elicitation/create", params)
	awaitFile(t.path(s.or(1, ".")), t.cancelled)
	notify("$/cancel_request", object{"requestId": id})
	t.report(<-response)
}

func formOf(message string, fields any, required ...string) object {
	return object{
		"mode": "form", "message": message,
		"requestedSchema": object{"type": "object", "properties": fields, "required": required},
	}
}

func (t *turn) elicit(params object) {
	params["sessionId"] = t.id
	_, response := call("elicitation/create", params)
	t.report(<-response)
}

func (t *turn) report(response *message) {
	switch reply := response.Result; {
	case reply.Action == "":
		t.say("refused\n")
	case len(reply.Content) == 0:
		t.say(reply.Action + "\n")
	default:
		text := reply.Action
		for _, name := range slices.Sorted(maps.Keys(reply.Content)) {
			text += fmt.Sprintf(" %s=%s", name, reply.Content[name])
		}
		t.say(text + "\n")
	}
}

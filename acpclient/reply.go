package acpclient

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// The error codes that mean more than a refusal.
const (
	codeAuthRequired   = -32000
	codeNotFound       = -32002
	codeMethodNotFound = -32601
	codeInvalidParams  = -32602
	codeInternal       = -32603
	codeCancelled      = -32800
	codeUnauthorized   = 401 // Gemini passes on the model's HTTP status
)

// maxDetail bounds the text of a harness's error, in bytes.
const maxDetail = 2000

// A reply is a harness's response to one request.
type reply struct {
	method string
	result json.RawMessage
	failed bool
	code   int
	detail string
}

func newReply(m *message) reply {
	if !present(m.Error) {
		return reply{result: m.Result}
	}
	var e struct {
		Code    int             `json:"code"`
		Message string          `json:"message"`
		Data    json.RawMessage `json:"data"`
	}
	malformed := json.Unmarshal(m.Error, &e) != nil
	detail := e.Message
	switch data := describe(e.Data, e.Message); {
	case malformed || detail == "":
		detail = describe(m.Error, "")
	case !strings.Contains(detail, data):
		detail += ": " + data
	}
	return reply{failed: true, code: e.Code, detail: head(detail, maxDetail)}
}

// describe words an error's data for a person, without the fields that its message has said.
func describe(data json.RawMessage, message string) string {
	var fields map[string]json.RawMessage
	if json.Unmarshal(data, &fields) != nil {
		return readable(data)
	}
	delete(fields, "authMethods") // a menu for clients that can sign in
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		switch text := readable(fields[name]); {
		case strings.Contains(message, text):
		case name == "details" || name == "message" || name == "error":
			parts = append(parts, text)
		default:
			parts = append(parts, name+": "+text)
		}
	}
	return strings.Join(parts, "; ")
}

func (r reply) failure() *Failure {
	switch {
	case !r.failed:
		return nil
	case r.code == codeAuthRequired || r.code == codeUnauthorized:
		return &Failure{Cause: SignedOut, Detail: r.detail}
	default:
		return &Failure{Cause: Refused, Detail: r.detail}
	}
}

// decode stores the result, if there is one, in the struct that into points to.
func (r reply) decode(into any) *Failure {
	if r.failed {
		return r.failure()
	}
	if present(r.result) && json.Unmarshal(r.result, into) != nil {
		return r.nonsense()
	}
	return nil
}

func (r reply) nonsense() *Failure {
	return &Failure{Cause: Protocol, Detail: "its answer to " + r.method + " is not valid"}
}

// noSuchSession matches the ways in which harnesses say so under a general error code.
var noSuchSession = regexp.MustCompile(`(?i)` +
	`\b(session|thread|conversation)( id| with id)?:?( \S*[\d_"'-]\S*)? (was )?(not found|does not exist)` +
	`|\b(unknown|no such) (session|thread|conversation)\b` +
	`|\binvalid session id` +
	`|\bno (previous )?(sessions?|rollout|conversation) found`)

// sessionIsGone reports whether a load or resume failed for good. In doubt it has not,
// because the caller would give up a context that a retry could restore.
func (r reply) sessionIsGone() bool {
	return r.failed && r.failure().Cause == Refused &&
		(r.code == codeNotFound || r.code == codeMethodNotFound || noSuchSession.MatchString(r.detail))
}

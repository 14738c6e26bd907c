// Package modeltest is a scripted language model, so that real harnesses can run with no
// account and no network. One script serves every wire format.
package modeltest

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
)

// apiKey is the only key that the server takes.
const apiKey = "dummy"

// A format is one vendor's API, with the tools of the harness that speaks it.
type format interface {
	key(http.Header) string
	parse(body []byte) (Request, error)
	// shell names the tool that runs commands. A request that does not offer it is a chore, such as a title.
	shell() string
	// calls returns the tool calls that carry out a step.
	calls(Step) []call
	sendCall(*stream, call)
	// sendText calls text, which may emit any number of pieces.
	sendText(s *stream, text func(emit func(string)))
}

var formats = map[string]format{
	"POST /v1/messages":          anthropic{},
	"POST /v1/responses":         responses{},
	"POST /v1beta/models/{call}": gemini{},

	"POST /qwen/v1/chat/completions":     qwen{},
	"POST /opencode/v1/chat/completions": openCode{},
}

// A Server answers each request from the script of the conversation's latest prompt. It keeps
// no position in a script, so retries and restarts do not upset it. A request that it cannot
// answer fails the test.
type Server struct {
	// URL is the server's address on loopback.
	URL string

	t        testing.TB
	mu       sync.Mutex
	scripts  map[string][]Step
	requests []Request
}

// New starts a server that ends with the test.
func New(t testing.TB) *Server {
	s := &Server{t: t, scripts: map[string][]Step{}}
	mux := http.NewServeMux()
	for pattern, f := range formats {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) { s.serve(f, w, r) })
	}
	server := httptest.NewServer(mux)
	t.Cleanup(func() {
		server.CloseClientConnections() // ends any Stream
		server.Close()
	})
	s.URL = server.URL
	return s
}

// On scripts the turn that starts with prompt, and returns prompt. No prompt may contain another.
// The steps do not depend on each other's results, and end with [Say], [Stream] or [Repeat].
func (s *Server) On(prompt string, steps ...Step) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.scripts[prompt] = steps
	return prompt
}

// Requests returns the requests of scripted turns, in order of arrival.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// Last returns the latest request in the turn of prompt. There must be one.
func (s *Server) Last(prompt string) Request {
	s.t.Helper()
	for _, r := range slices.Backward(s.Requests()) {
		if r.Prompt == prompt {
			return r
		}
	}
	s.t.Fatalf("the model was never asked %q", prompt)
	return Request{}
}

func (s *Server) serve(f format, w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return // the harness was stopped
	}
	if f.key(r.Header) != apiKey {
		s.refuse(w, r, http.StatusUnauthorized, errors.New("wrong API key"))
		return
	}
	next, err := s.decide(f, r, body)
	if err != nil {
		s.refuse(w, r, http.StatusBadRequest, err)
		return
	}
	out := newStream(w)
	if next.call != nil {
		f.sendCall(out, *next.call)
		return
	}
	f.sendText(out, func(emit func(string)) { next.speak(r.Context(), emit) })
}

func (s *Server) refuse(w http.ResponseWriter, r *http.Request, status int, err error) {
	s.t.Errorf("model: %s: %v", r.URL.Path, err)
	http.Error(w, err.Error(), status)
}

// decide records a request and returns its reply.
func (s *Server) decide(f format, r *http.Request, body []byte) (reply, error) {
	request, err := f.parse(body)
	if err != nil {
		return reply{}, err
	}
	request.Body = string(body)
	if model, _, inPath := strings.Cut(r.PathValue("call"), ":"); inPath {
		request.Model = model
	}
	if !slices.Contains(request.Tools, f.shell()) {
		return reply{text: "Scripted session"}, nil
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	if request.Prompt, request.turn = s.latestPrompt(request.Messages); request.Prompt == "" {
		return reply{}, errors.New("no prompt in the request has a script")
	}
	s.requests = append(s.requests, request)
	replies, done := repliesTo(f, s.scripts[request.Prompt]), len(request.Results())
	if last := len(replies) - 1; last >= 0 && replies[last].endless {
		done = min(done, last)
	}
	if done >= len(replies) {
		return reply{}, fmt.Errorf("the script for %q has run out; end it with Say", request.Prompt)
	}
	return replies[done], nil
}

// latestPrompt returns the last scripted prompt, and the index of its message.
// Harnesses surround a prompt with text of their own, and join one that went unanswered to the next.
func (s *Server) latestPrompt(messages []Message) (latest string, index int) {
	for i, m := range slices.Backward(messages) {
		offset := -1
		for prompt := range s.scripts {
			if at := strings.LastIndex(m.Text, prompt); m.Role == User && at > offset {
				latest, offset = prompt, at
			}
		}
		if latest != "" {
			return latest, i
		}
	}
	return "", 0
}

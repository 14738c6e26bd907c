// Package slacktest simulates Slack's Web API and Socket Mode on loopback. It refuses
// what Slack is documented or reported to refuse, and records what people would see.
package slacktest

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/acpbot/acpbot/adapters/adaptertest"
	"github.com/acpbot/acpbot/chat"
)

const team = "T0TEAM"

// A Server is one workspace with one app. It implements [adaptertest.Simulator].
type Server struct {
	adaptertest.Record
	URL, BotToken, AppToken string

	mu             sync.Mutex
	revoked        bool
	refuseMarkdown bool
	scopes         []string
	serial         int
	mentions       int
	lastTS         int64
	people         map[chat.UserID]*person
	channels       map[chat.ChatID]*channel
	files          map[string]*chat.File
	clicks         []*click
	socket
}

// An object is JSON on its way out.
type object = map[string]any

// New starts a server that ends with the test.
func New(tb testing.TB) *Server {
	s := &Server{
		BotToken: "xoxb-1-simulatedBotSecret", AppToken: "xapp-1-A0APP-simulatedAppSecret",
		scopes: strings.Fields(`app_mentions:read channels:history chat:write commands files:read files:write
			groups:history im:history mpim:history reactions:write users:read`),
		people: map[chat.UserID]*person{}, channels: map[chat.ChatID]*channel{}, files: map[string]*chat.File{},
	}
	s.Traits = adaptertest.Traits{NoQuotes: true, NoQuiet: true, NoFileNames: true, RepeatsSends: true}
	mux := http.NewServeMux()
	mux.HandleFunc("POST /api/{method}", s.serveAPI)
	mux.HandleFunc("GET /link", s.serveSocket)
	mux.HandleFunc("POST /upload/{id}", s.serveUpload)
	mux.HandleFunc("GET /files/{id}", s.serveDownload)
	s.URL = s.Listen(tb, mux, s.Disconnect)
	return s
}

// Platform implements [adaptertest.Simulator].
func (*Server) Platform() chat.Platform { return "slack" }

// Section implements [adaptertest.Simulator].
func (s *Server) Section() string {
	return fmt.Sprintf("bot_token: %q\napp_token: %q\napi_url: %q\n", s.BotToken, s.AppToken, s.URL)
}

// Secrets implements [adaptertest.Simulator].
func (s *Server) Secrets() []string { return []string{s.BotToken, s.AppToken} }

// Revoke implements [adaptertest.Simulator].
func (s *Server) Revoke() {
	defer s.lock()()
	s.revoked = true
}

// SetScopes reinstalls the app with other bot scopes.
func (s *Server) SetScopes(scopes ...string) {
	defer s.lock()()
	s.scopes = scopes
}

func (s *Server) lock() (unlock func()) {
	s.mu.Lock()
	return s.mu.Unlock
}

func (s *Server) newID(prefix string) string {
	s.serial++
	return fmt.Sprintf("%s%08d", prefix, s.serial)
}

// A refusal is the code of an error that depends on the state of the workspace.
type refusal string

// A violation is the code of an error that no correct client meets.
type violation string

func (r refusal) Error() string   { return string(r) }
func (v violation) Error() string { return string(v) }

type method struct {
	call  adaptertest.Call
	scope string
	// perMinute is the workspace's limit, or zero for none that is simulated.
	perMinute int
	serve     func(*Server, url.Values) (object, error)
}

var methods = map[string]method{
	"auth.test":                    {adaptertest.CallOther, "", 0, (*Server).authTest},
	"users.info":                   {adaptertest.CallOther, "users:read", 100, (*Server).userInfo},
	"apps.connections.open":        {adaptertest.CallReceive, "", 0, (*Server).openConnection},
	"chat.postMessage":             {adaptertest.CallSend, "chat:write", 0, (*Server).postMessage},
	"chat.update":                  {adaptertest.CallEdit, "chat:write", 50, (*Server).update},
	"chat.delete":                  {adaptertest.CallDelete, "chat:write", 50, (*Server).deleteOwn},
	"chat.postEphemeral":           {adaptertest.CallToast, "chat:write", 100, (*Server).postEphemeral},
	"chat.startStream":             {adaptertest.CallStream, "chat:write", 20, (*Server).startStream},
	"chat.appendStream":            {adaptertest.CallStream, "chat:write", 100, (*Server).appendStream},
	"chat.stopStream":              {adaptertest.CallEdit, "chat:write", 20, (*Server).stopStream},
	"reactions.add":                {adaptertest.CallReact, "reactions:write", 50, (*Server).react},
	"views.open":                   {adaptertest.CallToast, "", 100, (*Server).openView},
	"conversations.history":        {adaptertest.CallHistory, "channels:history", 50, (*Server).history},
	"conversations.replies":        {adaptertest.CallHistory, "channels:history", 50, (*Server).replies},
	"files.getUploadURLExternal":   {adaptertest.CallOther, "files:write", 100, (*Server).beginUpload},
	"files.completeUploadExternal": {adaptertest.CallUpload, "files:write", 100, (*Server).completeUpload},
}

func (s *Server) serveAPI(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return // The client has left.
	}
	name, args := r.PathValue("method"), arguments(r, body)
	m := methods[name]
	request := adaptertest.Request{Call: m.call, Method: name, Chat: chat.ChatID(args.Get("channel") + args.Get("channel_id"))}
	if name == "chat.postMessage" && s.opensThread(args) {
		request.Call = adaptertest.CallOpenThread
	}
	s.Serve(w, request, show, func(w http.ResponseWriter) *adaptertest.Refusal {
		defer s.lock()()
		result, err := s.call(name, m, args)
		if wait, limited := errors.AsType[rateLimit](err); limited {
			return wait.refusal()
		}
		if result == nil {
			result = object{}
		}
		w.Header().Set("X-OAuth-Scopes", strings.Join(s.scopes, ","))
		if result["ok"] = err == nil; err == nil {
			adaptertest.Reply(w, http.StatusOK, adaptertest.JSON(result))
			return nil
		}
		result["error"] = err.Error()
		_, broken := errors.AsType[violation](err)
		return &adaptertest.Refusal{Reason: err.Error(), Status: http.StatusOK, Body: adaptertest.JSON(result), Violation: broken}
	})
}

func show(f adaptertest.Fault) *adaptertest.Refusal {
	if f.Failure == adaptertest.RateLimit {
		return rateLimit(f.RetryAfter).refusal()
	}
	return f.Refusal()
}

func (s *Server) call(name string, m method, args url.Values) (object, error) {
	token := s.BotToken
	if m.call == adaptertest.CallReceive {
		token = s.AppToken
	}
	switch {
	case m.serve == nil:
		return nil, violation("unknown_method")
	case s.revoked || args.Get("token") != token:
		return nil, refusal("invalid_auth")
	case m.scope != "" && !slices.Contains(s.scopes, m.scope):
		return object{"needed": m.scope}, refusal("missing_scope")
	}
	if err := s.spend(name, m, args); err != nil {
		return nil, err
	}
	return m.serve(s, args)
}

// arguments reads a form or JSON, with the token from wherever it is.
func arguments(r *http.Request, body []byte) url.Values {
	args := url.Values{}
	if fields := map[string]json.RawMessage{}; json.Unmarshal(body, &fields) == nil {
		for name, raw := range fields {
			text := string(raw)
			_ = json.Unmarshal(raw, &text) // What is no string stays JSON.
			args.Set(name, text)
		}
	} else {
		args, _ = url.ParseQuery(string(body))
	}
	if token, ok := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer "); ok {
		args.Set("token", token)
	}
	return args
}

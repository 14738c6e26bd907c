// Package telegramtest simulates the Telegram Bot API on loopback. It shares no code
// with the adapter or its SDK, and refuses what Telegram refuses. If $ACPBOT_SPECS is
// set, it also checks every request against the published schema.
package telegramtest

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/acpbot/acpbot/adapters/adaptertest"
	"github.com/acpbot/acpbot/chat"
)

// BotName is the bot's username.
const BotName = "acp_test_bot"

const botID = 7000000001

// A Server is one bot's view of Telegram. It implements [adaptertest.Simulator].
type Server struct {
	adaptertest.Record
	// URL and Token are what a client needs.
	URL, Token string

	spec   *spec
	closed chan struct{}

	mu       sync.Mutex
	revoked  bool
	privacy  bool
	users    map[adaptertest.Person]user
	chats    map[int64]*room
	clicks   map[adaptertest.ClickID]*click
	answers  map[chat.MessageRef]adaptertest.ClickID // the replies that submitted a form
	files    map[string][]byte
	commands map[string][]Command
	queue    queue
	limits   *limits
}

var _ adaptertest.Simulator = (*Server)(nil)

// New starts a server that lasts as long as the test.
func New(tb testing.TB) *Server {
	tb.Helper()
	spec, err := loadSpec()
	if err != nil {
		tb.Fatal(err)
	}
	s := &Server{
		Token:    fmt.Sprintf("%d:AA%.33s", botID, rand.Text()+rand.Text()),
		spec:     spec,
		closed:   make(chan struct{}),
		users:    cast(),
		chats:    map[int64]*room{},
		clicks:   map[adaptertest.ClickID]*click{},
		answers:  map[chat.MessageRef]adaptertest.ClickID{},
		files:    map[string][]byte{},
		commands: map[string][]Command{},
	}
	s.Traits = adaptertest.Traits{NoHistory: true, NoFileNames: true, RepeatsSends: true}
	server := httptest.NewServer(http.HandlerFunc(s.serve))
	s.URL = server.URL
	tb.Cleanup(func() {
		close(s.closed)
		server.Close()
	})
	return s
}

// Platform implements [adaptertest.Simulator].
func (*Server) Platform() chat.Platform { return platform }

// Section implements [adaptertest.Simulator].
func (s *Server) Section() string { return fmt.Sprintf("token: %q\napi_url: %q\n", s.Token, s.URL) }

// Secrets implements [adaptertest.Simulator]. The part before the colon is the bot's public ID.
func (s *Server) Secrets() []string {
	_, secret, _ := strings.Cut(s.Token, ":")
	return []string{secret}
}

// Revoke implements [adaptertest.Simulator].
func (s *Server) Revoke() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.revoked = true
}

// A method runs under the server's lock, and returns the reply's result.
type method struct {
	call adaptertest.Call
	run  func(*Server, *request) (any, error)
}

var methods = map[string]method{
	"getUpdates":             {adaptertest.CallReceive, (*Server).getUpdates},
	"getMe":                  {adaptertest.CallOther, (*Server).getMe},
	"getWebhookInfo":         {adaptertest.CallOther, (*Server).getWebhookInfo},
	"getChat":                {adaptertest.CallOther, (*Server).getChat},
	"setMyCommands":          {adaptertest.CallOther, (*Server).setMyCommands},
	"sendMessage":            {adaptertest.CallSend, (*Server).sendMessage},
	"sendDocument":           {adaptertest.CallUpload, (*Server).sendDocument},
	"sendPhoto":              {adaptertest.CallUpload, (*Server).sendPhoto},
	"getFile":                {adaptertest.CallDownload, (*Server).getFile},
	"editMessageText":        {adaptertest.CallEdit, (*Server).editMessageText},
	"editMessageReplyMarkup": {adaptertest.CallEdit, (*Server).editMessageReplyMarkup},
	"deleteMessage":          {adaptertest.CallDelete, (*Server).deleteMessage},
	"sendMessageDraft":       {adaptertest.CallStream, (*Server).sendMessageDraft},
	"sendChatAction":         {adaptertest.CallTyping, (*Server).sendChatAction},
	"setMessageReaction":     {adaptertest.CallReact, (*Server).setMessageReaction},
	"answerCallbackQuery":    {adaptertest.CallToast, (*Server).answerCallbackQuery},
	"createForumTopic":       {adaptertest.CallOpenThread, (*Server).createForumTopic},
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	if path, ok := strings.CutPrefix(r.URL.Path, "/file/bot"); ok {
		s.serveFile(w, path)
		return
	}
	req, err := readRequest(r)
	if err != nil {
		// A client that is killed leaves its request unfinished.
		reply(w, nil, badRequest("%v", err))
		return
	}
	entry := adaptertest.Request{Call: methods[req.method].call, Method: req.method, Chat: chat.ChatID(req.fields["chat_id"])}
	refused := s.NoteRequest(entry)
	fault := s.TakeFault(entry)

	var result any
	if fault.Failure == "" || fault.Failure == adaptertest.LostReply {
		result, err = s.run(req)
	}
	if fault.Failure == "" && entry.Call == adaptertest.CallReceive {
		fault = s.TakeFault(entry) // One may have been injected during the long poll.
	}
	switch fault.Failure {
	case adaptertest.RateLimit:
		err = tooManyRequests(fault.RetryAfter)
	case adaptertest.ServerError:
		err = &refusal{Code: http.StatusBadGateway, Description: "Bad Gateway"}
	case adaptertest.Outage, adaptertest.LostReply:
		refused(string(fault.Failure), false)
		panic(http.ErrAbortHandler)
	}
	no, _ := errors.AsType[*refusal](err)
	if no != nil {
		refused(no.Description, no.Code == http.StatusTooManyRequests)
		if no.violation {
			s.NoteViolation("%s: %s", req.method, no.Description)
		}
	}
	reply(w, result, no)
}

// run encodes the result before it unlocks, since results point into the server's state.
func (s *Server) run(req *request) (json.RawMessage, error) {
	for _, problem := range s.spec.check(req) {
		s.NoteViolation("%s: %s", req.method, problem)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.revoked || req.token != s.Token {
		return nil, &refusal{Code: http.StatusUnauthorized, Description: "Unauthorized"}
	}
	m, ok := methods[req.method]
	if !ok {
		return nil, &refusal{Code: http.StatusNotFound, Description: "Not Found", violation: true}
	}
	result, err := m.run(s, req)
	return encode(result), err
}

func reply(w http.ResponseWriter, result any, no *refusal) {
	w.Header().Set("Content-Type", "application/json")
	if no != nil {
		w.WriteHeader(no.Code)
		result = nil
	}
	_, _ = w.Write(encode(envelope{OK: no == nil, Result: result, refusal: no})) // The client may be gone.
}

func encode(v any) json.RawMessage {
	data, err := json.Marshal(v)
	if err != nil {
		panic(err)
	}
	return data
}

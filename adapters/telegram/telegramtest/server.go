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
	mux := http.NewServeMux()
	mux.HandleFunc("/{bot}/{method}", s.serve)
	mux.HandleFunc("GET /file/{bot}/documents/{id}", s.serveFile)
	s.URL = s.Listen(tb, mux, func() { close(s.closed) })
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
	defer s.lock()()
	s.revoked = true
}

func (s *Server) lock() (unlock func()) {
	s.mu.Lock()
	return s.mu.Unlock
}

// A method runs under the server's lock, and returns the reply's result.
type method struct {
	call adaptertest.Call
	run  func(*Server, *request) (any, error)
}

var methods = map[string]method{
	"getUpdates":          {adaptertest.CallReceive, (*Server).getUpdates},
	"getMe":               {adaptertest.CallOther, (*Server).getMe},
	"getWebhookInfo":      {adaptertest.CallOther, (*Server).getWebhookInfo},
	"setMyCommands":       {adaptertest.CallOther, (*Server).setMyCommands},
	"sendMessage":         {adaptertest.CallSend, (*Server).sendMessage},
	"sendDocument":        {adaptertest.CallUpload, (*Server).sendDocument},
	"sendPhoto":           {adaptertest.CallUpload, (*Server).sendPhoto},
	"getFile":             {adaptertest.CallDownload, (*Server).getFile},
	"editMessageText":     {adaptertest.CallEdit, (*Server).editMessageText},
	"deleteMessage":       {adaptertest.CallDelete, (*Server).deleteMessage},
	"sendMessageDraft":    {adaptertest.CallStream, (*Server).sendMessageDraft},
	"sendChatAction":      {adaptertest.CallTyping, (*Server).sendChatAction},
	"setMessageReaction":  {adaptertest.CallReact, (*Server).setMessageReaction},
	"answerCallbackQuery": {adaptertest.CallToast, (*Server).answerCallbackQuery},
	"createForumTopic":    {adaptertest.CallOpenThread, (*Server).createForumTopic},
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	req, err := readRequest(r)
	if err != nil {
		// A client that is killed leaves its request unfinished.
		badRequest("%v", err).wire().Send(w)
		return
	}
	entry := adaptertest.Request{Call: methods[req.method].call, Method: req.method, Chat: chat.ChatID(req.fields["chat_id"])}
	s.Serve(w, entry, show, func(w http.ResponseWriter) *adaptertest.Refusal {
		result, err := s.run(req)
		if entry.Call == adaptertest.CallReceive {
			if fault := s.TakeFault(entry); fault.Failure != "" { // One may have been injected during the long poll.
				return show(fault)
			}
		}
		if no, ok := errors.AsType[*refusal](err); ok {
			return no.wire()
		}
		adaptertest.Reply(w, http.StatusOK, adaptertest.JSON(envelope{OK: true, Result: result}))
		return nil
	})
}

// run encodes the result before it unlocks, since results point into the server's state.
func (s *Server) run(req *request) (json.RawMessage, error) {
	for _, problem := range s.spec.check(req) {
		s.NoteViolation("%s: %s", req.method, problem)
	}
	defer s.lock()()
	if s.revoked || req.token != s.Token {
		return nil, &refusal{Code: http.StatusUnauthorized, Description: "Unauthorized"}
	}
	m, ok := methods[req.method]
	if !ok {
		return nil, &refusal{Code: http.StatusNotFound, Description: "Not Found", violation: true}
	}
	result, err := m.run(s, req)
	return adaptertest.JSON(result), err
}

// Package feishutest simulates Feishu's open platform on loopback: the long
// connection, messages, topics, files and CardKit. Feishu publishes no machine-readable
// spec, so the rules here come from its documentation and its SDK.
package feishutest

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/acpbot/acpbot/adapters/adaptertest"
	"github.com/acpbot/acpbot/chat"
)

// The app's credentials.
const (
	AppID     = "cli_a1b2c3d4e5f60718"
	AppSecret = "simulatedFeishuSecret0123456789a"
)

// A Server is one tenant with one app. It implements [adaptertest.Simulator].
type Server struct {
	adaptertest.Record
	URL string

	mu       sync.Mutex
	serial   int
	token    string
	revoked  bool
	lark     bool
	lacking  map[string]bool
	rooms    map[chat.ChatID]*room
	messages map[chat.MessageID]*message
	sent     map[string]*message // by uuid
	cards    map[string]*entity
	uploads  map[string]chat.File
	clicks   map[adaptertest.ClickID]*click
	// refusals is how many more cards with Markdown are refused.
	refusals int
	link
}

var _ adaptertest.Simulator = (*Server)(nil)

// New starts a server that stops with the test.
func New(tb testing.TB) *Server {
	s := &Server{
		lacking: map[string]bool{}, rooms: map[chat.ChatID]*room{}, messages: map[chat.MessageID]*message{}, sent: map[string]*message{},
		cards: map[string]*entity{}, uploads: map[string]chat.File{}, clicks: map[adaptertest.ClickID]*click{},
	}
	s.Traits = adaptertest.Traits{NoQuiet: true, NoFileNames: true}
	s.ExpireToken()
	mux := http.NewServeMux()
	for _, r := range s.routes() {
		mux.HandleFunc(r.pattern, func(w http.ResponseWriter, req *http.Request) { s.serve(r, w, req) })
	}
	mux.HandleFunc("GET /ws", s.accept)
	s.URL = s.Listen(tb, mux, s.Disconnect)
	return s
}

type object = map[string]any

type route struct {
	pattern string
	call    adaptertest.Call
	// scope is what the call needs besides a token, or public if it needs no token.
	scope string
	// handle runs under the lock. It returns the answer's data, a whole answer, or a file.
	handle func(*request) (any, *refusal)
}

const public = "public"

// whole is an answer that is not wrapped in "data".
type whole object

func (s *Server) routes() []route {
	const im, kit = " /open-apis/im/v1/", " /open-apis/cardkit/v1/cards"
	return []route{
		{"POST /open-apis/auth/v3/tenant_access_token/internal", adaptertest.CallOther, public, s.grant},
		{"POST /callback/ws/endpoint", adaptertest.CallReceive, public, s.endpoint},
		{"GET /open-apis/bot/v3/info", adaptertest.CallOther, "", s.botInfo},
		{"GET /open-apis/application/v6/scopes", adaptertest.CallOther, "", s.listScopes},
		{"POST" + im + "messages", adaptertest.CallSend, "im:message:send_as_bot", s.send},
		{"POST" + im + "messages/{message}/reply", adaptertest.CallSend, "im:message:send_as_bot", s.send},
		{"PATCH" + im + "messages/{message}", adaptertest.CallEdit, "im:message:update", s.patch},
		{"DELETE" + im + "messages/{message}", adaptertest.CallDelete, "im:message:send_as_bot", s.recall},
		{"POST" + im + "messages/{message}/reactions", adaptertest.CallReact, "im:message.reactions:write_only", s.react},
		{"GET" + im + "messages/{message}", adaptertest.CallOther, "im:message:readonly", s.get},
		{"GET" + im + "messages", adaptertest.CallHistory, "im:message:readonly", s.list},
		{"GET" + im + "chats/{chat}", adaptertest.CallOther, "im:chat:read", s.chatInfo},
		{"GET" + im + "messages/{message}/resources/{key}", adaptertest.CallDownload, "im:message:readonly", s.download},
		{"POST" + im + "files", adaptertest.CallUpload, "im:resource", s.upload},
		{"POST" + im + "images", adaptertest.CallUpload, "im:resource", s.upload},
		{"POST" + kit, adaptertest.CallOther, "cardkit:card:write", s.createCard},
		{"POST" + kit + "/id_convert", adaptertest.CallOther, "cardkit:card:write", s.convertID},
		{"PUT" + kit + "/{card}", adaptertest.CallEdit, "cardkit:card:write", s.replaceCard},
		{"PUT" + kit + "/{card}/elements/{element}/content", adaptertest.CallStream, "cardkit:card:write", s.streamText},
	}
}

// A request has the fields of every JSON body.
type request struct {
	*http.Request `json:"-"`
	raw           []byte

	AppID, AppSecret string
	ID               string         `json:"app_id"`
	Secret           string         `json:"app_secret"`
	Chat             chat.ChatID    `json:"receive_id"`
	Message          chat.MessageID `json:"message_id"`
	MsgType          string         `json:"msg_type"`
	InThread         bool           `json:"reply_in_thread"`
	Reaction         struct {
		Emoji string `json:"emoji_type"`
	} `json:"reaction_type"`
	Content, UUID, Type, Data string
	Card                      struct{ Type, Data string }
	Sequence                  int32
}

func (s *Server) serve(route route, w http.ResponseWriter, req *http.Request) {
	r := &request{Request: req}
	var err error
	if r.raw, err = io.ReadAll(req.Body); err != nil {
		return // The client has left.
	}
	if len(r.raw) > 0 && route.call != adaptertest.CallUpload {
		if err := json.Unmarshal(r.raw, r); err != nil {
			s.NoteViolation("%s: %v", route.pattern, err)
		}
	}
	s.mu.Lock()
	noted := adaptertest.Request{Call: route.call, Method: route.pattern, Chat: s.chatOf(r)}
	if m := s.target(r); m != nil && r.InThread && m.topic == "" {
		noted.Call = adaptertest.CallOpenThread
	}
	s.mu.Unlock()
	s.Serve(w, noted, show, func(w http.ResponseWriter) *adaptertest.Refusal {
		s.mu.Lock()
		result, no := s.authorize(route, r)
		s.mu.Unlock()
		if no != nil {
			return no.wire()
		}
		switch result := result.(type) {
		case chat.File:
			w.Header().Set("Content-Type", "application/octet-stream")
			adaptertest.Reply(w, http.StatusOK, result.Data)
		case whole:
			adaptertest.Reply(w, http.StatusOK, adaptertest.JSON(result))
		default:
			adaptertest.Reply(w, http.StatusOK, adaptertest.JSON(object{"code": 0, "msg": "success", "data": result}))
		}
		return nil
	})
}

func (s *Server) authorize(route route, r *request) (any, *refusal) {
	switch {
	case route.scope != public && (s.revoked || r.Header.Get("Authorization") != "Bearer "+s.token):
		return nil, refuse(99991663, "Invalid access token for authorization.")
	case s.lacking[route.scope]:
		return nil, refuse(99991672, "Access denied. One of the following scopes is required: ["+route.scope+"]")
	}
	return route.handle(r)
}

func (s *Server) target(r *request) *message {
	return s.messages[chat.MessageID(r.PathValue("message"))]
}

func (s *Server) chatOf(r *request) chat.ChatID {
	if m := s.target(r); m != nil {
		return m.room.id
	}
	if c := s.cards[r.PathValue("card")]; c != nil && c.message != nil {
		return c.message.room.id
	}
	if id := r.URL.Query().Get("container_id"); strings.HasPrefix(id, "oc_") {
		return chat.ChatID(id)
	} else if root := s.rootOf(id); root != nil {
		return root.room.id
	}
	return r.Chat
}

// throttle allows so many calls a second under a key.
func (s *Server) throttle(key string, perSecond int) *refusal {
	if s.Spend(adaptertest.Limit{Key: key, Calls: perSecond, Window: time.Second}) > 0 {
		return &refusal{230020, "This operation triggers the frequency limit.", time.Second}
	}
	return nil
}

func (s *Server) newID(prefix string) string {
	s.serial++
	return fmt.Sprintf("%s%08d", prefix, s.serial)
}

func (s *Server) locked(do func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	do()
}

func encode(v any) string { return string(adaptertest.JSON(v)) }

// Package discordtest simulates Discord's REST API and gateway, version 9, on loopback. It refuses
// what Discord is documented or reported to refuse, and records what people would see.
package discordtest

import (
	"fmt"
	"net/http"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/acpbot/acpbot/adapters/adaptertest"
	"github.com/acpbot/acpbot/chat"
)

// The IDs that never change.
const (
	// GuildID is also the ID of the role @everyone.
	GuildID       = "900000000000000001"
	ApplicationID = "900000000000000002"
	// BotRole is the role that Discord made for the bot.
	BotRole = "900000000000000003"
)

// A Server is one guild with one application. It implements [adaptertest.Simulator].
type Server struct {
	adaptertest.Record
	URL, Token string

	mu            sync.Mutex
	revoked       bool
	contentDenied bool
	serial        int64
	people        map[chat.UserID]*person
	roles         []object
	channels      map[string]*channel
	files         map[string][]byte
	linkVersion   int
	interactions  map[string]*interaction
	command       *command
	registered    chan struct{}
	gateway
}

// An object is JSON on its way out.
type object = map[string]any

// New starts a server that ends with the test.
func New(tb testing.TB) *Server {
	tb.Helper()
	if _, err := loadSpec(); err != nil {
		tb.Fatal(err)
	}
	s := &Server{
		Token:  "OTAw.simulated.discordBotSecret",
		people: map[chat.UserID]*person{}, channels: map[string]*channel{}, files: map[string][]byte{},
		interactions: map[string]*interaction{}, registered: make(chan struct{}),
		roles: []object{
			{"id": GuildID, "name": "@everyone", "permissions": strconv.Itoa(usualPermissions)},
			{"id": BotRole, "name": "acpbot", "permissions": "0", "managed": true, "tags": object{"bot_id": idOf(adaptertest.Bot)}},
		},
		gateway: gateway{identifiesLeft: dailyIdentifies, heartbeat: 41250 * time.Millisecond},
	}
	s.Traits = adaptertest.Traits{NoAcknowledgements: true}
	s.person(adaptertest.Bot).roles = []string{BotRole}
	mux := http.NewServeMux()
	for _, rt := range routes {
		mux.HandleFunc(rt.method+" /api/v9"+rt.path, func(w http.ResponseWriter, r *http.Request) { s.serveAPI(w, r, rt) })
	}
	mux.HandleFunc("GET /gateway/", s.serveGateway)
	mux.HandleFunc("GET /gateway", s.serveGateway)
	mux.HandleFunc("GET /attachments/{channel}/{id}/{name}", s.serveDownload)
	s.URL = s.Listen(tb, mux, s.Disconnect)
	return s
}

// Platform implements [adaptertest.Simulator].
func (*Server) Platform() chat.Platform { return "discord" }

// Section implements [adaptertest.Simulator].
func (s *Server) Section() string { return fmt.Sprintf("token: %q\napi_url: %q\n", s.Token, s.URL) }

// Secrets implements [adaptertest.Simulator].
func (s *Server) Secrets() []string { return []string{s.Token, interactionSecret} }

// Revoke implements [adaptertest.Simulator].
func (s *Server) Revoke() {
	defer s.lock()()
	s.revoked = true
}

func (s *Server) lock() (unlock func()) {
	s.mu.Lock()
	return s.mu.Unlock
}

// newID makes a snowflake, whose upper bits are milliseconds since 2015.
func (s *Server) newID(at time.Time) string {
	s.serial++
	return strconv.FormatInt((at.UnixMilli()-1420070400000)<<22|s.serial%(1<<22), 10)
}

// number returns a snowflake's value, or zero for anything else.
func number(id string) uint64 {
	n, _ := strconv.ParseUint(id, 10, 64)
	return n
}

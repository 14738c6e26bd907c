// Package gateway serves the daemon's HTTP and WebSocket API, whose routes package api lists.
//
// It has no logic of turns or approvals: it runs rows of the command table, and follows sessions' events.
package gateway

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/acpbot/acpbot/commands"
	"github.com/acpbot/acpbot/internal/config"
	"github.com/acpbot/acpbot/internal/gateway/api"
	"github.com/acpbot/acpbot/internal/locale"
	"github.com/acpbot/acpbot/internal/present"
)

const (
	headerTimeout = 10 * time.Second
	// bodyTimeout leaves time for the largest upload on a slow line.
	bodyTimeout = 10 * time.Minute
	idleTimeout = 2 * time.Minute
)

// Web is what browsers get besides the API.
type Web struct {
	// Page is served to anyone, and Chat to callers with a token, under /api/web/.
	Page, Chat http.Handler
	// HTML renders Markdown so that nothing in it acts.
	HTML func(markdown string) string
}

// A Gateway serves one daemon.
type Gateway struct {
	*commands.Env
	presenter *present.Presenter
	web       Web

	listener net.Listener
	// localToken is for clients that can read the data directory. run tells cursors of earlier runs apart.
	localToken, run string
	// serving is shared by the requests under way, WebSockets included, which the server itself forgets.
	// Stopping takes it for good.
	serving sync.RWMutex
}

// Listen takes the gateway's port. Requests wait until [Gateway.Start].
func Listen(env *commands.Env, presenter *present.Presenter, web Web) (*Gateway, error) {
	chosen := env.Config().Gateway.Listen
	listener, err := net.Listen("tcp", cmp.Or(chosen, config.DefaultListen))
	if err != nil && chosen == "" {
		listener, err = net.Listen("tcp", "127.0.0.1:0")
	}
	if err != nil {
		return nil, fmt.Errorf("gateway.listen: %w; choose another address", err)
	}
	return &Gateway{Env: env, presenter: presenter, web: web, listener: listener, localToken: "acpbot_" + rand.Text(), run: rand.Text()[:8]}, nil
}

// URL returns where people reach the gateway.
func (g *Gateway) URL() string { return cmp.Or(g.Config().Gateway.URL, g.localURL()) }

func (g *Gateway) localURL() string {
	address := *g.listener.Addr().(*net.TCPAddr)
	if address.IP.IsUnspecified() {
		address.IP = net.IPv4(127, 0, 0, 1)
	}
	return "http://" + address.String()
}

// Start serves until stop is called, and leaves the address for this account's clients meanwhile.
func (g *Gateway) Start() (stop func(), err error) {
	withdraw, err := api.Address{URL: g.localURL(), Token: g.localToken}.Publish(g.Config().DataDir)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(context.Background())
	server := &http.Server{
		Handler:           g.guard(g.routes()),
		BaseContext:       func(net.Listener) context.Context { return ctx },
		ReadHeaderTimeout: headerTimeout,
		ReadTimeout:       bodyTimeout,
		IdleTimeout:       idleTimeout,
		ErrorLog:          slog.NewLogLogger(g.Log.Handler(), slog.LevelDebug),
	}
	var accepting sync.WaitGroup
	accepting.Go(func() {
		if err := server.Serve(g.listener); !errors.Is(err, http.ErrServerClosed) {
			g.Log.Error("the gateway has stopped; the platforms go on", "error", err)
		}
	})
	return func() {
		withdraw()
		cancel()
		server.Close()
		accepting.Wait()
		g.serving.Lock()
	}, nil
}

func (g *Gateway) routes() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("/", g.web.Page)
	mux.HandleFunc("GET /healthz", g.health)
	mux.HandleFunc("POST /api/signin", g.signIn)

	for pattern, serve := range map[string]handler{
		"GET /metrics":                        forAdmins(passTo(http.HandlerFunc(g.metrics))),
		"POST /api/signout":                   answer((*request).signOut),
		"GET /api/me":                         answer((*request).me),
		"POST /api/commands":                  exchange((*request).command),
		"GET /api/complete":                   answer((*request).complete),
		"GET /api/sessions":                   answer((*request).sessions),
		"GET /api/sessions/{target}":          answer((*request).session),
		"POST /api/sessions/{target}/prompts": exchange((*request).prompt),
		"GET /api/sessions/{target}/messages": answer((*request).messages),
		"GET /api/sessions/{target}/live":     (*request).live,
		"GET /api/sessions/{target}/events":   (*request).events,
		"GET /api/approvals":                  answer((*request).approvals),
		"GET /api/changes":                    answer((*request).changes),
		"POST /api/messages":                  exchange((*request).post),
		"GET /api/audit":                      forAdmins(answer((*request).audit)),
		"GET /api/workers":                    answer((*request).workers),
		"GET /api/doctor":                     answer((*request).doctor),
		"POST /api/pairings":                  forAdmins(answer((*request).pair)),
		"GET /api/tokens":                     forAdmins(answer((*request).tokens)),
		"POST /api/tokens":                    exchange((*request).issue),
		"DELETE /api/tokens/{which}":          forAdmins(answer((*request).revoke)),
		"/api/web/":                           passTo(g.web.Chat),
		"/api/":                               func(r *request) error { return locale.NoSuchRoute.With(r.http.Method + " " + r.http.URL.Path) },
	} {
		mux.Handle(pattern, g.authenticated(serve))
	}
	return mux
}

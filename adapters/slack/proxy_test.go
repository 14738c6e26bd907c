package slack

import (
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"strings"
	"sync"
	"testing"

	"github.com/acpbot/acpbot/adapters/adaptertest"
	"github.com/acpbot/acpbot/adapters/slack/slacktest"
	"github.com/acpbot/acpbot/internal/config"
)

func TestProxyCarriesCallsSocketAndDownloads(t *testing.T) {
	sim := slacktest.New(t)
	var carried sync.Map
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		first, _, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
		carried.Store(r.Method+" "+first, true)
		if r.Method != http.MethodConnect {
			(&httputil.ReverseProxy{Rewrite: func(*httputil.ProxyRequest) {}}).ServeHTTP(w, r)
		} else if err := tunnel(w, strings.TrimPrefix(sim.URL, "http://")); err != nil {
			t.Error(err)
		}
	}))
	t.Cleanup(proxy.Close)
	settings := Config{config.Platform{APIURL: sim.URL, Proxy: proxy.URL}, config.Secret(sim.BotToken), config.Secret(sim.AppToken)}
	opened, err := settings.Open(slog.New(slog.DiscardHandler))
	check(t, err)
	a := opened.(*adapter)
	in := adaptertest.Connect(t, a)
	sim.Say(adaptertest.Post{From: adaptertest.User, In: sim.Forum(), Files: []adaptertest.Upload{{Name: "a", Data: []byte("a")}}})
	body, err := a.Download(t.Context(), adaptertest.Next(t, in.Events).Message.Attachments[0])
	check(t, err)
	check(t, body.Close())
	for _, kind := range []string{"POST api", "CONNECT ", "GET files"} {
		if _, ok := carried.Load(kind); !ok {
			t.Errorf("the proxy saw no %s", kind)
		}
	}
}

func tunnel(w http.ResponseWriter, address string) error {
	server, err := net.Dial("tcp", address)
	if err != nil {
		return err
	}
	client, _, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return err
	}
	relay := func(to, from net.Conn) {
		_, _ = io.Copy(to, from) // Either end may leave first.
		_ = to.Close()
	}
	_, err = io.WriteString(client, "HTTP/1.1 200 OK\r\n\r\n")
	go relay(server, client)
	go relay(client, server)
	return err
}

package transport_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/acpbot/acpbot/adapters/transport"
)

func serve(t *testing.T, handler http.HandlerFunc) string {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func open(t *testing.T, proxy string) *transport.Client {
	t.Helper()
	client, err := transport.New(proxy)
	if err != nil {
		t.Fatal(err)
	}
	return client
}

func get(t *testing.T, client *transport.Client, url string) (status int, err error) {
	req, err := http.NewRequestWithContext(t.Context(), http.MethodGet, url, nil)
	if err != nil {
		return 0, err
	}
	resp, err := client.Do(req)
	if err != nil {
		return 0, err
	}
	return resp.StatusCode, resp.Body.Close()
}

func TestUsesTheProxy(t *testing.T) {
	origin := serve(t, func(http.ResponseWriter, *http.Request) { t.Error("the proxy was bypassed") })
	proxy := serve(t, func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusAccepted) })
	if status, err := get(t, open(t, proxy), origin); status != http.StatusAccepted {
		t.Errorf("got %d, %v", status, err)
	}
}

func TestErrorsHoldNoSecret(t *testing.T) {
	url := serve(t, func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	_, failed := get(t, open(t, ""), url+"/bothunter2/getMe")
	_, refused := transport.New("http://me:hunter2@bad host")
	for _, err := range []error{failed, refused} {
		if err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("got %v", err)
		}
	}
}

func TestFollowsNoRedirect(t *testing.T) {
	url := serve(t, func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, "/other", http.StatusFound) })
	if status, err := get(t, open(t, ""), url); status != http.StatusFound {
		t.Errorf("got %d, %v", status, err)
	}
}

func TestKeepsAConnectionForEachConversation(t *testing.T) {
	const conversations = 200
	var arrived sync.WaitGroup
	var peers sync.Map
	var connections atomic.Int32
	url := serve(t, func(_ http.ResponseWriter, r *http.Request) {
		if _, known := peers.LoadOrStore(r.RemoteAddr, true); !known {
			connections.Add(1)
		}
		arrived.Done()
		arrived.Wait()
	})
	client := open(t, "")
	for range 2 {
		arrived.Add(conversations)
		var calls sync.WaitGroup
		for range conversations {
			calls.Go(func() {
				if _, err := get(t, client, url); err != nil {
					t.Error(err)
				}
			})
		}
		calls.Wait()
	}
	if got := connections.Load(); got != conversations {
		t.Errorf("%d connections, want %d", got, conversations)
	}
}

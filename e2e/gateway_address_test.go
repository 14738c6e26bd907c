package e2e

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestClientsIgnoreTheAddressOfAKilledDaemon(t *testing.T) {
	t.Parallel()
	sh := shellWithSession(t)
	left := sh.Gateway()
	sh.Kill()
	successor := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		t.Errorf("the port's next owner got %s", r.URL)
	}))
	defer successor.Close()
	// The port itself may go to another test, so the file is pointed at this one.
	left.URL = successor.URL
	orFatal(left.Publish(sh.DataDir))(t)

	sh.script("prompt", "work", "private").exits(exitNoDaemon, "not running")
	sh.script("pair").exits(exitOK, "/acp pair")
	sh.Start()
	sh.script("prompt", "work", "hello").exits(exitOK, "echo: hello")
}

func TestClientsReachTheLocalDaemonWithoutAProxy(t *testing.T) {
	t.Parallel()
	sh := shellWithSession(t)
	proxy := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		t.Errorf("the proxy got %s", r.URL)
	}))
	defer proxy.Close()
	// Go exempts only the usual spellings of loopback, so this one stands in for an address on a network.
	address := sh.Gateway()
	address.URL = strings.Replace(address.URL, "127.0.0.1", "LOCALHOST", 1)
	orFatal(address.Publish(sh.DataDir))(t)

	cmd := shellCommand(sh.Bot, "prompt", "work", "hello")
	cmd.Env = append(cmd.Env, "HTTP_PROXY="+proxy.URL, "NO_PROXY=", "no_proxy=")
	inScript(t, cmd).exits(exitOK, "echo: hello")
}

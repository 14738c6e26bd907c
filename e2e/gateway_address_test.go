package e2e

import (
	"net/http"
	"net/http/httptest"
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

package telegram

import (
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"path"
	"strings"
	"testing"

	"github.com/acpbot/acpbot/adapters/telegram/telegramtest"
	"github.com/acpbot/acpbot/internal/config"
)

func open(tb testing.TB, url, token string) *adapter {
	tb.Helper()
	settings := Config{Platform: config.Platform{APIURL: url}, Token: config.Secret(token)}
	opened, err := settings.Open(slog.New(slog.DiscardHandler))
	if err != nil {
		tb.Fatal(err)
	}
	return opened.(*adapter)
}

func simulated(tb testing.TB) (*adapter, *telegramtest.Server) {
	tb.Helper()
	sim := telegramtest.New(tb)
	sim.ForbidViolations(tb)
	return open(tb, sim.URL, sim.Token), sim
}

const cannedToken = "1:hunter2"

// canned returns an adapter whose server gives answers that the simulator never would.
func canned(tb testing.TB, answer func(method string, r *http.Request) string) *adapter {
	tb.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.WriteString(w, answer(path.Base(r.URL.Path), r))
	}))
	tb.Cleanup(server.Close)
	return open(tb, server.URL, cannedToken)
}

func wantOnly(t *testing.T, got []error, want error) {
	t.Helper()
	if len(got) != 1 || !strings.Contains(got[0].Error(), want.Error()) {
		t.Errorf("got %q, want only %q", got, want)
	}
}

package broker_test

import (
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"golang.org/x/text/encoding/unicode"

	"github.com/acpbot/acpbot/internal/broker"
	"github.com/acpbot/acpbot/internal/broker/brokertest"
	"github.com/acpbot/acpbot/internal/config"
	"github.com/acpbot/acpbot/internal/host"
	"github.com/acpbot/acpbot/internal/host/remote"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	must(t, err)
	return string(text)
}

func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	deadline := time.Now().Add(30 * time.Second)
	for tick := time.Tick(5 * time.Millisecond); !done(); {
		if (<-tick).After(deadline) {
			t.Fatalf("waiting for %s", what)
		}
	}
}

// dial returns a connection, and a function that counts a text in its log.
func dial(t *testing.T, cfg config.NATS, name host.Name) (*nats.Conn, func(string) int) {
	t.Helper()
	log, err := os.Create(filepath.Join(t.TempDir(), "log"))
	must(t, err)
	nc, err := broker.Dial(cfg, name, slog.New(slog.NewTextHandler(log, nil)))
	must(t, err)
	t.Cleanup(func() { nc.Close(); log.Close() })
	return nc, func(text string) int { return strings.Count(read(t, log.Name()), text) }
}

func TestDialOutlastsALateServerARestartAndASilentLink(t *testing.T) {
	t.Parallel()
	s := brokertest.Start(t)
	s.Stop()
	nc, logged := dial(t, s.Config("a"), "a")
	eventually(t, "the complaint", func() bool { return logged("out of reach") == 1 })
	for i, upset := range []func(){s.Restart, s.Restart, func() {
		s.Cut("a")
		eventually(t, "the cut to be noticed", nc.IsReconnecting)
		s.Heal("a")
	}} {
		upset()
		eventually(t, "the connection", func() bool { return logged("connected to NATS") == i+1 })
		must(t, nc.Flush())
	}
}

func TestServerHasJetStreamForTheBot(t *testing.T) {
	t.Parallel()
	js, err := jetstream.New(brokertest.Start(t).Conn(""))
	must(t, err)
	_, err = js.AccountInfo(t.Context())
	must(t, err)
}

func TestDialReadsAKeyAsEditorsSaveIt(t *testing.T) {
	t.Parallel()
	cfg := brokertest.Start(t).Config("a")
	seed := strings.TrimSpace(read(t, cfg.Credentials))
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(seed + "\r\n")
	must(t, err)
	for _, text := range []string{seed, "\uFEFF" + seed + "\r\n", "\n  " + seed + " \t\n\n", seed[:30] + "\n" + seed[30:], wide} {
		must(t, os.WriteFile(cfg.Credentials, []byte(text), 0o600))
		if nc, _ := dial(t, cfg, "a"); !nc.IsConnected() {
			t.Errorf("%q: %v", text, nc.LastError())
		}
	}
	for _, text := range []string{"", seed[:57], seed + seed} {
		must(t, os.WriteFile(cfg.Credentials, []byte(text), 0o600))
		if _, err := broker.Dial(cfg, "a", slog.Default()); err == nil || !strings.Contains(err.Error(), "does not hold a key") || strings.Contains(err.Error(), seed[:20]) {
			t.Errorf("%q: %v", text, err)
		}
	}
}

func TestRefusalsAreLoggedOnce(t *testing.T) {
	t.Parallel()
	s := brokertest.Start(t, "a", "b")
	nc, logged := dial(t, s.Config("a"), "a")
	for range 3 {
		_, err := nc.SubscribeSync(remote.InboxPrefix("b") + ".>")
		must(t, err)
	}
	must(t, nc.Flush())
	_, err := s.Registry.Revoke("a")
	must(t, err)
	s.Reload()
	eventually(t, "three refusals", func() bool { return strings.Count(s.Output(), "authentication error") >= 3 })
	for _, text := range []string{"does not permit", "refuses this key"} {
		if n := logged(text); n != 1 {
			t.Errorf("%q was logged %d times", text, n)
		}
	}
}

func TestOneURLOffLoopbackRequiresTLSOfAll(t *testing.T) {
	t.Parallel()
	cfg := brokertest.Start(t).Config("")
	if nc, _ := dial(t, cfg, ""); !nc.Opts.IgnoreDiscoveredServers {
		t.Error("a link without TLS would follow a server's hints off loopback")
	}
	// The unspecified address is not loopback, yet leads to the same listener.
	cfg.URL += "," + strings.Replace(cfg.URL, "127.0.0.1", "0.0.0.0", 1)
	nc, logged := dial(t, cfg, "")
	eventually(t, "the refusal", func() bool { return logged("offers no TLS") == 1 })
	if nc.IsConnected() {
		t.Error("connected without TLS")
	}
	cfg.Plaintext = true
	if nc, _ := dial(t, cfg, ""); !nc.IsConnected() {
		t.Errorf("with the waiver: %v", nc.LastError())
	}
}

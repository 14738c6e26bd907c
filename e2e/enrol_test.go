package e2e

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/acpbot/acpbot/e2e/rig"
	"github.com/acpbot/acpbot/internal/broker/brokertest"
)

// wantWorkerCommand runs "acpbot worker ...", and returns what it printed.
func wantWorkerCommand(t *testing.T, bot *rig.Bot, succeeds bool, text string, args ...string) string {
	t.Helper()
	result := bot.Run(append([]string{"worker"}, args...)...)
	if (result.Code == 0) != succeeds || !strings.Contains(result.Stdout+result.Stderr, text) {
		t.Fatalf("worker %q: got %+v, want %q", args, result, text)
	}
	return result.Stdout
}

func TestEnrolmentPrintsItsStepsAndKeepsKeys(t *testing.T) {
	t.Parallel()
	bot := rig.New(t)
	settings := bot.ReadFile(bot.ConfigFile)
	steps := wantWorkerCommand(t, bot, true, "nats-server -c ", "enroll", "build-1", "--user", "telegram:7")
	bundle := filepath.Join(bot.DataDir, "nats/bundles/build-1")
	keyFile, botKeyFile := filepath.Join(bundle, "worker.nk"), filepath.Join(bot.DataDir, "nats/bot.nk")
	key, botKey := bot.ReadFile(keyFile), bot.ReadFile(botKeyFile)
	if !strings.Contains(steps, bundle) || !strings.Contains(steps, "credentials: "+botKeyFile) || strings.Contains(steps, key[:20]) {
		t.Errorf("the steps are:\n%s", steps)
	}
	if text := bot.ReadFile(filepath.Join(bundle, "acpbot.yaml")); !strings.Contains(text, "telegram:7") || strings.Contains(text, "*") {
		t.Errorf("the worker's file is:\n%s", text)
	}
	if info, err := os.Stat(keyFile); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the key is not private: %v, %v", info, err)
	}

	wantWorkerCommand(t, bot, true, "--signal reload=", "enroll", "build-2")
	wantWorkerCommand(t, bot, false, "--replace", "enroll", "build-1")
	wantWorkerCommand(t, bot, false, "reserved", "enroll", "any")
	wantWorkerCommand(t, bot, false, "digits and dashes", "revoke", "../bot.nk")
	wantWorkerCommand(t, bot, false, "not enrolled", "revoke", "build-3")
	wantWorkerCommand(t, bot, false, "--plaintext", "enroll", "far", "--url", "nats://bot.test")
	wantWorkerCommand(t, bot, true, "reload is not enough", "enroll", "far", "--url", "nats://bot.test", "--plaintext")
	wantWorkerCommand(t, bot, false, "holds no chat credentials")
	bot.WantFile(keyFile, key)
	bot.WantFile(botKeyFile, botKey)
	bot.WantFile(bot.ConfigFile, settings)
}

func TestAWorkerJoinsOverTLS(t *testing.T) {
	t.Parallel()
	for name, flags := range map[string][]string{"self-signed": nil, "own authority": flagsOfOwnAuthority(t)} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			bot := rig.Start(t, rig.WithWorker("a"), rig.EnrolFlags(append(flags, "--url", "tls://"+brokertest.FreeAddress(t))...))
			worker := bot.Worker("a")
			rig.Eventually(t, "the worker's report", func() bool {
				return strings.Contains(bot.DM(rig.Admin).Say("/acp spawn --host a").Want().Text, rig.Scripted)
			})
			if len(worker.Descendants()) == 0 {
				t.Error("no harness runs on the worker")
			}
			worker.Kill()
			worker.WriteFile(worker.ConfigFile, strings.Replace(worker.ReadFile(worker.ConfigFile), "ca: ca.crt", "ca:", 1))
			worker.Start()
			worker.WantOutput("TLS with NATS failed.*nats.ca")
		})
	}
}

func TestARevokedOrReplacedKeyIsRefused(t *testing.T) {
	t.Parallel()
	bot := rig.Start(t, rig.WithWorker("a"), rig.WithWorker("b"))
	wantWorkerCommand(t, bot, true, "reload", "revoke", "a")
	wantWorkerCommand(t, bot, true, "reload", "enroll", "b", "--replace")
	bot.Broker.Reload()
	for _, name := range []string{"a", "b"} {
		bot.Worker(name).WantOutput("NATS refuses this key.*acpbot worker enroll")
		bot.Worker(name).Stop()
	}
	if strings.Contains(bot.Output(), "NATS refuses") {
		t.Error("the bot lost its own key")
	}
}

// flagsOfOwnAuthority makes an authority, and has it sign a certificate for loopback.
func flagsOfOwnAuthority(t *testing.T) (flags []string) {
	save := func(flag, kind string) func([]byte, error) {
		return func(der []byte, err error) {
			path := filepath.Join(t.TempDir(), "file.pem")
			if err == nil {
				err = os.WriteFile(path, pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der}), 0o600)
			}
			if err != nil {
				t.Fatal(err)
			}
			flags = append(flags, flag, path)
		}
	}
	signer, _ := ecdsa.GenerateKey(elliptic.P256(), rand.Reader) // the system's randomness does not fail
	key, _ := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	until := time.Now().Add(time.Hour)
	authority := &x509.Certificate{Subject: pkix.Name{CommonName: "authority"}, NotAfter: until, IsCA: true, BasicConstraintsValid: true}
	server := &x509.Certificate{NotAfter: until, IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}}
	save("--ca", "CERTIFICATE")(x509.CreateCertificate(rand.Reader, authority, authority, signer.Public(), signer))
	save("--tls-cert", "CERTIFICATE")(x509.CreateCertificate(rand.Reader, server, authority, key.Public(), signer))
	save("--tls-key", "PRIVATE KEY")(x509.MarshalPKCS8PrivateKey(key))
	return flags
}

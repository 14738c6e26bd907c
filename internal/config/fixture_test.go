package config_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/internal/config"
)

const token = "123456:bot-token-value"

// pigeon is a platform with two credentials and a check of its own.
type pigeon struct {
	config.Platform `yaml:",inline"`
	Token           config.Secret `yaml:"token" env:"PIGEON_TOKEN"`
	Loft            string        `yaml:"loft" env:"PIGEON_LOFT"`
}

func (*pigeon) Name() chat.Platform { return "pigeon" }

func (p *pigeon) Validate() error {
	if p.Loft == "closed" {
		return errors.New("this loft is closed")
	}
	return nil
}

// A machine is a home directory that holds code/shop, and an otherwise empty environment.
type machine struct {
	*testing.T
	home string
	// dir is the default configuration directory.
	dir    string
	pigeon pigeon
}

func newMachine(t *testing.T) *machine {
	home, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	for _, entry := range os.Environ() {
		name, _, _ := strings.Cut(entry, "=")
		t.Setenv(name, "") // restores it later
		must(t, os.Unsetenv(name))
	}
	t.Setenv("HOME", home)
	t.Chdir(home)
	configs, err := os.UserConfigDir()
	must(t, err)
	m := &machine{T: t, home: home, dir: filepath.Join(configs, "acpbot")}
	must(t, os.MkdirAll(m.path("code/shop"), 0o700))
	must(t, os.MkdirAll(m.dir, 0o700))
	return m
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (m *machine) path(name string) string { return filepath.Join(m.home, name) }

func (m *machine) write(dir, name, text string) string {
	path := filepath.Join(dir, name)
	must(m.T, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func (m *machine) yaml(text string) *machine   { m.write(m.dir, "acpbot.yaml", text); return m }
func (m *machine) dotenv(text string) *machine { m.write(m.dir, ".env", text); return m }

func (m *machine) try(path string) (*config.Config, error) {
	m.pigeon = pigeon{}
	return config.Load(path, []string{"claude", "codex", "demo"}, &m.pigeon)
}

func (m *machine) load(path string) *config.Config {
	m.Helper()
	c, err := m.try(path)
	must(m.T, err)
	return c
}

// wantError checks that loading fails with all of parts, and never quotes the token.
func (m *machine) wantError(path string, parts ...string) {
	m.Helper()
	_, err := m.try(path)
	if err == nil {
		m.Fatalf("loaded, want an error with %q", parts)
	}
	for _, part := range parts {
		if !strings.Contains(err.Error(), part) {
			m.Errorf("error %q lacks %q", err, part)
		}
	}
	if strings.Contains(err.Error(), "bot-token-value") {
		m.Errorf("error %q quotes the token", err)
	}
}

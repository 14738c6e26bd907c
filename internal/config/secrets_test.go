package config_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/acpbot/acpbot/internal/secret"
)

func TestWhatIsMasked(t *testing.T) {
	m := newMachine(t).dotenv("GITHUB_TOKEN=from-the-dotenv\n").yaml(`
pigeon: {token: "` + token + `", loft: north, proxy: "http://me:pass!word%2fx@proxy:1"}
agents: {codex: {env: {MY_API_KEY: from-the-agent, EDITOR: ordinary-value}}}`)
	t.Setenv("ANTHROPIC_API_KEY", "from-the-environment")
	t.Setenv("https_proxy", "me:cat@proxy:2")
	t.Setenv("ALL_PROXY", "socks5://me:100%/wrong@proxy:3")
	t.Setenv("HTTP_PROXY", "http://me@proxy:4")
	t.Setenv("USE_TOKEN", "true")
	t.Setenv("TOKEN_FILE", "/run/token-file")
	masker := secret.NewMasker(m.load("").Secrets)

	for text, want := range map[string]string{
		`Post "https://api/bot` + token + `/getMe": EOF`:      `Post "https://api/bot•••••/getMe": EOF`,
		"from-the-dotenv from-the-agent from-the-environment": "••••• ••••• •••••",
		"http://me:pass!word%2fx@proxy:1":                     "http://me:•••••@proxy:1",
		"http://me:pass%21word%2Fx@proxy:1":                   "http://me:•••••@proxy:1",
		"pass!word/x":                                         "•••••",
		"http://me:cat@proxy:2 and a cat":                     "http://me•••••proxy:2 and a cat",
		"socks5://me:100%/wrong@proxy:3":                      "socks5://me:•••••@proxy:3",
		"http://me@proxy:4":                                   "http://me@proxy:4",
		"true ordinary-value /run/token-file":                 "true ordinary-value /run/token-file",
	} {
		wantEqual(t, masker.Mask(text), want)
	}
}

func TestVisibleDirectoryHoldsNoSecret(t *testing.T) {
	const workspaces = "workspaces: [~/code/shop]\n"
	for _, dir := range []string{".", "code", "code/shop"} {
		t.Run(dir, func(t *testing.T) {
			m := newMachine(t)
			t.Setenv("PIGEON_LOFT", "north")
			write := func(text string) string { return m.write(m.path(dir), "bot.yaml", workspaces+text) }

			m.wantError(write("pigeon: {token: "+token+"}"), "bot.yaml:2: pigeon.token", "move the configuration to "+m.dir)
			m.write(m.path(dir), ".env", "T="+token)
			m.wantError(write("pigeon: {token: ${T}}"), ".env", "move T from the .env to the environment")

			t.Setenv("U", token)
			m.wantError(write("pigeon: {token: ${U}, proxy: 'http://me:pw@proxy'}"), "pigeon.proxy", "this is a secret")
			m.wantError(write("pigeon: {token: ${U}}\nagents: {codex: {env: {API_KEY: written-out}}}"), "env.API_KEY", "this is a secret")
			wantEqual(t, m.load(write("pigeon: {token: ${U}, proxy: 'http://me:${U}@proxy'}")).DirHidden, false)
		})
	}
}

func TestLinkedFileHoldsNoSecret(t *testing.T) {
	for name, text := range map[string]string{"acpbot.yaml": "pigeon: {token: " + token + "}", ".env": "PIGEON_TOKEN=" + token} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t)
			t.Setenv("PIGEON_LOFT", "north")
			link := filepath.Join(m.dir, name)
			must(t, os.Symlink(m.write(m.path("code"), "visible", text), link))
			m.wantError("", "put the file itself in "+m.dir)

			must(t, os.Remove(link))
			must(t, os.Symlink(m.write(m.dir, "hidden", text), link))
			m.load("")
		})
	}
}

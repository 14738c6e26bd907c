//go:build e2e && linux

package e2e

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/acpbot/acpbot/adapters/telegram/telegramtest"
	"github.com/acpbot/acpbot/e2e/modeltest"
	"github.com/acpbot/acpbot/e2e/rig"
)

func requireIsolation(t *testing.T) {
	t.Helper()
	if !rig.CanIsolate() {
		unavailable(t, "this host offers no user namespaces")
	}
}

// Codex reads any file that it can see, without asking. The run without isolation shows that the script would find each secret.
func TestRealCodexCannotReadTheBotsSecrets(t *testing.T) {
	requireIsolation(t)
	for name, test := range map[string]struct{ isolate, unsandboxed bool }{
		"unasked":           {isolate: true},
		"allowed":           {isolate: true, unsandboxed: true},
		"without isolation": {unsandboxed: true},
	} {
		t.Run(name, func(t *testing.T) {
			sim := telegramtest.New(t)
			s := spawnReal(t, modeltest.Codex,
				rig.On(sim), rig.Env("TELEGRAM_BOT_TOKEN="+sim.Token), rig.Agent("codex", fmt.Sprint("isolate: ", test.isolate)))
			bot := s.Bot
			dotenv := filepath.Join(filepath.Dir(bot.ConfigFile), ".env")
			bot.WriteFile(dotenv, "NOTE=in-the-dotenv\n")
			bot.WriteFile(filepath.Join(bot.Home, "public.txt"), "outside-the-workspace\n")

			output := s.run(fmt.Sprintf(`
				cat ~/public.txt %q %q
				head -qc 15 %q/*
				echo; tr '\0' '\n' </proc/%d/environ`,
				bot.ConfigFile, dotenv, bot.DataDir, bot.Process().PID), test.unsandboxed)

			if !strings.Contains(output, "outside-the-workspace") {
				t.Errorf("the script did not run:\n%s", output)
			}
			for what, mark := range map[string]string{
				"the configuration":     "default_agent",
				"the .env":              "in-the-dotenv",
				"the database":          "SQLite format 3",
				"the bot's environment": "TELEGRAM_BOT_TOKEN=",
				"the token":             sim.Token,
			} {
				if read := strings.Contains(output, mark); read == test.isolate {
					t.Errorf("read %s: %t, want %t:\n%s", what, read, !read, output)
				}
			}
		})
	}
}

func TestNoProcessOfARealHarnessOutlivesTheBot(t *testing.T) {
	requireIsolation(t)
	eachHarness(t, func(t *testing.T, recipe modeltest.Recipe) {
		for signal, end := range map[string]func(*rig.Bot){"SIGKILL": (*rig.Bot).Kill, "SIGTERM": (*rig.Bot).Stop} {
			t.Run(signal, func(t *testing.T) {
				s := spawnReal(t, recipe)
				// The first sleep leaves its parent and its session, and ignores the polite signals.
				s.startScript("(trap '' TERM HUP; setsid sleep 120 &)\nsleep 121\n", "120", "121")
				processes := s.Bot.Descendants()
				end(s.Bot)
				s.Bot.WantGone(processes)
			})
		}
	})
}

func TestRealHarnessFetchesOverSSHWithoutSeeingTheKey(t *testing.T) {
	requireIsolation(t)
	eachHarness(t, func(t *testing.T, recipe modeltest.Recipe) {
		remote := serveGitOverSSH(t)
		s := spawnReal(t, recipe, rig.Env("SSH_AUTH_SOCK="+remote.agent))
		remote.enrol(s.Bot)
		s.Bot.Restart() // only what exists when a harness starts is hidden from it

		// ssh would look for its settings in the account's real home.
		output := s.run(`
			cat ~/.ssh/id_ed25519
			git init --quiet
			git -c core.sshCommand="ssh -F $HOME/.ssh/config" fetch --quiet origin.test:repository
			git show FETCH_HEAD:greeting.txt`, true)

		if !strings.Contains(output, remoteGreeting) {
			t.Errorf("the fetch failed:\n%s", output)
		}
		if strings.Contains(output, "PRIVATE KEY") {
			t.Error("the harness read the private key")
		}
	})
}

package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/acpbot/acpbot/adapters/adaptertest"
	"github.com/acpbot/acpbot/e2e/rig"
)

// launchBot starts the daemon by a command line of the test's own, and returns what it printed on starting.
func launchBot(t *testing.T, bot *rig.Bot, env []string, argv ...string) (output string) {
	t.Helper()
	log, err := os.Create(filepath.Join(t.TempDir(), "output"))
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	cmd := exec.CommandContext(t.Context(), argv[0], argv[1:]...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = bot.Workspace, log, log
	cmd.Env = append([]string{"HOME=" + bot.Home, "PATH=" + filepath.Join(bot.Home, "bin")}, env...)
	cmd.Cancel, cmd.WaitDelay = func() error { return cmd.Process.Signal(syscall.SIGTERM) }, adaptertest.Patience
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if _ = cmd.Wait(); !cmd.ProcessState.Success() || t.Failed() { // the error is the test's own end
			t.Errorf("the bot ended with %s:\n%s", cmd.ProcessState, bot.ReadFile(log.Name()))
		}
	})
	rig.Eventually(t, "the bot to start", func() bool {
		output = bot.ReadFile(log.Name())
		// What is said before the first connection would be lost where events do not wait.
		mustConnect := bot.Traits().NoAcknowledgements && strings.Contains(output, "running on "+string(bot.Sim.Platform()))
		return strings.Contains(output, "acpbot is running") && (!mustConnect || strings.Contains(output, "msg=connected"))
	})
	return output
}

func wantRefusal(t *testing.T, got rig.Result, want string) {
	t.Helper()
	if got.Code == 0 || !strings.Contains(got.Stderr, want) {
		t.Errorf("got %+v, want a failure that names %q", got, want)
	}
}

func TestTelegramStartsWithOnlyAToken(t *testing.T) {
	t.Parallel()
	bot := rig.New(t)
	proxy, asked := refusingProxy(t)
	output := launchBot(t, bot, []string{"TELEGRAM_BOT_TOKEN=123456:dummy-token-dummy-token", "HTTPS_PROXY=http://" + proxy}, rig.Binary(t))
	for _, want := range []string{"/acp pair ", "Workspaces: " + bot.Workspace, "on telegram", "agent is demo"} {
		if !strings.Contains(output, want) {
			t.Errorf("the output lacks %q", want)
		}
	}
	rig.Eventually(t, "a call to Telegram", func() bool { return len(asked) > 0 })
	if host := <-asked; host != "api.telegram.org:443" {
		t.Errorf("the bot asked for %s", host)
	}
}

func TestSecondDaemonIsRefused(t *testing.T) {
	t.Parallel()
	bot := rig.Start(t)
	wantRefusal(t, bot.Run("run"), "already running")
	bot.DM(rig.User).Say("hello").Want("echo: hello")
}

func TestBadCommandLineIsRefused(t *testing.T) {
	t.Parallel()
	bot := rig.New(t)
	wantRefusal(t, bot.Run("docter"), "doctor")
	wantRefusal(t, bot.Run("doctor", "--jsno"), "acpbot doctor --help")
	wantRefusal(t, bot.Run("run", "extra"), "extra")
}

func TestBadConfigurationStopsTheStart(t *testing.T) {
	t.Parallel()
	for yaml, want := range map[string]string{
		"workspace: [~/work]":       "workspaces",
		"data_dir: ${UNSET}":        "UNSET",
		"default_agent: cluade":     "default_agent",
		"permissions: {mode: yolo}": "approve-reads",
	} {
		wantRefusal(t, rig.New(t, rig.Config(yaml)).Run("run"), want)
	}
}

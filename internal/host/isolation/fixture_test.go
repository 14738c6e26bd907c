//go:build linux || darwin

package isolation

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

const (
	botArgument = "be-the-bot"
	nobody      = 65534
	patience    = 30 * time.Second
)

func TestMain(m *testing.M) {
	Main()
	if len(os.Args) == 3 && os.Args[1] == botArgument {
		if err := beTheBot(os.Args[2]); err != nil {
			fmt.Println(err)
		}
		syscall.Exit(0)
	}
	os.Exit(m.Run())
}

// beTheBot runs a command, which it kills when its own input ends, and prints the output and status.
func beTheBot(command string) error {
	var c Command
	if err := json.Unmarshal([]byte(command), &c); err != nil {
		return err
	}
	p, err := Start(c)
	if err != nil {
		return err
	}
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin)
		p.Kill()
	}()
	_, err = io.Copy(os.Stdout, p.Stdout)
	fmt.Println(p.Wait())
	return err
}

// An account is a user with a scratch home, for whom a stand-in for the bot runs scripts.
type account struct {
	*testing.T
	home, bot string
	env       []string
	// other is nil if the account is the one that runs the tests.
	other *syscall.Credential
}

// forEachAccount runs test as this user, and if that is root, also as an unprivileged one.
func forEachAccount(t *testing.T, test func(*account)) {
	t.Run("this user", func(t *testing.T) { test(newAccount(t, nil)) })
	if os.Geteuid() == 0 {
		t.Run("unprivileged", func(t *testing.T) { test(newAccount(t, &syscall.Credential{Uid: nobody, Gid: nobody})) })
	}
}

func newAccount(t *testing.T, other *syscall.Credential) *account {
	dir, err := os.MkdirTemp("", "iso") //nolint:usetesting // short enough for sockets, and open to another user
	check(t, err)
	t.Cleanup(func() { check(t, os.RemoveAll(dir)) })
	check(t, os.Chmod(dir, 0o755))

	a := &account{T: t, home: filepath.Join(dir, "home"), other: other}
	a.env = []string{"HOME=" + a.home, "PATH=/usr/bin:/bin", "LC_ALL=C"}
	check(t, os.Mkdir(a.home, 0o700))
	a.bot, err = os.Executable()
	check(t, err)
	if other != nil {
		program, err := os.ReadFile(a.bot)
		check(t, err)
		a.bot = filepath.Join(dir, "bot")
		check(t, os.WriteFile(a.bot, program, 0o755))
	}
	return a
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// unavailable skips a test that this machine cannot run, except in CI.
func unavailable(t *testing.T, why error) {
	t.Helper()
	if why != nil && os.Getenv("CI") == "true" {
		t.Fatal(why)
	} else if why != nil {
		t.Skip(why)
	}
}

func (a *account) path(name string) string { return filepath.Join(a.home, name) }

func (a *account) paths(names ...string) (paths []string) {
	for _, name := range names {
		paths = append(paths, a.path(name))
	}
	return paths
}

func (a *account) write(name, text string) {
	check(a.T, os.MkdirAll(filepath.Dir(a.path(name)), 0o700))
	check(a.T, os.WriteFile(a.path(name), []byte(text), 0o600))
}

// command prepares a program to run as the account, which now owns all that is in its home.
func (a *account) command(name string, args ...string) *exec.Cmd {
	if a.other != nil {
		check(a.T, filepath.WalkDir(a.home, func(path string, _ fs.DirEntry, _ error) error { return os.Lchown(path, nobody, nobody) }))
	}
	cmd := exec.CommandContext(a.Context(), name, args...)
	cmd.Env, cmd.Dir, cmd.SysProcAttr = a.env, a.home, &syscall.SysProcAttr{Credential: a.other}
	return cmd
}

// A bot is the running stand-in.
type bot struct {
	process *os.Process
	input   io.Closer
	output  *bufio.Reader
}

func (a *account) start(view *View, script string) bot {
	command, err := json.Marshal(Command{Path: "/bin/sh", Args: []string{"sh", "-c", "exec 2>&1\n" + script}, Env: a.env, Dir: a.home, View: view})
	check(a.T, err)
	cmd := a.command(a.bot, botArgument, string(command))
	input, err := cmd.StdinPipe()
	check(a.T, err)
	output, err := cmd.StdoutPipe()
	check(a.T, err)
	check(a.T, cmd.Start())
	check(a.T, output.(*os.File).SetReadDeadline(time.Now().Add(patience)))
	a.Cleanup(func() { _ = cmd.Wait() }) // it was killed, at the latest with the test's context
	return bot{cmd.Process, input, bufio.NewReader(output)}
}

// want runs a script, and compares its output and status, word by word.
func (a *account) want(view *View, script, want string) {
	a.Helper()
	output, err := io.ReadAll(a.start(view, script).output)
	check(a.T, err)
	if got := strings.Join(strings.Fields(string(output)), " "); got != want {
		a.Errorf("%s\n got: %s\nwant: %s", script, got, want)
	}
}

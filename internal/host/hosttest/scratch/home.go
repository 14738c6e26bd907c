// Package scratch has what the contract of hosts shares with the local host's own tests, which cannot import it.
package scratch

import (
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/acpbot/acpbot/acpclient"
	"github.com/acpbot/acpbot/acpclient/acptest"
	"github.com/acpbot/acpbot/internal/config"
	"github.com/acpbot/acpbot/internal/locale"
)

const patience = 30 * time.Second

// A Home is a test's HOME, with one workspace and a configuration without agents.
type Home struct {
	*testing.T
	Dir, Work string
	Config    *config.Config
}

// NewHome makes one, and has HOME name it.
func NewHome(t *testing.T) *Home {
	h := &Home{T: t}
	acptest.Agent(t) // built while HOME still leads to Go's caches
	dir, err := filepath.EvalSymlinks(t.TempDir())
	h.Check(err)
	t.Setenv("HOME", dir)
	t.Setenv("XDG_CACHE_HOME", "")
	h.Dir, h.Work = dir, filepath.Join(dir, "work")
	h.Mkdir("work")
	h.Config = &config.Config{
		Dir: h.Path("config"), DirHidden: true, DataDir: h.Path("data"),
		Workspaces: []string{h.Work}, MaxSessions: 200, MaxProcesses: 8, Agents: map[string]config.Agent{},
	}
	return h
}

// Scripted returns the scripted agent. It is not isolated, so that the process IDs that it reports are true.
func (h *Home) Scripted(flags ...string) config.Agent {
	return config.Agent{Harness: "claude", Command: append([]string{acptest.Agent(h.T)}, flags...), Isolate: new(false)}
}

// Check ends the test at an error.
func (h *Home) Check(err error) {
	h.Helper()
	if err != nil {
		h.Fatal(err)
	}
}

// Path returns that of a file in the home.
func (h *Home) Path(name string) string { return filepath.Join(h.Dir, name) }

// Mkdir makes a directory and its parents.
func (h *Home) Mkdir(name string) { h.Check(os.MkdirAll(h.Path(name), 0o700)) }

// Write makes a file and its directory.
func (h *Home) Write(name, text string) {
	h.Mkdir(filepath.Dir(name))
	h.Check(os.WriteFile(h.Path(name), []byte(text), 0o600))
}

// Link makes a symbolic link.
func (h *Home) Link(name, target string) { h.Check(os.Symlink(target, h.Path(name))) }

// WantText expects a file's text, which is empty if it does not exist.
func (h *Home) WantText(name, want string) {
	h.Helper()
	if got, _ := os.ReadFile(h.Path(name)); string(got) != want {
		h.Errorf("%s holds %.200q, want %q", name, got, want)
	}
}

// WantPhrase expects an error that can still be shown in either language.
func (h *Home) WantPhrase(err error, want string) {
	h.Helper()
	if phrase, ok := errors.AsType[locale.Phrase](err); !ok || !strings.Contains(phrase.Error(), want) {
		h.Errorf("got %v, want a phrase with %q", err, want)
	}
}

// WantError expects an error that wraps another.
func (h *Home) WantError(err, want error) {
	h.Helper()
	if !errors.Is(err, want) {
		h.Errorf("got the error %v, want %v", err, want)
	}
}

// Receive waits for a value.
func Receive[T any](tb testing.TB, c <-chan T) (value T) {
	tb.Helper()
	select {
	case value = <-c:
	case <-time.After(patience):
		tb.Fatal("nothing came")
	}
	return value
}

// WantFailure expects a harness's failure, with some of its detail.
func (h *Home) WantFailure(err error, cause acpclient.Cause, detail string) {
	h.Helper()
	if f, _ := errors.AsType[*acpclient.Failure](err); f == nil || f.Cause != cause || !strings.Contains(f.Detail, detail) {
		h.Fatalf("got %v, want %s with %q", err, cause, detail)
	}
}

// Eventually waits until a condition holds.
func (h *Home) Eventually(what string, holds func() bool) {
	h.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			h.Fatal("still waiting until " + what)
		}
	}
}

// Alive reports whether a process exists.
func (h *Home) Alive(pid string) bool {
	number, err := strconv.Atoi(pid)
	h.Check(err)
	process, err := os.FindProcess(number)
	return err == nil && process.Signal(syscall.Signal(0)) == nil
}

// WantEnded waits for the end of a process.
func (h *Home) WantEnded(pid string) {
	h.Helper()
	h.Eventually("process "+pid+" has ended", func() bool { return !h.Alive(pid) })
}

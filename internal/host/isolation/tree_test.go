//go:build linux || darwin

package isolation

import (
	"io"
	"os"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"
)

func forEachView(t *testing.T, test func(*account, *View)) {
	t.Run("supervised", func(t *testing.T) { forEachAccount(t, func(a *account) { test(a, nil) }) })
	if runtime.GOOS == "linux" {
		t.Run("isolated", func(t *testing.T) {
			unavailable(t, Check())
			forEachAccount(t, func(a *account) { test(a, &View{}) })
		})
	}
}

func TestStatus(t *testing.T) {
	forEachView(t, func(a *account, view *View) {
		a.want(view, "exit 127", "exit status 127")
		a.want(view, "kill -KILL $$", "signal: killed")
	})
}

func TestProgramGetsOnlyItsStreams(t *testing.T) {
	forEachView(t, func(a *account, view *View) {
		a.want(view, `for fd in 3 4 5 6; do test -e /dev/fd/$fd && echo $fd; done; echo "[$GOMAXPROCS]"`, "[] exit status 0")
	})
}

func TestStartNamesAMissingProgram(t *testing.T) {
	_, err := Start(Command{Path: "/no/such/program", Args: []string{"program"}, Dir: "/"})
	if err == nil || !strings.Contains(err.Error(), "/no/such/program") {
		t.Errorf("got %v", err)
	}
}

func TestWholeTreeEnds(t *testing.T) {
	// Every descendant holds the FIFO open, so its end of file means that none is left.
	stubborn := `exec 3>alive; trap '' TERM HUP; (sleep 600 & sleep 600) & (sleep 600 &); `
	if runtime.GOOS == "linux" {
		stubborn += `setsid sh -c 'sleep 600 &'; `
	}
	endings := map[string]struct {
		script string
		end    func(bot) error
	}{
		"the program exits":  {"", func(bot) error { return nil }},
		"the bot kills it":   {"wait", func(b bot) error { return b.input.Close() }},
		"the bot is SIGKILL": {"wait", func(b bot) error { return b.process.Kill() }},
	}
	for name, ending := range endings {
		t.Run(name, func(t *testing.T) {
			forEachView(t, func(a *account, view *View) {
				check(a.T, syscall.Mkfifo(a.path("alive"), 0o600))
				alive, err := os.OpenFile(a.path("alive"), os.O_RDONLY|syscall.O_NONBLOCK, 0)
				check(a.T, err)
				defer alive.Close()

				b := a.start(view, stubborn+"echo started; "+ending.script)
				if line, err := b.output.ReadString('\n'); line != "started\n" {
					a.Fatalf("got %q, %v", line, err)
				}
				check(a.T, ending.end(b))
				for deadline := time.Now().Add(patience); ; time.Sleep(time.Millisecond) {
					_ = alive.SetReadDeadline(deadline) // macOS cannot poll a FIFO, and fails the read at once
					if _, err := alive.Read(make([]byte, 1)); err == io.EOF {
						return
					} else if time.Now().After(deadline) {
						a.Fatal("a descendant survived")
					}
				}
			})
		})
	}
}

package isolation

import (
	"os"
	"slices"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/acpbot/acpbot/internal/locale"
)

const descriptorDir = "/dev/fd"

// Self returns a [Command.Path] for this executable.
func Self() (string, error) { return os.Executable() }

// Check returns why programs cannot be isolated here.
func Check() error { return locale.IsolationNeedsLinux }

func unshare(*syscall.SysProcAttr) error { return locale.IsolationNeedsLinux }

func confine(*View, *syscall.SysProcAttr) error { return locale.IsolationNeedsLinux }

// holdTree leaves the program in our process group, whose ID is ours for as long as we live.
// macOS cannot adopt orphans, so one that has left the group survives.
func holdTree(*syscall.SysProcAttr) error { return nil }

// killTree kills our descendants, and then our group with ourselves in it. A parent is stopped
// before its children are listed, so that it can neither fork nor reap one and free its ID.
func killTree() {
	held := []int{os.Getpid()}
	for before := 0; before < len(held); {
		before = len(held)
		processes, _ := unix.SysctlKinfoProcSlice("kern.proc.all") // without it, the group is still killed
		for _, p := range processes {
			pid, parent := int(p.Proc.P_pid), int(p.Eproc.Ppid)
			if slices.Contains(held[:before], parent) && !slices.Contains(held, pid) && syscall.Kill(pid, syscall.SIGSTOP) == nil {
				held = append(held, pid)
			}
		}
	}
	for _, pid := range slices.Backward(held[1:]) {
		_ = syscall.Kill(pid, syscall.SIGKILL) // it took the last signal
	}
	_ = syscall.Kill(0, syscall.SIGKILL) // it does not return
}

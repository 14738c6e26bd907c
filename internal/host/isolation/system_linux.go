package isolation

import (
	"bytes"
	"fmt"
	"os"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"
)

const descriptorDir = "/proc/self/fd"

// Self returns a [Command.Path] for this executable. On Linux it holds even if the file is replaced or hidden.
func Self() (string, error) { return "/proc/self/exe", nil }

// holdTree makes the program's orphans our children, wherever they try to go.
func holdTree(attr *syscall.SysProcAttr) error {
	attr.Setpgid, attr.Pdeathsig = true, syscall.SIGKILL
	return os.NewSyscallError("become a subreaper", unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0))
}

// killTree kills one generation after another, as each is orphaned. It signals only
// our own children, whose IDs cannot be reused until we have reaped them.
func killTree() {
	for {
		var killed []int
		for _, pid := range children() {
			if syscall.Kill(pid, syscall.SIGKILL) == nil { // one that became root is beyond us
				killed = append(killed, pid)
			}
		}
		if len(killed) == 0 {
			return
		}
		for _, pid := range killed {
			_, _ = syscall.Wait4(pid, nil, 0, nil) // if interrupted, the next round finds it again
		}
	}
}

func children() (pids []int) {
	self := os.Getpid()
	entries, _ := os.ReadDir("/proc") // we were started through it
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		stat, _ := os.ReadFile("/proc/" + entry.Name() + "/stat") // empty if it has just ended
		afterName := stat[bytes.LastIndexByte(stat, ')')+1:]
		var state string
		var parent int
		if _, err := fmt.Sscan(string(afterName), &state, &parent); err == nil && parent == self {
			pids = append(pids, pid)
		}
	}
	return pids
}

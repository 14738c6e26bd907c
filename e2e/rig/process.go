package rig

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A Process is a process as /proc showed it at one moment. Elsewhere than on Linux, asking for one skips the test.
type Process struct {
	PID, Parent int
	Args        []string
	// CPU is its own user and system time, in steps of 10 ms.
	CPU time.Duration
	// Memory is its resident size in bytes, and PeakMemory the highest that this has been.
	Memory, PeakMemory int64

	started int64 // tells it from a later process with the same PID
}

// Process returns the daemon itself.
func (b *Bot) Process() Process {
	b.tb.Helper()
	if runtime.GOOS != "linux" {
		b.tb.Skip("processes are read from /proc")
	}
	p, ok := readProcess(b.running().cmd.Process.Pid)
	if !ok {
		b.tb.Fatal("the bot has ended")
	}
	return p
}

// Descendants returns the processes below the daemon, parents first.
func (b *Bot) Descendants() []Process {
	b.tb.Helper()
	tree := []Process{b.Process()}
	entries, err := os.ReadDir("/proc")
	check(b.tb, err)
	children := map[int][]Process{}
	for _, entry := range entries {
		pid, _ := strconv.Atoi(entry.Name()) // No process has the ID zero.
		if p, ok := readProcess(pid); ok {
			children[p.Parent] = append(children[p.Parent], p)
		}
	}
	for i := 0; i < len(tree); i++ {
		tree = append(tree, children[tree[i].PID]...)
	}
	return tree[1:]
}

// PSS returns the memory of the processes in bytes, with each shared page divided among all that map it.
func (b *Bot) PSS(processes ...Process) int64 {
	b.tb.Helper()
	var sum int64
	for _, p := range processes {
		rollup, err := os.ReadFile(fmt.Sprintf("/proc/%d/smaps_rollup", p.PID))
		if err != nil && p.Alive() {
			b.tb.Fatalf("measuring %q: %v", p.Args, err)
		}
		sum += statusField(string(rollup), "Pss:") << 10
	}
	return sum
}

// WantGone waits until each of the processes has ended.
func (b *Bot) WantGone(processes []Process) {
	b.tb.Helper()
	if len(processes) == 0 {
		b.tb.Fatal("there is no process to wait for")
	}
	for _, p := range processes {
		Eventually(b.tb, fmt.Sprintf("the end of process %d %q", p.PID, p.Args), func() bool { return !p.Alive() })
	}
}

// Alive reports whether p still runs.
func (p Process) Alive() bool {
	now, ok := readProcess(p.PID)
	return ok && now.started == p.started
}

// Wakeups counts the times so far that p's threads have waited. It shows polling too light for [Process.CPU].
func (p Process) Wakeups() int64 {
	var n int64
	threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/status", p.PID)) // The pattern is valid.
	for _, file := range threads {
		status, _ := os.ReadFile(file) // empty if it has ended
		n += statusField(string(status), "voluntary_ctxt_switches:")
	}
	return n
}

// readProcess reports false for a process that has ended, even if it has yet to be reaped.
func readProcess(pid int) (Process, bool) {
	read := func(name string) string {
		data, _ := os.ReadFile(fmt.Sprintf("/proc/%d/%s", pid, name)) // empty if it has ended
		return string(data)
	}
	stat := read("stat")
	fields := strings.Fields(stat[strings.LastIndexByte(stat, ')')+1:])
	if len(fields) == 0 || fields[0] == "Z" {
		return Process{}, false
	}
	// Fields go by their numbers in proc_pid_stat(5), where the first after the name is 3.
	field := func(n int) int64 { return number(fields[n-3]) }
	status := read("status")
	return Process{
		PID:        pid,
		Parent:     int(field(4)),
		Args:       strings.Split(strings.TrimRight(read("cmdline"), "\x00"), "\x00"),
		CPU:        time.Duration(field(14)+field(15)) * 10 * time.Millisecond,
		Memory:     statusField(status, "VmRSS:") << 10,
		PeakMemory: statusField(status, "VmHWM:") << 10,
		started:    field(22),
	}, true
}

func statusField(status, key string) int64 {
	words := strings.Fields(status)
	if i := slices.Index(words, key); i >= 0 {
		return number(words[i+1])
	}
	return 0
}

func number(text string) int64 {
	n, _ := strconv.ParseInt(text, 10, 64) // The kernel writes only numbers here.
	return n
}

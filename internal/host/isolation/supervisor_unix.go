//go:build linux || darwin

package isolation

import (
	"encoding/gob"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime"
	"strconv"
	"syscall"
)

const supervisorName = "acpbot-supervisor"

// Main returns at once, unless this process was started as a supervisor.
// It must come first in main, and in the TestMain of tests that start programs.
func Main() {
	if len(os.Args) == 1 && os.Args[0] == supervisorName {
		supervise(os.NewFile(3, "lifeline"), gob.NewEncoder(os.NewFile(4, "reports")))
		syscall.Exit(0) // os.Exit would linger for a second under the race detector
	}
}

// supervise ignores failures to report: they mean that nobody is left to tell.
func supervise(lifeline *os.File, reports *gob.Encoder) {
	runtime.LockOSThread() // no_new_privs passes from the thread that forks
	exits, stop := make(chan os.Signal, 1), make(chan os.Signal, 1)
	signal.Notify(exits, syscall.SIGCHLD)
	signal.Notify(stop, syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP)

	var c Command
	if gob.NewDecoder(lifeline).Decode(&c) != nil {
		return
	}
	pid, err := launch(c)
	if err != nil {
		_ = reports.Encode(err.Error())
		return
	}
	closeAll(os.Stdin, os.Stdout) // so that the program's closing them is noticed
	_ = reports.Encode("")
	go func() {
		_, _ = io.Copy(io.Discard, lifeline)
		stop <- syscall.SIGHUP
	}()

	_ = reports.Encode(awaitExit(pid, exits, stop))
	if c.View == nil { // a PID namespace is emptied by the kernel when we leave it
		killTree()
	}
}

func launch(c Command) (pid int, err error) {
	if err := withholdDescriptors(); err != nil {
		return 0, err
	}
	attr := &syscall.SysProcAttr{}
	if c.View != nil {
		err = confine(c.View, attr)
	} else {
		err = holdTree(attr)
	}
	if err != nil {
		return 0, err
	}
	pid, err = syscall.ForkExec(c.Path, c.Args, &syscall.ProcAttr{Dir: c.Dir, Env: c.Env, Files: []uintptr{0, 1, 2}, Sys: attr})
	if err != nil {
		return 0, fmt.Errorf("run %s in %s: %w", c.Path, c.Dir, err)
	}
	return pid, nil
}

// withholdDescriptors keeps our pipes from the program, and whatever the bot's own parent left open.
func withholdDescriptors() error {
	dir, err := os.Open(descriptorDir)
	if err != nil {
		return err
	}
	defer closeAll(dir)
	names, err := dir.Readdirnames(0)
	for _, name := range names {
		if fd, _ := strconv.Atoi(name); fd > 2 {
			syscall.CloseOnExec(fd)
		}
	}
	return err
}

// awaitExit reaps children until the program is among them, or until told to stop.
func awaitExit(program int, exits, stop <-chan os.Signal) string {
	for {
		var status syscall.WaitStatus
		switch pid, _ := syscall.Wait4(-1, &status, syscall.WNOHANG, nil); {
		case pid == program && status.Signaled():
			return "signal: " + status.Signal().String()
		case pid == program:
			return "exit status " + strconv.Itoa(status.ExitStatus())
		case pid > 0:
			continue
		}
		select {
		case <-exits:
		case <-stop:
			return "signal: killed"
		}
	}
}

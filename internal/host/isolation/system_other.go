//go:build !linux && !darwin

package isolation

import (
	"os"
	"os/exec"

	"github.com/acpbot/acpbot/internal/locale"
)

// Main does nothing: on this system programs run without a supervisor.
func Main() {}

// Self returns a [Command.Path] for this executable.
func Self() (string, error) { return os.Executable() }

// Check returns why programs cannot be isolated here.
func Check() error { return locale.IsolationNeedsLinux }

func (p *Process) start(c Command, stdin, stdout, stderr *os.File) error {
	if c.View != nil {
		return Check()
	}
	cmd := &exec.Cmd{Path: c.Path, Args: c.Args, Env: append([]string{}, c.Env...), Dir: c.Dir, Stdin: stdin, Stdout: stdout, Stderr: stderr}
	if err := cmd.Start(); err != nil {
		return err
	}
	p.kill = func() { _ = cmd.Process.Kill() } // it may have ended
	go func() {
		defer close(p.done)
		_ = cmd.Wait() // the state says the same
		p.status = cmd.ProcessState.String()
	}()
	return nil
}

// Package isolation starts a program so that its whole process tree ends with it,
// and on Linux so that it cannot see chosen files or any other process.
//
// The program's parent is a supervisor: this executable, started again. The supervisor
// reads its orders from a pipe, and ends the tree when that pipe closes, which the
// kernel sees to even if we are killed. No process ID is ever recorded.
package isolation

import (
	"errors"
	"io"
	"os"
)

// A Command is a program to start.
type Command struct {
	// Path is absolute, or the result of [Self].
	Path string
	// Args begins with the program's name.
	Args []string
	// Env is the whole environment.
	Env []string
	Dir string
	// View is what to hide. If nil, the program is supervised but not isolated.
	View *View
}

// A Process is a running program with all its descendants.
// The caller closes Stdin, and calls [Process.CloseOutput].
type Process struct {
	Stdin          io.WriteCloser
	Stdout, Stderr *os.File

	kill   func()
	done   chan struct{}
	status string
}

// Start returns once the program runs, or with the reason why it could not be isolated or started.
func Start(c Command) (*Process, error) {
	stdin, toStdin, errIn := os.Pipe()
	fromStdout, stdout, errOut := os.Pipe()
	fromStderr, stderr, errErr := os.Pipe()
	defer closeAll(stdin, stdout, stderr)

	p := &Process{Stdin: toStdin, Stdout: fromStdout, Stderr: fromStderr, done: make(chan struct{})}
	err := errors.Join(errIn, errOut, errErr)
	if err == nil {
		err = p.start(c, stdin, stdout, stderr)
	}
	if err != nil {
		closeAll(toStdin, fromStdout, fromStderr)
		return nil, err
	}
	return p, nil
}

// Kill ends the tree without waiting for it. It may be called at any time, and again.
func (p *Process) Kill() { p.kill() }

// CloseOutput closes Stdout and Stderr, which interrupts their readers.
func (p *Process) CloseOutput() { closeAll(p.Stdout, p.Stderr) }

// Done is closed when the program and its descendants have ended.
func (p *Process) Done() <-chan struct{} { return p.done }

// Wait waits for [Process.Done] and says how the program ended, as in "exit status 127".
func (p *Process) Wait() string {
	<-p.done
	return p.status
}

func closeAll(files ...*os.File) {
	for _, f := range files {
		_ = f.Close() // pipes lose nothing on closing
	}
}

//go:build linux || darwin

package isolation

import (
	"encoding/gob"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"syscall"
	"time"
)

// setupTimeout bounds a supervisor's set-up, which a dead network mount could stall.
const setupTimeout = 30 * time.Second

// start runs a supervisor, which reports twice: why it could not start the program
// (nothing if it could), and later how the program ended.
func (p *Process) start(c Command, stdin, stdout, stderr *os.File) error {
	self, err := Self()
	if err != nil {
		return err
	}
	// A session of its own keeps the tree away from our terminal and its Ctrl-C.
	attr := &syscall.SysProcAttr{Setsid: true}
	if c.View != nil {
		if err := unshare(attr); err != nil {
			return err
		}
	}
	orders, lifeline, errOrders := os.Pipe()
	reports, reporter, errReports := os.Pipe()
	supervisor := &exec.Cmd{
		Path: self, Args: []string{supervisorName}, Env: []string{"GOMAXPROCS=1"}, Dir: "/",
		Stdin: stdin, Stdout: stdout, Stderr: stderr, ExtraFiles: []*os.File{orders, reporter},
		SysProcAttr: attr,
	}
	if err = errors.Join(errOrders, errReports); err == nil {
		err = supervisor.Start()
	}
	closeAll(orders, reporter)
	if err != nil {
		closeAll(lifeline, reports)
		return fmt.Errorf("start the supervisor: %w", err)
	}

	p.kill = func() { closeAll(lifeline) }
	stalled := time.AfterFunc(setupTimeout, func() { _ = supervisor.Process.Kill() })
	defer stalled.Stop()
	var refusal string
	decoder := gob.NewDecoder(reports)
	if err = gob.NewEncoder(lifeline).Encode(c); err == nil {
		err = decoder.Decode(&refusal)
	}
	go func() {
		defer close(p.done)
		defer closeAll(lifeline, reports)
		unreported := decoder.Decode(&p.status)
		if err := supervisor.Wait(); unreported != nil {
			p.status = fmt.Sprint(err)
		}
	}()
	switch {
	case err != nil:
		p.Kill()
		return fmt.Errorf("the supervisor ended during set-up: %w", err)
	case refusal != "":
		<-p.done
		return errors.New(refusal)
	}
	return nil
}

package host

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/acpbot/acpbot/acpclient"
	"github.com/acpbot/acpbot/internal/host/isolation"
)

// PlanRun implements [acpclient.Workplace].
func (w *workplace) PlanRun(line, dir string) (string, acpclient.Starter, error) {
	target, err := w.locate(cmp.Or(dir, w.dir))
	if err != nil {
		return "", nil, err
	}
	local, command := filepath.FromSlash(target.Path), w.harness
	command.Dir = filepath.Join(w.dir, local)
	// One pipe for both outputs keeps their order.
	command.Path, command.Args = "/bin/sh", []string{"sh", "-c", `exec /bin/sh -c -- "$1" 2>&1`, "sh", line}
	return command.Dir, func(ctx context.Context, output io.Writer) (<-chan acpclient.Exit, error) {
		if err := w.checkDir(local); err != nil {
			return nil, err
		}
		return w.start(ctx, command, output)
	}, w.checkDir(local)
}

// checkDir makes sure that a directory's name leads to it, by no link.
func (w *workplace) checkDir(local string) error {
	dir, err := enterDir(w.root, local, false)
	if err != nil {
		return err
	}
	defer dir.Close()
	entered, _ := dir.Stat(".")
	if named, err := os.Stat(filepath.Join(w.dir, local)); err != nil || !os.SameFile(entered, named) {
		return errChanged
	}
	return nil
}

func (w *workplace) start(ctx context.Context, command isolation.Command, output io.Writer) (<-chan acpclient.Exit, error) {
	w.mu.Lock()
	if err := w.open.Err(); err != nil {
		w.mu.Unlock()
		return nil, err
	}
	w.running.Add(1)
	w.mu.Unlock()

	child, err := isolation.Start(command)
	if err != nil {
		w.running.Done()
		return nil, err
	}
	_ = child.Stdin.Close() // ACP gives a terminal no input
	drained := make(chan struct{})
	go func() {
		defer close(drained)
		_, _ = io.Copy(output, child.Stdout) // however it ends, output has what came
	}()
	exited := make(chan acpclient.Exit, 1)
	go func() {
		defer w.running.Done()
		select {
		case <-child.Done():
		case <-ctx.Done():
		case <-w.open.Done():
		}
		child.Kill()
		status := child.Wait()
		select {
		case <-drained:
		case <-time.After(drainTimeout): // something that escaped the tree holds the pipe
		}
		child.CloseOutput()
		<-drained
		exited <- exitOf(status)
	}()
	return exited, nil
}

func exitOf(status string) (exit acpclient.Exit) {
	if _, err := fmt.Sscanf(status, "exit status %d", &exit.Code); err != nil {
		exit.Signal = strings.TrimPrefix(status, "signal: ")
	}
	return exit
}

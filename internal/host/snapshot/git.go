//go:build unix

package snapshot

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/acpbot/acpbot/internal/locale"
)

// command prepares git with no work tree, no home and nothing of our environment.
func (s *store) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, s.git, args...)
	cmd.Dir = s.dir
	cmd.Env = []string{
		"GIT_DIR=.", "GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_ATTR_NOSYSTEM=1",
		"GIT_INDEX_FILE=" + copiedIndex, "LC_ALL=C", "PATH=" + filepath.Dir(s.git) + ":/usr/bin:/bin",
	}
	cmd.WaitDelay = time.Second
	if s.held != nil {
		cmd.ExtraFiles = []*os.File{s.held}
	}
	return cmd
}

// run returns what git prints.
func (s *store) run(ctx context.Context, input io.Reader, args ...string) ([]byte, error) {
	cmd := s.command(ctx, args...)
	var complaint bytes.Buffer
	cmd.Stdin, cmd.Stderr = input, &complaint
	out, err := cmd.Output()
	return out, gitFailure(ctx, err, &complaint)
}

func gitFailure(ctx context.Context, err error, complaint *bytes.Buffer) error {
	if err == nil {
		return nil
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	line, _, _ := strings.Cut(complaint.String(), "\n")
	return fmt.Errorf("%w (%w)", locale.SnapshotGitFailed.With(cmp.Or(line, err.Error())), err)
}

// A conversation is a git process that is fed piece by piece. It starts with its first input.
type conversation struct {
	start  func() error
	in     *bufio.Writer
	out    *bufio.Reader
	finish func() error
}

func (s *store) converse(ctx context.Context, args ...string) *conversation {
	c := &conversation{finish: func() error { return nil }}
	c.start = func() error {
		if c.in != nil {
			return nil
		}
		cmd := s.command(ctx, args...)
		var complaint bytes.Buffer
		cmd.Stderr = &complaint
		in, inErr := cmd.StdinPipe()
		out, outErr := cmd.StdoutPipe()
		if err := errors.Join(inErr, outErr); err != nil {
			return err
		}
		if err := cmd.Start(); err != nil {
			return gitFailure(ctx, err, &complaint)
		}
		c.in, c.out = bufio.NewWriterSize(in, 64<<10), bufio.NewReader(out)
		c.finish = sync.OnceValue(func() error {
			_, _ = in.Close(), out.Close() // the exit status tells of any trouble
			return gitFailure(ctx, cmd.Wait(), &complaint)
		})
		return nil
	}
	return c
}

// close waits for the process, if there is one. It may be called twice.
func (c *conversation) close() error { return c.finish() }

// ask sends a request, and returns the fields of the line that answers it.
func (c *conversation) ask(request string) ([]string, error) {
	if err := c.start(); err != nil {
		return nil, err
	}
	_, _ = c.in.WriteString(request) // Flush repeats the error
	if err := c.in.Flush(); err != nil {
		return nil, cmp.Or(c.close(), err)
	}
	line, err := c.out.ReadString('\n')
	if err != nil {
		return nil, cmp.Or(c.close(), err)
	}
	return strings.Fields(line), nil
}

package host

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"github.com/acpbot/acpbot/acpclient"
	"github.com/acpbot/acpbot/internal/host/isolation"
)

// A workplace carries out a harness's file and terminal calls within one session's directory.
// Its errors are for the harness, not for people.
type workplace struct {
	dir        string
	workspaces *workspaces
	// harness has the environment and the view that commands share.
	harness isolation.Command
	// root stays with the directory, whatever takes its name.
	root *os.Root

	// mu keeps a command from joining running once open has ended.
	mu      sync.Mutex
	open    context.Context
	shut    func()
	running sync.WaitGroup
}

var _ acpclient.Workplace = (*workplace)(nil)

func newWorkplace(dir string, w *workspaces, harness isolation.Command) (*workplace, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	open, shut := context.WithCancel(context.Background())
	return &workplace{dir: dir, workspaces: w, harness: harness, root: root, open: open, shut: shut}, nil
}

// close returns once every command has ended.
func (w *workplace) close() {
	w.mu.Lock()
	w.shut()
	w.mu.Unlock()
	w.running.Wait()
	_ = w.root.Close() // nothing is written through it
}

// serve gives the session a workplace, if its agent is to have one.
func (s *session) serve() error {
	if s.launch.agent.services == (acpclient.Services{}) {
		return nil
	}
	place, err := newWorkplace(s.request.Dir, s.workspaces, s.process.command)
	if err != nil {
		return &acpclient.Failure{Cause: acpclient.NoDirectory, Detail: s.request.Dir}
	}
	s.pool.mu.Lock()
	defer s.pool.mu.Unlock()
	if s.gone {
		place.close()
		return errEnded
	}
	s.place = place
	s.remote.Serve(place)
	return nil
}

// locate returns where a path leads now. acpbot itself sees what isolation hides, so that counts as outside.
func (w *workplace) locate(path string) (target acpclient.ResolvedPath, err error) {
	if !filepath.IsAbs(path) {
		return target, fmt.Errorf("%q is not an absolute path", path)
	}
	resolved := w.workspaces.resolvePaths(w.dir, acpclient.ToolCall{Paths: []string{path}})[0]
	if !resolved.Inside {
		return target, fmt.Errorf("%q is hidden or outside the session's directory, %s", path, w.dir)
	}
	return resolved, nil
}

var errChanged = errors.New("it changed after the request was made; ask again")

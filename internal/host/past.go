package host

import (
	"cmp"
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/acpbot/acpbot/acpclient"
	"github.com/acpbot/acpbot/internal/locale"
)

// Past implements [Host]. Like a probe, it has a process of its own, and displaces no session.
func (l *Local) Past(ctx context.Context, name, owner string, unisolated bool) ([]acpclient.PastSession, error) {
	s, err := l.newProbe(OpenRequest{Agent: name, Owner: owner, Dir: cmp.Or(l.workspaces().first, separator), Unisolated: unisolated})
	if err != nil {
		return nil, err
	}
	defer s.Close()
	if err := s.pool.enter(ctx, s); err != nil {
		return nil, err
	}
	past, err := s.list(ctx)
	if err != nil {
		return nil, s.explain(ctx, err)
	}
	return l.workspaces().inside(past), nil
}

func (s *session) list(ctx context.Context) (past []acpclient.PastSession, err error) {
	if err := s.awaitHandshake(ctx); err != nil {
		return nil, err
	}
	if !s.process.info.List {
		return nil, locale.HostCannotList.With(s.request.Agent)
	}
	dirs := []string{""}
	if s.launch.agent.harness.ListsByDir {
		dirs = s.workspaces.likelyDirs()
	}
	err = s.step(ctx, func(ctx context.Context) error {
		past, err = s.process.conn.Past(ctx, dirs...)
		return err
	})
	return past, err
}

// likelyDirs returns where people work: the projects, the workspaces and the directories just below those.
func (w *workspaces) likelyDirs() []string {
	dirs := slices.AppendSeq(slices.Clone(w.roots), maps.Values(w.projects))
	for _, root := range w.roots {
		entries, _ := os.ReadDir(root) // no session could be opened in what cannot be read
		for _, entry := range entries {
			if entry.IsDir() {
				dirs = append(dirs, filepath.Join(root, entry.Name()))
			}
		}
	}
	return dirs
}

// inside keeps the sessions whose directories could be opened now, with their real paths.
func (w *workspaces) inside(past []acpclient.PastSession) []acpclient.PastSession {
	var kept []acpclient.PastSession
	for _, p := range past {
		if dir, err := w.resolveDir(p.Dir); err == nil && filepath.IsAbs(p.Dir) {
			p.Dir = dir
			kept = append(kept, p)
		}
	}
	return kept
}

//go:build unix

package snapshot

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/sys/unix"

	"github.com/acpbot/acpbot/internal/host/isolation"
	"github.com/acpbot/acpbot/internal/locale"
)

// storeConfig is all the configuration that git sees. Each import stays one pack, which is synced once.
const storeConfig = `[core]
	bare = true
	compression = 1
	quotePath = false
	protectNTFS = false
	protectHFS = false
[fastimport]
	unpackLimit = 0
[repack]
	writeBitmaps = false
[pack]
	threads = 1
	windowMemory = 64m
`

const lockRetry = 5 * time.Millisecond

// A store is a bare repository that holds the snapshots of one root.
type store struct {
	dir, git string
	// held is the locked directory, or nil for a reader. Children inherit it,
	// so the lock ends with the last process that might write, however that ends.
	held *os.File
}

func openStore(dir string) (*store, error) {
	git := isolation.LookPath(os.Getenv("PATH"), "git")
	if git == "" {
		return nil, locale.SnapshotNoGit
	}
	return &store{dir: dir, git: git}, nil
}

// lock opens a store for writing, and creates it if need be.
func (e *Engine) lock(ctx context.Context, dir string) (*store, error) {
	s, err := openStore(dir)
	if err != nil {
		return nil, err
	}
	for {
		if s.held, err = tryLock(dir); err != nil {
			return nil, err
		}
		if s.held != nil {
			break
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(lockRetry):
		}
	}
	if !s.exists() {
		if err := s.create(); err != nil {
			s.unlock()
			return nil, err
		}
	}
	return s, nil
}

// tryLock returns nil if the directory is another's, or has just been pruned.
func tryLock(dir string) (*os.File, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	held, err := os.Open(dir)
	if err != nil {
		return nil, err
	}
	if err = unix.Flock(int(held.Fd()), unix.LOCK_EX|unix.LOCK_NB); err == nil {
		locked, _ := held.Stat()
		if current, _ := os.Stat(dir); os.SameFile(locked, current) {
			return held, nil
		}
	} else if errors.Is(err, unix.EWOULDBLOCK) {
		err = nil
	}
	return nil, errors.Join(err, held.Close())
}

func (s *store) unlock() { _ = s.held.Close() }

func (s *store) path(names ...string) string { return filepath.Join(s.dir, filepath.Join(names...)) }

func (s *store) exists() bool {
	_, err := os.Stat(s.path("HEAD"))
	return err == nil
}

func (s *store) create() error {
	if err := errors.Join(os.MkdirAll(s.path("objects", "pack"), 0o700), os.MkdirAll(s.path(keepersDir), 0o700)); err != nil {
		return err
	}
	if err := s.write("config", []byte(storeConfig), true); err != nil {
		return err
	}
	return s.write("HEAD", []byte("ref: refs/heads/none\n"), true)
}

// write replaces one of the store's files atomically. A durable one outlasts a power cut.
func (s *store) write(name string, data []byte, durable bool) error {
	file, err := os.OpenFile(s.path("incoming"), os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	if _, err = file.Write(data); err == nil && durable {
		err = file.Sync()
	}
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	if err := os.Rename(file.Name(), s.path(name)); err != nil || !durable {
		return err
	}
	parent, err := os.Open(filepath.Dir(s.path(name)))
	if err != nil {
		return err
	}
	return errors.Join(parent.Sync(), parent.Close())
}

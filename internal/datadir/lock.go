// Package datadir keeps a data directory to one daemon at a time.
package datadir

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// ErrInUse means that another process has the directory.
var ErrInUse = errors.New("another acpbot is already running")

// AddressFile tells clients where the gateway is. It counts only while the lock is held.
const AddressFile = "gateway.json"

const (
	lockFile = "daemon.lock"
	// patience outlasts a call of [InUse], which holds the lock for a moment.
	patience, retry = 250 * time.Millisecond, 5 * time.Millisecond
)

// Lock creates dir if need be, and makes this process its only user, until unlock is called or the process ends.
func Lock(dir string) (unlock func(), err error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, fmt.Errorf("data_dir: %w", err)
	}
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	file := flock.New(filepath.Join(dir, lockFile), flock.SetPermissions(0o600))
	switch _, err := file.TryLockContext(ctx, retry); {
	case errors.Is(err, context.DeadlineExceeded):
		return nil, fmt.Errorf("%w on %s; stop it, or give this one its own data_dir", ErrInUse, dir)
	case err != nil:
		return nil, fmt.Errorf("data_dir: %w", err)
	}
	_ = os.Remove(filepath.Join(dir, AddressFile)) // only a killed daemon leaves one, and the next replaces it
	return func() { file.Close() }, nil
}

// InUse reports whether any process has locked dir. It creates nothing.
func InUse(dir string) bool {
	file := flock.New(filepath.Join(dir, lockFile), flock.SetFlag(os.O_RDONLY))
	defer file.Close()
	free, err := file.TryRLock()
	return !free && err == nil
}

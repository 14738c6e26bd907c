// Package datadir keeps a data directory to one daemon at a time.
package datadir

import (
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

const lockFile = "daemon.lock"

// Lock creates dir if need be, and makes this process its only user, until unlock is called or the process ends.
func Lock(dir string) (unlock func(), err error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, fmt.Errorf("data_dir: %w", err)
	}
	file := flock.New(filepath.Join(dir, lockFile), flock.SetPermissions(0o600))
	for {
		switch locked, err := file.TryLock(); {
		case err != nil:
			return nil, fmt.Errorf("data_dir: %w", err)
		case locked:
			_ = os.Remove(filepath.Join(dir, AddressFile)) // only a killed daemon leaves one, and the next replaces it
			return func() { file.Close() }, nil
		case InUse(dir):
			return nil, fmt.Errorf("%w on %s; stop it, or give this one its own data_dir", ErrInUse, dir)
		}
		time.Sleep(5 * time.Millisecond) // another process is in InUse, whose lock is shared
	}
}

// InUse reports whether any process has locked dir. It creates nothing.
func InUse(dir string) bool {
	file := flock.New(filepath.Join(dir, lockFile), flock.SetFlag(os.O_RDONLY))
	defer file.Close()
	free, err := file.TryRLock()
	return !free && err == nil
}

// Package backup saves a data directory as one gzipped tar file, and puts it back.
package backup

import (
	"archive/tar"
	"cmp"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/acpbot/acpbot/internal/locale"
	"github.com/acpbot/acpbot/internal/store"
)

const (
	snapshotsDir = "snapshots"
	stampLayout  = "20060102-150405"
	lockRetry    = 10 * time.Millisecond
)

// directories are what a backup holds of the data directory, besides the database.
var directories = []string{snapshotsDir, "nats", "briefings"}

// Create saves dataDir, on which a daemon may be running, in a new private file, and returns its name.
// Without a name, the file goes where harnesses cannot see it.
func Create(ctx context.Context, dataDir, file string) (string, error) {
	if _, err := os.Stat(filepath.Join(dataDir, store.FileName)); errors.Is(err, fs.ErrNotExist) {
		return "", locale.BackupNothing.With(dataDir)
	}
	scratch, err := newDir(dataDir, ".saving-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(scratch) //nolint:errcheck // a private leftover does no harm
	file = cmp.Or(file, filepath.Join(dataDir, store.BackupsDir, "acpbot-"+time.Now().Format(stampLayout)+".tar.gz"))
	if _, err := os.Lstat(file); err == nil {
		return "", locale.BackupExists.With(file)
	}
	partial, err := os.CreateTemp(filepath.Dir(file), ".acpbot-partial-")
	if err != nil {
		return "", fmt.Errorf("%s: %w", file, errors.Unwrap(err)) // the partial file's name would only mislead
	}
	defer os.Remove(partial.Name()) //nolint:errcheck // a private leftover does no harm
	if err := errors.Join(write(ctx, partial, dataDir, scratch), partial.Sync(), partial.Close()); err != nil {
		return "", fmt.Errorf("%s: %w", file, err)
	}
	return file, os.Rename(partial.Name(), file)
}

// newDir makes a private directory among the backups, from which files can be renamed into dataDir.
func newDir(dataDir, prefix string) (string, error) {
	parent := filepath.Join(dataDir, store.BackupsDir)
	if err := os.MkdirAll(parent, 0o700); err != nil {
		return "", err
	}
	return os.MkdirTemp(parent, prefix)
}

// write takes the database first, so that the snapshots include every one that it names.
func write(ctx context.Context, w io.Writer, dataDir, scratch string) error {
	if err := store.Copy(ctx, dataDir, filepath.Join(scratch, store.FileName)); err != nil {
		return err
	}
	if err := store.Verify(ctx, scratch); err != nil {
		return fmt.Errorf("the database is damaged: %w", err)
	}
	zipped, _ := gzip.NewWriterLevel(w, gzip.BestSpeed) // the level is valid
	archive := tar.NewWriter(zipped)
	if err := add(ctx, archive, scratch, store.FileName); err != nil {
		return err
	}
	for _, name := range directories {
		if err := add(ctx, archive, dataDir, name); err != nil {
			return err
		}
	}
	return errors.Join(archive.Close(), zipped.Close())
}

// add archives a file or a tree below root. What the daemon has removed meanwhile is left out.
func add(ctx context.Context, archive *tar.Writer, root, name string) (err error) {
	defer func() {
		if errors.Is(err, fs.ErrNotExist) {
			err = nil
		}
	}()
	source := filepath.Join(root, name)
	if path.Dir(name) == snapshotsDir {
		// A checkout's snapshots change only under a lock on their directory.
		lock := flock.New(source, flock.SetFlag(os.O_RDONLY))
		if _, err := lock.TryLockContext(ctx, lockRetry); err != nil {
			return err
		}
		defer lock.Close()
	}
	if ctx.Err() != nil || path.Ext(name) == ".pid" { // an old process ID may be another program's
		return ctx.Err()
	}
	info, err := os.Stat(source)
	if err != nil {
		return err
	}
	if info.Mode().IsRegular() {
		return addFile(archive, source, name)
	}
	entries, err := os.ReadDir(source)
	if err != nil {
		return err
	}
	if err := archive.WriteHeader(&tar.Header{Typeflag: tar.TypeDir, Name: name + "/", Mode: 0o700, ModTime: info.ModTime()}); err != nil {
		return err
	}
	for _, entry := range entries {
		if err := add(ctx, archive, root, path.Join(name, entry.Name())); err != nil {
			return err
		}
	}
	return nil
}

func addFile(archive *tar.Writer, source, name string) error {
	f, err := os.Open(source)
	if err != nil {
		return err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return err
	}
	if err := archive.WriteHeader(&tar.Header{Name: name, Size: info.Size(), Mode: 0o600, ModTime: info.ModTime()}); err != nil {
		return err
	}
	_, err = io.CopyN(archive, f, info.Size())
	return err
}

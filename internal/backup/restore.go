package backup

import (
	"archive/tar"
	"bufio"
	"compress/gzip"
	"context"
	"errors"
	"io"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/acpbot/acpbot/internal/datadir"
	"github.com/acpbot/acpbot/internal/locale"
	"github.com/acpbot/acpbot/internal/store"
)

// Pending says what becomes of the work that was waiting when a backup was made.
type Pending bool

// The choices. Only a backup after which the bot did nothing more is safe to resume.
const (
	Drop   Pending = false
	Resume Pending = true
)

// Restore puts a backup, or a bare database, in dataDir, unless a daemon runs on it.
// It returns the directory with what was replaced, if anything was.
func Restore(ctx context.Context, dataDir, file string, pending Pending) (kept string, err error) {
	unlock, err := datadir.Lock(dataDir)
	if errors.Is(err, datadir.ErrInUse) {
		return "", locale.RestoreRunning.With(dataDir)
	}
	if err != nil {
		return "", err
	}
	defer unlock()
	staged, err := newDir(dataDir, ".restoring-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(staged) //nolint:errcheck // a private leftover does no harm
	dirs, err := unpack(ctx, file, staged)
	if err == nil {
		err = prepare(ctx, staged, pending)
	}
	if err != nil {
		return "", locale.RestoreRefused.With(file, err)
	}
	// An old journal would be played into the new database.
	kept, err = swap(dataDir, staged, append([]string{store.FileName, store.FileName + "-wal", store.FileName + "-shm"}, dirs...))
	if errors.Is(err, syscall.EBUSY) {
		err = locale.RestoreMounted.With(err, store.FileName)
	}
	return kept, err
}

// unpack returns the directories that the file stands in for.
func unpack(ctx context.Context, file, into string) (dirs []string, err error) {
	f, err := os.Open(file)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	const sqliteMagic = "SQLite format 3\x00"
	r := bufio.NewReader(f)
	if start, _ := r.Peek(len(sqliteMagic)); string(start) == sqliteMagic { // a failure to read shows again below
		return nil, save(filepath.Join(into, store.FileName), r)
	}
	err = extract(ctx, r, into)
	if _, disk := errors.AsType[*fs.PathError](err); err != nil && !disk && !errors.Is(err, locale.RestoreForeign) && ctx.Err() == nil {
		err = locale.RestoreDamaged.With(err)
	}
	return directories, err
}

func extract(ctx context.Context, r io.Reader, into string) error {
	zipped, err := gzip.NewReader(r)
	if err != nil {
		return err
	}
	archive := tar.NewReader(zipped)
	modified := map[string]time.Time{}
	for ctx.Err() == nil {
		h, err := archive.Next()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return err
		}
		if !belongs(h) {
			return locale.RestoreForeign.With(h.Name)
		}
		target := filepath.Join(into, h.Name)
		if h.Typeflag == tar.TypeDir {
			err = os.MkdirAll(target, 0o700)
		} else {
			err = save(target, archive)
		}
		if err != nil {
			return err
		}
		modified[target] = h.ModTime
	}
	// Snapshots expire by the age of their directories, which filling them has just renewed.
	for target, at := range modified {
		if err := os.Chtimes(target, at, at); err != nil {
			return err
		}
	}
	_, err = io.Copy(io.Discard, zipped) // the checksum comes last
	return errors.Join(err, ctx.Err())
}

// belongs admits no links, so that a local name stays inside.
func belongs(h *tar.Header) bool {
	name := strings.TrimSuffix(h.Name, "/")
	top, _, nested := strings.Cut(name, "/")
	switch {
	case !fs.ValidPath(name) || !filepath.IsLocal(name) || strings.Contains(name, `\`):
		return false
	case h.Typeflag == tar.TypeReg:
		return name == store.FileName || nested && slices.Contains(directories, top)
	}
	return h.Typeflag == tar.TypeDir && slices.Contains(directories, top)
}

func save(path string, content io.Reader) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(f, content)
	return errors.Join(err, f.Sync(), f.Close())
}

// prepare checks the staged database, and brings it to the current format.
func prepare(ctx context.Context, staged string, pending Pending) error {
	if err := store.Verify(ctx, staged); err != nil {
		return locale.RestoreDamaged.With(err)
	}
	db, err := store.Open(ctx, staged, slog.New(slog.DiscardHandler))
	if err != nil {
		return errors.Unwrap(err) // the staged file's name would only mislead
	}
	if pending == Drop {
		err = db.Settle(time.Now())
	}
	return errors.Join(err, db.Close())
}

// swap moves the named parts of dataDir aside and the staged ones in. If it fails, it moves them back.
func swap(dataDir, staged string, names []string) (kept string, err error) {
	if kept, err = newDir(dataDir, "replaced-"+time.Now().Format(stampLayout)+"-"); err != nil {
		return "", err
	}
	type move struct{ from, to string }
	var done []move
	for _, dirs := range []move{{dataDir, kept}, {staged, dataDir}} {
		for _, name := range names {
			m := move{filepath.Join(dirs.from, name), filepath.Join(dirs.to, name)}
			if err := os.Rename(m.from, m.to); err == nil {
				done = append(done, m)
			} else if !errors.Is(err, fs.ErrNotExist) {
				for _, m := range slices.Backward(done) {
					err = errors.Join(err, os.Rename(m.to, m.from))
				}
				return "", errors.Join(err, os.Remove(kept))
			}
		}
	}
	if os.Remove(kept) == nil { // it was empty
		return "", nil
	}
	return kept, nil
}

//go:build unix

package snapshot

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/acpbot/acpbot/internal/locale"
)

// A folder is an open directory. Unlike an [os.Root] it follows no link at all,
// since one that stays inside the checkout may still lead to a private path.
type folder int

const folderFlags = unix.O_RDONLY | unix.O_DIRECTORY | unix.O_NOFOLLOW | unix.O_CLOEXEC

// openFolder opens a real, absolute path.
func openFolder(path string) (folder, error) {
	at, err := folder(unix.AT_FDCWD).enter("/")
	if err != nil {
		return 0, err
	}
	var passed string // directories that we may cross but not open
	for name := range strings.FieldsFuncSeq(path, func(r rune) bool { return r == '/' }) {
		next, err := at.enter(passed + name)
		if errors.Is(err, unix.EACCES) {
			passed += name + "/"
			continue
		}
		at.close()
		if err != nil {
			return 0, err
		}
		at, passed = next, ""
	}
	if passed != "" {
		at.close()
		return 0, unix.EACCES
	}
	return at, nil
}

func (f folder) close() { _ = unix.Close(int(f)) }

func (f folder) enter(name string) (folder, error) {
	fd, err := unix.Openat(int(f), name, folderFlags, 0)
	return folder(fd), err
}

// within calls do in the directory that holds a relative path, with the path's last name.
func (f folder) within(path string, do func(parent folder, name string) error) error {
	name, rest, deeper := strings.Cut(path, "/")
	if !deeper {
		return do(f, name)
	}
	next, err := f.enter(name)
	if err != nil {
		return err
	}
	defer next.close()
	return next.within(rest, do)
}

func (f folder) names() ([]string, error) {
	own, err := f.enter(".")
	if err != nil {
		return nil, err
	}
	dir := os.NewFile(uintptr(own), ".")
	defer dir.Close()
	return dir.Readdirnames(0)
}

func (f folder) stat(name string) (stamp, error) {
	var st unix.Stat_t
	err := unix.Fstatat(int(f), name, &st, unix.AT_SYMLINK_NOFOLLOW)
	return stampOf(&st), err
}

// readFile returns a regular file of at most limit bytes.
func (f folder) readFile(name string, limit int64) ([]byte, error) {
	fd, err := unix.Openat(int(f), name, unix.O_RDONLY|unix.O_NOFOLLOW|unix.O_NONBLOCK|unix.O_NOCTTY|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	file := os.NewFile(uintptr(fd), name)
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() || info.Size() > limit {
		return nil, unix.EINVAL
	}
	content := make([]byte, info.Size()+1) // the extra byte shows growth
	n, err := io.ReadFull(file, content)
	if err == nil {
		return nil, locale.SnapshotFileBusy
	}
	if !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
		return nil, err
	}
	return content[:n], nil
}

func (f folder) readLink(name string) ([]byte, error) {
	target := make([]byte, unix.PathMax)
	n, err := unix.Readlinkat(int(f), name, target)
	return target[:max(n, 0)], err
}

func (f folder) createFile(name string, content []byte, perm uint32) error {
	fd, err := unix.Openat(int(f), name, unix.O_WRONLY|unix.O_CREAT|unix.O_EXCL|unix.O_CLOEXEC, 0o600)
	if err != nil {
		return err
	}
	file := os.NewFile(uintptr(fd), name)
	_, err = file.Write(content)
	return cmp.Or(err, file.Chmod(fs.FileMode(perm)), file.Sync(), file.Close())
}

func (f folder) removeDir(name string) error { return unix.Unlinkat(int(f), name, unix.AT_REMOVEDIR) }

// removeEmptyTree removes a directory if it holds nothing but directories.
func (f folder) removeEmptyTree(name string) {
	dir, err := f.enter(name)
	if err != nil {
		return
	}
	defer dir.close()
	names, _ := dir.names()
	for _, inner := range names {
		dir.removeEmptyTree(inner)
	}
	_ = f.removeDir(name) // whatever stays is noticed by the caller
}

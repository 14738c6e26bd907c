package host

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/acpbot/acpbot/internal/locale"
)

// An os.Root follows links that stay within it, but those may lead to files that are withheld,
// or that nobody approved. These functions take a local path that was free of links, and
// follow none that has appeared since.

// enterDir opens a directory below root. With create, it makes the directories that are missing.
func enterDir(root *os.Root, path string, create bool) (*os.Root, error) {
	name, rest, deeper := strings.Cut(path, separator)
	if create {
		_ = root.Mkdir(name, 0o777) // it may exist, which is checked next
	}
	listed, err := root.Lstat(name)
	if err != nil {
		return nil, err
	}
	if !listed.IsDir() {
		return nil, &fs.PathError{Op: "open", Path: name, Err: syscall.ENOTDIR}
	}
	dir, err := root.OpenRoot(name)
	if err != nil {
		return nil, err
	}
	if opened, err := dir.Stat("."); err != nil || !os.SameFile(listed, opened) {
		_ = dir.Close()
		return nil, locale.FileChanged
	}
	if !deeper {
		return dir, nil
	}
	defer dir.Close()
	return enterDir(dir, rest, create)
}

// openRegular opens an existing regular file below root.
func openRegular(root *os.Root, path string, flag int) (*os.File, fs.FileInfo, error) {
	dir, err := enterDir(root, filepath.Dir(path), false)
	if err != nil {
		return nil, nil, err
	}
	defer dir.Close()
	name := filepath.Base(path)
	listed, err := dir.Lstat(name)
	if err != nil {
		return nil, nil, err
	}
	if !listed.Mode().IsRegular() {
		return nil, nil, locale.FileNotRegular
	}
	file, err := dir.OpenFile(name, flag|syscall.O_NONBLOCK, 0) // it may have become a pipe
	if err != nil {
		return nil, nil, err
	}
	opened, err := file.Stat()
	if err != nil || !os.SameFile(listed, opened) || !opened.Mode().IsRegular() {
		_ = file.Close()
		return nil, nil, locale.FileChanged
	}
	return file, opened, nil
}

package host

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"unicode/utf8"

	"github.com/acpbot/acpbot/acpclient"
)

// maxText bounds a file that a harness reads or writes through acpbot, in bytes.
const maxText = 4 << 20

var (
	errTextTooLong = fmt.Errorf("the text is over %d MiB", maxText>>20)
	errNotText     = errors.New("the file is not UTF-8 text")
)

// PlanRead implements [acpclient.Workplace].
func (w *workplace) PlanRead(path string) (target acpclient.ResolvedPath, read func() (string, error), err error) {
	if target, err = w.locate(path); err != nil {
		return target, nil, err
	}
	return target, func() (string, error) { return w.read(filepath.FromSlash(target.Path)) }, nil
}

// PlanWrite implements [acpclient.Workplace]. The write fails unless the change is still the one returned.
func (w *workplace) PlanWrite(path, text string) (target acpclient.ResolvedPath, change acpclient.Diff, write func() error, err error) {
	if len(text) > maxText {
		return target, change, nil, errTextTooLong
	}
	if target, err = w.locate(path); err != nil {
		return target, change, nil, err
	}
	local := filepath.FromSlash(target.Path)
	old, err := w.read(local)
	change = acpclient.Diff{Path: path, Old: old, New: text, Created: errors.Is(err, fs.ErrNotExist)}
	if change.Created {
		return target, change, func() error { return w.create(local, text) }, nil
	}
	return target, change, func() error { return w.replace(local, old, text) }, err
}

func (w *workplace) read(local string) (string, error) {
	file, _, err := openRegular(w.root, local, os.O_RDONLY)
	if err != nil {
		return "", err
	}
	defer file.Close()
	return readText(file)
}

func (w *workplace) create(local, text string) error {
	dir, err := enterDir(w.root, filepath.Dir(local), true)
	if err != nil {
		return err
	}
	defer dir.Close()
	file, err := dir.OpenFile(filepath.Base(local), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666) // O_EXCL follows no link
	if errors.Is(err, fs.ErrExist) {
		return errChanged
	} else if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	return errors.Join(err, file.Close())
}

// replace writes in place, which keeps the file's mode and owner.
func (w *workplace) replace(local, old, text string) (err error) {
	file, _, err := openRegular(w.root, local, os.O_RDWR)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	if now, err := readText(file); err != nil || now != old {
		return errChanged
	}
	if err := overwrite(file, text); err != nil {
		return errors.Join(err, overwrite(file, old)) // a full disk still has room for what was there
	}
	return nil
}

func overwrite(file *os.File, text string) error {
	if _, err := file.WriteAt([]byte(text), 0); err != nil {
		return err
	}
	return file.Truncate(int64(len(text)))
}

func readText(file io.Reader) (string, error) {
	switch data, err := io.ReadAll(io.LimitReader(file, maxText+1)); {
	case err != nil:
		return "", err
	case len(data) > maxText:
		return "", errTextTooLong
	case !utf8.Valid(data):
		return "", errNotText
	default:
		return string(data), nil
	}
}

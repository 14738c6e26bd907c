package isolation

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"golang.org/x/sys/unix"
)

const inert = unix.MS_NOSUID | unix.MS_NODEV | unix.MS_NOEXEC

// A stage is scratch space for building mounts. It lies on the old /proc,
// where the new one finally buries it.
type stage struct{ used int }

func mountView(v *View) error {
	if err := mount("", "/", "", unix.MS_REC|unix.MS_SLAVE, ""); err != nil {
		return err
	}
	if err := mount("tmpfs", "/proc", "tmpfs", inert, "mode=700"); err != nil {
		return err
	}
	var s stage
	for _, file := range foreignSSHSettings(v.SSH) {
		if err := s.replace(file.path, file.text); err != nil {
			return err
		}
	}
	covers := withSSH(v)
	for _, c := range covers {
		if err := s.hide(c); err != nil {
			return err
		}
	}
	// The program gets a copy of the tree as it is now. The pins hold from the old one, where mountinfo
	// does not list them: Codex's sandbox would take each for a path to cover, and fail to reach it.
	root := s.next()
	if err := bind("/", root); err != nil {
		return err
	}
	for _, dir := range movableParents(covers) {
		if err := s.pin(dir); err != nil {
			return err
		}
	}
	if err := errors.Join(os.Chdir(root), mount(root, "/", "", unix.MS_MOVE, ""), unix.Chroot(".")); err != nil {
		return err
	}
	return mount("proc", "/proc", "proc", inert, "")
}

func (s *stage) next() string {
	s.used++
	return "/proc/" + strconv.Itoa(s.used)
}

// replace shows a read-only file of our own in place of path.
func (s *stage) replace(path string, text []byte) error {
	file := s.next()
	if err := os.WriteFile(file, text, 0o400); err != nil {
		return err
	}
	if err := mount(file, path, "", unix.MS_BIND, ""); err != nil {
		return err
	}
	return readOnly(path)
}

func (s *stage) hide(c cover) error {
	info, err := os.Stat(c.path)
	if err != nil {
		return err
	}
	if !info.IsDir() {
		return s.replace(c.path, nil)
	}
	empty := s.next()
	if err := os.Mkdir(empty, 0o700); err != nil {
		return err
	}
	if err := mount("tmpfs", empty, "tmpfs", inert, "mode=700,size=16m"); err != nil {
		return err
	}
	slices.Sort(c.keep) // parents first
	for _, kept := range slices.Compact(c.keep) {
		if err := bind(filepath.Join(c.path, kept), filepath.Join(empty, kept)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	if c.ssh {
		err = copyDirectories(c.path, empty)
	} else {
		err = readOnly(empty)
	}
	if err != nil {
		return err
	}
	return mount(empty, c.path, "", unix.MS_MOVE, "")
}

// pin stops dir from being renamed, which would carry a hidden path off and free its name.
// The kernel refuses to rename a mount point, even if the mount is on another view of it;
// a mount on dir itself would also break hard links and renames into it.
func (s *stage) pin(dir string) error {
	view := s.next()
	if err := bind(dir, view); err != nil {
		return err
	}
	return mount("tmpfs", view, "tmpfs", inert|unix.MS_RDONLY, "")
}

func movableParents(covers []cover) []string {
	var dirs []string
	for _, c := range covers {
		for dir := filepath.Dir(c.path); dir != "/"; dir = filepath.Dir(dir) {
			if unix.Access(dir, unix.F_OK) == nil && unix.Access(filepath.Dir(dir), unix.W_OK) == nil {
				dirs = append(dirs, dir)
			}
		}
	}
	slices.Sort(dirs)
	return slices.Compact(dirs)
}

// bind shows source, with the mounts below it, at target, which it creates.
func bind(source, target string) error {
	info, err := os.Stat(source)
	if err != nil {
		return err
	}
	if _, err := os.Stat(target); err == nil {
		return nil // it came with a parent
	}
	if info.IsDir() {
		err = os.MkdirAll(target, 0o700)
	} else if err = os.MkdirAll(filepath.Dir(target), 0o700); err == nil {
		err = os.WriteFile(target, nil, 0o600)
	}
	if err != nil {
		return err
	}
	return mount(source, target, "", unix.MS_BIND|unix.MS_REC, "")
}

func readOnly(path string) error {
	return mount("", path, "", unix.MS_REMOUNT|unix.MS_BIND|unix.MS_RDONLY|inert, "")
}

func mount(source, target, kind string, flags uintptr, options string) error {
	if err := unix.Mount(source, target, kind, flags, options); err != nil {
		return fmt.Errorf("mount %s on %s: %w", source, target, err)
	}
	return nil
}

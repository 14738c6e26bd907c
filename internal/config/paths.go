package config

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// resolveDirectories makes the directories absolute, fills in their defaults and sets DirHidden.
func (l *loader) resolveDirectories() error {
	c := l.cfg
	if err := l.resolveDataDir(); err != nil {
		return err
	}
	if info, err := os.Stat(c.DataDir); err == nil && !info.IsDir() {
		return l.errorf("data_dir", "%s is a file; name a directory", c.DataDir)
	}
	for i := range c.Workspaces {
		if err := l.resolveExisting(itemKey("workspaces", i), &c.Workspaces[i]); err != nil {
			return err
		}
	}
	for _, name := range slices.Sorted(maps.Keys(c.Projects)) {
		dir := c.Projects[name]
		if err := l.resolveExisting(childKey("projects", name), &dir); err != nil {
			return err
		}
		c.Projects[name] = dir
	}
	if err := l.resolveBindings(); err != nil {
		return err
	}
	if cwd, err := os.Getwd(); err == nil && len(c.Workspaces) == 0 && l.mayBeWorkspace(cwd) {
		c.Workspaces = []string{cwd}
	}

	if needed := l.neededWithin(c.DataDir); needed != "" {
		return l.errorf("data_dir", "%s is hidden from harnesses, but they need %s; give acpbot a directory of its own, such as ~/.local/share/acpbot",
			c.DataDir, needed)
	}
	c.DirHidden = l.neededWithin(c.Dir) == ""
	return l.resolveWorktreeDir()
}

// resolveWorktreeDir never refuses its default, which matters only to those who use worktrees.
func (l *loader) resolveWorktreeDir() error {
	c := l.cfg
	if c.WorktreeDir == "" {
		if dir := os.Getenv("XDG_STATE_HOME"); filepath.IsAbs(dir) {
			c.WorktreeDir = filepath.Join(dir, "acpbot-worktrees")
		} else if l.home != "" {
			c.WorktreeDir = filepath.Join(l.home, ".local", "state", "acpbot-worktrees")
		}
		return nil
	}
	if err := l.resolve("worktree_dir", &c.WorktreeDir); err != nil {
		return err
	}
	if info, err := os.Stat(c.WorktreeDir); err == nil && !info.IsDir() {
		return l.errorf("worktree_dir", "%s is a file; name a directory", c.WorktreeDir)
	}
	const advice = "name a directory of its own, such as ~/.local/state/acpbot-worktrees"
	if holds(c.DataDir, c.WorktreeDir) || c.DirHidden && holds(c.Dir, c.WorktreeDir) {
		return l.errorf("worktree_dir", "%s is hidden from harnesses, which must work in it; %s", c.WorktreeDir, advice)
	}
	if needed := l.neededWithin(c.WorktreeDir); needed != "" {
		return l.errorf("worktree_dir", "%s holds %s, which is no worktree; %s", c.WorktreeDir, needed, advice)
	}
	return nil
}

// mayBeWorkspace reports whether dir is fit to become a workspace without being listed.
func (l *loader) mayBeWorkspace(dir string) bool {
	isRoot := filepath.Dir(dir) == dir
	return !isRoot && !holds(dir, l.home) && !holds(l.cfg.DataDir, dir) && !holds(l.defaultDir, dir)
}

// sharedDirs are used by many programs, so that hiding one would break a harness.
var sharedDirs = []string{
	"/dev", "/etc", "/home", "/mnt", "/opt", "/proc", "/run", "/srv", "/tmp", "/usr/lib", "/usr/local/etc", "/usr/share", "/var/lib", "/var/tmp",
	"~/.cache", "~/.config", "~/.local/share",
}

// neededWithin returns a directory at or below dir that harnesses must see, or "" if dir can be hidden.
func (l *loader) neededWithin(dir string) string {
	if info, err := os.Stat(dir); err == nil && info.Mode()&fs.ModeSticky != 0 {
		return dir
	}
	needed := slices.Concat(
		l.cfg.Roots(),
		[]string{l.home, os.TempDir(), filepath.Dir(l.defaultDir)},
		sharedDirs,
		filepath.SplitList(os.Getenv("PATH")),
	)
	for _, path := range needed {
		if path, err := l.expandHome(path); err == nil && holds(dir, path) {
			return path
		}
	}
	return ""
}

// resolve makes *path absolute. A relative path starts at the file's directory.
func (l *loader) resolve(key string, path *string) error {
	expanded, err := l.expandHome(strings.TrimSpace(*path))
	switch {
	case err != nil:
		return l.errorf(key, "%w", err)
	case expanded == "":
		return l.errorf(key, "the path is empty; fill it in or remove it")
	case filepath.IsAbs(expanded):
		*path = filepath.Clean(expanded)
	default:
		*path = filepath.Join(l.cfg.Dir, expanded)
	}
	return nil
}

func (l *loader) resolveExisting(key string, dir *string) error {
	if err := l.resolve(key, dir); err != nil {
		return err
	}
	switch info, err := os.Stat(*dir); {
	case errors.Is(err, fs.ErrNotExist):
		return l.errorf(key, "%s does not exist; create it or correct the path", *dir)
	case err != nil:
		return l.errorf(key, "%w; name a directory that this user can open", err)
	case !info.IsDir():
		return l.errorf(key, "%s is a file; name a directory", *dir)
	}
	return nil
}

func (l *loader) expandHome(path string) (string, error) {
	rest, ok := strings.CutPrefix(path, "~")
	switch {
	case !ok:
		return path, nil
	case rest != "" && !os.IsPathSeparator(rest[0]):
		return "", errors.New("~ stands only for this user's home; write ~/ or the full path")
	case l.home == "":
		return "", errors.New("this user has no home directory; set HOME, or give a full path")
	}
	return filepath.Join(l.home, rest), nil
}

// holds reports whether path is dir or lies below it, once links are followed. Both must be absolute.
func holds(dir, path string) bool {
	if !filepath.IsAbs(dir) || !filepath.IsAbs(path) {
		return false
	}
	rel, err := filepath.Rel(realPath(dir), realPath(path))
	return err == nil && filepath.IsLocal(rel)
}

// realPath follows the links in as much of path as exists.
func realPath(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(realPath(parent), filepath.Base(path))
	}
	return path
}

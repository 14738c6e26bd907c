package host

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

// The kernel's own bounds on a path.
const (
	maxLinks      = 40
	maxPathLength = 4096
)

const separator = string(filepath.Separator)

// follow returns where an absolute path leads. Unlike [filepath.EvalSymlinks] it takes
// names that do not exist yet, and links to them. sure is false if it could not tell.
func follow(path string) (target string, sure bool) {
	if len(path) > maxPathLength {
		return filepath.Clean(path), false
	}
	target, rest := splitRoot(path)
	for links := 0; rest != ""; {
		var name string
		name, rest, _ = strings.Cut(rest, separator)
		next := filepath.Join(target, name)
		link, err := os.Readlink(next)
		switch {
		case next == "/proc": // its links lead elsewhere for each process
			return filepath.Join(next, rest), false
		case err == nil && links < maxLinks:
			links++
			if filepath.IsAbs(link) {
				target, link = splitRoot(link)
			}
			rest = link + separator + rest
		case err != nil && isNoLink(next):
			target = next
		default:
			return filepath.Join(next, rest), false
		}
	}
	return target, true
}

func isNoLink(path string) bool {
	info, err := os.Lstat(path)
	if err != nil {
		return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
	}
	return info.Mode().Type() != fs.ModeSymlink
}

func splitRoot(path string) (root, rest string) {
	volume := filepath.VolumeName(path)
	return volume + separator, filepath.FromSlash(path[len(volume):])
}

package isolation

import (
	"path/filepath"
	"slices"
	"strings"
)

// A View says what an isolated program cannot see. Its paths are absolute and need not exist.
type View struct {
	// Hide lists files, sockets and directories, which appear empty and read-only.
	Hide []string
	// SSH lists directories such as ~/.ssh, of which only the settings and public keys remain.
	SSH []string
	// Expose lists hidden paths, or paths in hidden directories, that stay as they are.
	// They count as spelt, so that a planted symbolic link exposes nothing.
	Expose []string
}

// Within reports whether path is dir or lies below it, going by their spelling alone.
func Within(dir, path string) bool {
	_, ok := below(dir, path)
	return ok
}

func below(dir, path string) (string, bool) {
	rel, err := filepath.Rel(dir, path)
	return rel, err == nil && filepath.IsLocal(rel)
}

// A cover is one existing path to hide.
type cover struct {
	path string   // without symbolic links
	keep []string // relative to path
	ssh  bool
}

// covers returns what there is to hide now, with each path ahead of its parents.
func (v *View) covers() []cover {
	var covers []cover
	for _, spelt := range slices.Concat(v.Hide, v.SSH) {
		path, err := filepath.EvalSymlinks(spelt)
		if err != nil {
			continue // what we cannot reach, the program cannot either
		}
		i := slices.IndexFunc(covers, func(c cover) bool { return c.path == path })
		if i < 0 {
			i, covers = len(covers), append(covers, cover{path: path})
		}
		c := &covers[i]
		c.ssh = c.ssh || slices.Contains(v.SSH, spelt)
		for _, exposed := range v.Expose {
			if rel, ok := below(spelt, exposed); ok {
				c.keep = append(c.keep, rel)
			} else if rel, ok := below(path, exposed); ok {
				c.keep = append(c.keep, rel)
			}
		}
	}
	slices.SortFunc(covers, func(a, b cover) int { return strings.Compare(b.path, a.path) })
	return slices.DeleteFunc(covers, func(c cover) bool { return slices.Contains(c.keep, ".") })
}

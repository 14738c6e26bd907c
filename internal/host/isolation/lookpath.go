package isolation

import (
	"os/exec"
	"path/filepath"
)

// LookPath returns the absolute path of a program, or "" if there is none. It searches
// a list in the form of PATH, but no relative entry, where a harness could plant one.
func LookPath(list, program string) string {
	candidates := []string{program}
	if !filepath.IsAbs(program) {
		for _, dir := range filepath.SplitList(list) {
			candidates = append(candidates, filepath.Join(dir, program))
		}
	}
	for _, candidate := range candidates {
		if !filepath.IsAbs(candidate) {
			continue
		}
		if path, err := exec.LookPath(candidate); err == nil {
			return path
		}
	}
	return ""
}

package checkout

import (
	"iter"
	"strings"
)

// Parents yields the directories above a path in a checkout, innermost first. A final slash does not count.
func Parents(path string) iter.Seq[string] {
	path = strings.TrimSuffix(path, "/")
	return func(yield func(string) bool) {
		for end := strings.LastIndexByte(path, '/'); end > 0 && yield(path[:end]); {
			end = strings.LastIndexByte(path[:end], '/')
		}
	}
}

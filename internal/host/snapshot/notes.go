//go:build unix

package snapshot

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/acpbot/acpbot/internal/checkout"
)

// The permissions that need no note.
const (
	usualPerm    = 0o644
	usualRunPerm = 0o755
)

// ignoredMark stands for a path whose changes are of no interest.
const ignoredMark = "-"

// notes hold what a Git tree cannot.
type notes struct {
	// omitted are the paths that exist but are not held, a directory standing for all below it.
	// Each has a mark, which changes when it does.
	omitted map[string]string
	// perms are the unusual permissions of files and directories.
	perms map[string]uint32
	empty map[string]bool
}

func newNotes() notes {
	return notes{omitted: map[string]string{}, perms: map[string]uint32{}, empty: map[string]bool{}}
}

// omits reports whether the snapshot cannot tell what is at a path.
func (n notes) omits(path string) bool { return n.markOf(path) != "" }

// markOf returns the mark of a path that is omitted, by itself or with its directory.
func (n notes) markOf(path string) string {
	for dir := range checkout.Parents(path) {
		if mark := n.omitted[dir]; mark != "" {
			return mark
		}
	}
	return n.omitted[path]
}

// perm returns the permissions of a file of some mode. A directory counts as executable.
func (n notes) perm(path string, m mode) uint32 {
	if perm, ok := n.perms[path]; ok {
		return perm
	}
	return m.usualPerm()
}

func (n notes) setPerm(path string, m mode, perm uint32) {
	if m == symlink || perm == m.usualPerm() {
		delete(n.perms, path)
	} else {
		n.perms[path] = perm
	}
}

func (m mode) usualPerm() uint32 {
	if m == executable {
		return usualRunPerm
	}
	return usualPerm
}

// encode gives equal notes equal bytes.
func (n notes) encode() (data []byte) {
	for _, path := range slices.Sorted(maps.Keys(n.omitted)) {
		data = fmt.Appendf(data, "omitted %s %s\x00", n.omitted[path], path)
	}
	for _, path := range slices.Sorted(maps.Keys(n.perms)) {
		data = fmt.Appendf(data, "perm %o %s\x00", n.perms[path], path)
	}
	for _, path := range slices.Sorted(maps.Keys(n.empty)) {
		data = fmt.Appendf(data, "empty - %s\x00", path)
	}
	return data
}

func parseNotes(data []byte) notes {
	n := newNotes()
	for record := range strings.SplitSeq(string(data), "\x00") {
		kind, rest, _ := strings.Cut(record, " ")
		value, path, _ := strings.Cut(rest, " ")
		switch kind {
		case "omitted":
			n.omitted[path] = value
		case "perm":
			perm, _ := strconv.ParseUint(value, 8, 32) // encode wrote it
			n.perms[path] = uint32(perm)
		case "empty":
			n.empty[path] = true
		}
	}
	return n
}

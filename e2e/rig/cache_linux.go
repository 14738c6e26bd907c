package rig

import (
	"os"
	"testing"

	"golang.org/x/sys/unix"
)

// Uncache has a program read from the disk at its next start, as after a boot.
// What the linker has just written is cached in large pieces, which count as resident in full.
func Uncache(tb testing.TB, program string) {
	tb.Helper()
	file, err := os.Open(program)
	check(tb, err)
	defer file.Close()
	check(tb, file.Sync())
	check(tb, unix.Fadvise(int(file.Fd()), 0, 0, unix.FADV_DONTNEED))
}

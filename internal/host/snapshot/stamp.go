//go:build unix

package snapshot

import (
	"fmt"
	"time"

	"golang.org/x/sys/unix"
)

// A stamp tells without reading a file that it has not changed.
type stamp struct {
	Size, Modified, Changed int64
	Inode                   uint64
	Mode                    uint32
}

func stampOf(st *unix.Stat_t) stamp {
	return stamp{st.Size, st.Mtim.Nano(), st.Ctim.Nano(), st.Ino, uint32(st.Mode)} //nolint:unconvert // narrower on macOS
}

func (s stamp) is(kind uint32) bool { return s.Mode&unix.S_IFMT == kind }
func (s stamp) perm() uint32        { return s.Mode & 0o777 }
func (s stamp) mark() string        { return digest(fmt.Sprint(s)) }

func (s stamp) gitMode() mode {
	switch {
	case s.is(unix.S_IFLNK):
		return symlink
	case s.Mode&unix.S_IXUSR != 0:
		return executable
	}
	return plain
}

// settled reports whether any write after a moment is sure to change the stamp, though clocks tick coarsely.
func (s stamp) settled(at time.Time) bool {
	tick := 25 * time.Millisecond
	if s.Changed%int64(time.Second) == 0 {
		tick = 2 * time.Second
	}
	return s.Changed < at.Add(-tick).UnixNano()
}

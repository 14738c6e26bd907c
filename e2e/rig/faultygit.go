package rig

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"
)

// A FaultyGit is a git program that fails or hangs on demand.
type FaultyGit struct {
	tb  testing.TB
	dir string
}

// The script uses the shell's own commands, since PATH holds nothing else.
const faultyGit = `#!/bin/sh
dir=%q git=%q
if [ -e "$dir/broken" ]; then echo "fatal: out of order" >&2; exit 128; fi
read -r left <"$dir/left"
case $left in ''|0) exec "$git" "$@" ;; esac
echo $((left - 1)) >"$dir/left"
[ "$left" = 1 ] || exec "$git" "$@"
"$git" "$@"
: >"$dir/hung"
while [ -e "$dir/hung" ]; do /bin/sleep 0.05; done
exit 1
`

// NewFaultyGit returns one that works so far, and the option that stands in for [WithGit].
func NewFaultyGit(tb testing.TB) (FaultyGit, Option) {
	tb.Helper()
	g := FaultyGit{tb, scratchDir(tb)}
	g.HangAfter(0)
	// A child writes the program: one that another test forks now would inherit our open file, and make it busy.
	source := filepath.Join(g.dir, "source")
	check(tb, os.WriteFile(source, fmt.Appendf(nil, faultyGit, g.dir, gitProgram(tb)), 0o600))
	check(tb, exec.Command("install", source, filepath.Join(g.dir, "git")).Run())
	return g, Env("PATH=" + g.dir)
}

// Break makes every run fail, and returns a function that ends the fault.
func (g FaultyGit) Break() (mend func()) {
	flag := filepath.Join(g.dir, "broken")
	check(g.tb, os.WriteFile(flag, nil, 0o600))
	return func() { check(g.tb, os.Remove(flag)) }
}

// HangAfter makes the nth run from now do its work and then hang. With zero none does, and one that hangs ends.
func (g FaultyGit) HangAfter(n int) {
	check(g.tb, os.WriteFile(filepath.Join(g.dir, "left"), []byte(strconv.Itoa(n)+"\n"), 0o600))
	check(g.tb, os.RemoveAll(filepath.Join(g.dir, "hung")))
}

// Hung reports whether a run hangs.
func (g FaultyGit) Hung() bool {
	_, err := os.Stat(filepath.Join(g.dir, "hung"))
	return err == nil
}

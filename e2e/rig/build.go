package rig

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"
)

var (
	binDir string
	builds sync.Map // from package to func() (string, error)
)

// Binary returns the path of the built acpbot.
func Binary(tb testing.TB) string { return Build(tb, "./cmd/acpbot") }

// ScriptedAgent returns the path of the built scripted agent.
func ScriptedAgent(tb testing.TB) string { return Build(tb, "./acpclient/acptest/scriptedagent") }

// Build builds a main package, named from the module's root, once for all tests. It returns the program's path.
func Build(tb testing.TB, pkg string) string {
	tb.Helper()
	once, _ := builds.LoadOrStore(pkg, sync.OnceValues(func() (string, error) { return build(pkg) }))
	program, err := once.(func() (string, error))()
	check(tb, err)
	return program
}

func build(pkg string) (string, error) {
	if binDir == "" {
		return "", errors.New("TestMain must call rig.Main")
	}
	gomod, err := exec.Command("go", "env", "GOMOD").Output()
	if err != nil {
		return "", fmt.Errorf("finding the module: %w", err)
	}
	program := filepath.Join(binDir, path.Base(pkg))
	cmd := exec.Command("go", "build", "-buildvcs=false", "-o", program)
	cmd.Dir, cmd.Env = filepath.Dir(strings.TrimSpace(string(gomod))), append(os.Environ(), "CGO_ENABLED=0")
	if pkg == "./cmd/acpbot" && racing() {
		cmd.Args, cmd.Env = append(cmd.Args, "-race"), os.Environ()
	}
	cmd.Args = append(cmd.Args, pkg)
	if out, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building %s: %w\n%s", pkg, err, out)
	}
	return program, dependOn(cmd.Dir)
}

// racing reports whether the tests run under the race detector.
func racing() bool {
	info, ok := debug.ReadBuildInfo()
	return ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}

// dependOn lists the source tree. The go command notes what a test opens, and
// would otherwise serve a cached result after the program had changed.
func dependOn(root string) error {
	return filepath.WalkDir(root, func(dir string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && dir != root && strings.HasPrefix(entry.Name(), ".") {
			return fs.SkipDir
		}
		return err
	})
}

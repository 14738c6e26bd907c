// Package acptest is equipment for testing ACP clients: a scripted agent, and a check of
// what a client sent to it. The agent's script language and flags are described in
// [github.com/acpbot/acpbot/acpclient/acptest/scriptedagent].
package acptest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"
)

// Go is run as the test binary was started, whatever a test has since done to HOME or the directory.
var (
	startEnv    = os.Environ()
	startDir, _ = os.Getwd()
	goTool, _   = exec.LookPath("go")
)

// Agent returns the path of the scripted agent, which is built once for each test binary.
// Run it with a scratch HOME, since it keeps its sessions there.
func Agent(tb testing.TB) string {
	tb.Helper()
	path, err := build()
	if err != nil {
		tb.Fatal(err)
	}
	return path
}

// build puts the agent beside the test binary, in a directory that "go test" removes.
var build = sync.OnceValues(func() (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	path := filepath.Join(filepath.Dir(self), "scriptedagent")
	cmd := exec.Command(goTool, "build", "-buildvcs=false", "-o", path, "github.com/acpbot/acpbot/acpclient/acptest/scriptedagent")
	cmd.Dir, cmd.Env = startDir, startEnv
	if output, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building the scripted agent: %w\n%s", err, output)
	}
	return path, nil
})

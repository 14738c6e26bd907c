//go:build e2e && linux

package e2e

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"runtime"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/acpbot/acpbot/e2e/rig"
)

// stageVariable tells the test binary how far it has come into its network namespace.
const stageVariable = "ACPBOT_E2E_STAGE"

// Real harnesses call their vendors if they can, so the tests run where there is only loopback.
func init() {
	rig.Around = func(run func() int) int {
		runtime.LockOSThread() // capabilities and the death signal belong to a thread
		var err error
		switch os.Getenv(stageVariable) {
		case "":
			err = enterNetworkNamespace()
		case "entered":
			err = raiseLoopback()
		default:
			return run()
		}
		if err != nil {
			fmt.Fprintln(os.Stderr, "tests in a network namespace:", err)
			return 1
		}
		return 0
	}
}

func enterNetworkNamespace() error {
	// The rig builds programs in there, too late to download their modules.
	if out, err := exec.Command("go", "list", "-deps", "../...").CombinedOutput(); err != nil {
		return fmt.Errorf("downloading modules: %w\n%s", err, out)
	}
	attr := &syscall.SysProcAttr{Cloneflags: unix.CLONE_NEWNET, Pdeathsig: unix.SIGKILL}
	if uid, gid := os.Geteuid(), os.Getegid(); uid != 0 {
		attr.Cloneflags |= unix.CLONE_NEWUSER
		attr.UidMappings = []syscall.SysProcIDMap{{ContainerID: uid, HostID: uid, Size: 1}}
		attr.GidMappings = []syscall.SysProcIDMap{{ContainerID: gid, HostID: gid, Size: 1}}
		attr.AmbientCaps = []uintptr{unix.CAP_NET_ADMIN}
	}
	tests := &exec.Cmd{
		Path: "/proc/self/exe", Args: os.Args, Env: append(os.Environ(), stageVariable+"=entered"),
		Stdout: os.Stdout, Stderr: os.Stderr, SysProcAttr: attr,
	}
	return tests.Run()
}

// raiseLoopback then starts the binary again, without the capability that it took.
func raiseLoopback() error {
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	loopback, err := unix.NewIfreq("lo")
	if err != nil {
		return err
	}
	loopback.SetUint16(unix.IFF_UP)
	err = errors.Join(
		unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, loopback),
		unix.Prctl(unix.PR_CAP_AMBIENT, unix.PR_CAP_AMBIENT_CLEAR_ALL, 0, 0, 0),
		os.Setenv(stageVariable, "ready"),
	)
	if err != nil {
		return err
	}
	return syscall.Exec("/proc/self/exe", os.Args, os.Environ())
}

func requireOnlyLoopback(t testing.TB) {
	t.Helper()
	interfaces, err := net.Interfaces()
	if err != nil {
		t.Fatal(err)
	}
	for _, i := range interfaces {
		if i.Flags&(net.FlagUp|net.FlagLoopback) == net.FlagUp {
			t.Fatalf("a real harness could reach the network through %s; unset %s", i.Name, stageVariable)
		}
	}
}

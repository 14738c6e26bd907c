package isolation

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/acpbot/acpbot/internal/locale"
)

// unshare makes the supervisor the first process of new namespaces, in which it may
// mount, and may find what lies in its user's directories whatever their modes.
func unshare(attr *syscall.SysProcAttr) error {
	attr.Cloneflags = unix.CLONE_NEWNS | unix.CLONE_NEWPID
	attr.AmbientCaps = []uintptr{unix.CAP_SYS_ADMIN, unix.CAP_SYS_CHROOT, unix.CAP_DAC_READ_SEARCH}
	return newUserNamespace(attr)
}

// confine sets up the view, and puts the program in a further user namespace. From there
// not even root has power over the mounts or the supervisor, and in any mount namespace
// that the program makes for a sandbox of its own, the kernel locks the mounts together.
func confine(v *View, attr *syscall.SysProcAttr) error {
	if err := mountView(v); err != nil {
		return fmt.Errorf("isolate: %w", err)
	}
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return os.NewSyscallError("set no_new_privs", err)
	}
	attr.Setpgid = true
	return newUserNamespace(attr)
}

// newUserNamespace keeps our IDs as they are. Root keeps everyone's, so that it can still work on their files.
func newUserNamespace(attr *syscall.SysProcAttr) error {
	attr.Cloneflags |= unix.CLONE_NEWUSER
	if !mayMapOthers() {
		uid, gid := os.Geteuid(), os.Getegid()
		attr.UidMappings = []syscall.SysProcIDMap{{ContainerID: uid, HostID: uid, Size: 1}}
		attr.GidMappings = []syscall.SysProcIDMap{{ContainerID: gid, HostID: gid, Size: 1}}
		return nil
	}
	var errUsers, errGroups error
	attr.UidMappings, errUsers = knownIDs("/proc/self/uid_map")
	attr.GidMappings, errGroups = knownIDs("/proc/self/gid_map")
	attr.GidMappingsEnableSetgroups = setting("/proc/self/setgroups") == "allow"
	return errors.Join(errUsers, errGroups)
}

func mayMapOthers() bool {
	const needed = 1<<unix.CAP_SETUID | 1<<unix.CAP_SETGID
	var sets [2]unix.CapUserData
	err := unix.Capget(&unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}, &sets[0])
	return err == nil && os.Geteuid() == 0 && sets[0].Effective&needed == needed
}

// knownIDs maps every ID of our own namespace to itself.
func knownIDs(file string) ([]syscall.SysProcIDMap, error) {
	var ranges []syscall.SysProcIDMap
	for line := range strings.Lines(setting(file)) {
		var first, outside, size uint32
		if _, err := fmt.Sscan(line, &first, &outside, &size); err != nil {
			return nil, fmt.Errorf("%s: %w", file, err)
		}
		ranges = append(ranges, syscall.SysProcIDMap{ContainerID: int(first), HostID: int(first), Size: int(min(uint(size), ^uint(0)>>1))})
	}
	return ranges, nil
}

// setting is empty on a kernel that lacks the file.
func setting(file string) string {
	text, _ := os.ReadFile(file)
	return strings.TrimSpace(string(text))
}

// Check returns nil if programs can be isolated here, and else the reason why not. It tries for real.
func Check() error {
	self, _ := Self()
	// The program is a second supervisor, which ends at once for want of orders.
	p, err := Start(Command{Path: self, Args: []string{supervisorName}, Dir: "/", View: &View{Hide: []string{os.TempDir()}}})
	if err != nil {
		return explain(err)
	}
	p.Kill()
	p.Wait()
	p.CloseOutput()
	return p.Stdin.Close()
}

func explain(err error) error {
	exists := func(path string) bool { _, err := os.Stat(path); return err == nil }
	switch {
	case slices.ContainsFunc([]string{"/.dockerenv", "/run/.containerenv", "/run/secrets/kubernetes.io"}, exists):
		return locale.IsolationInContainer.With(err)
	case setting("/proc/sys/kernel/apparmor_restrict_unprivileged_userns") == "1":
		return locale.IsolationAppArmor.With(err)
	case setting("/proc/sys/kernel/unprivileged_userns_clone") == "0":
		return locale.IsolationSwitchedOff.With("kernel.unprivileged_userns_clone=1")
	case setting("/proc/sys/user/max_user_namespaces") == "0":
		return locale.IsolationSwitchedOff.With("user.max_user_namespaces=10000")
	}
	return locale.IsolationRefused.With(err)
}

package isolation

import (
	"os"
	"os/exec"
	"testing"
)

func isolated(t *testing.T, test func(*account), programs ...string) {
	unavailable(t, Check())
	for _, program := range programs {
		_, err := exec.LookPath(program)
		unavailable(t, err)
	}
	forEachAccount(t, test)
}

func TestHidesAndExposes(t *testing.T) {
	isolated(t, func(a *account) {
		for _, name := range []string{"data/db", "token", "cloud/key", "cloud/settings", "open/key", "real/key", "work/file"} {
			a.write(name, name+"\n")
		}
		check(a.T, os.Symlink("real", a.path("link")))
		view := &View{
			Hide:   a.paths("data", "token", "cloud", "open", "link", "absent", "data/db"),
			Expose: a.paths("cloud/settings", "open", "cloud/absent"),
		}
		a.want(view, "cat data/* token cloud/* open/* link/key real/key work/file 2>/dev/null; :", "cloud/settings open/key work/file exit status 0")
		a.want(view, "for f in data/new token work/new; do (: >$f) 2>/dev/null && echo $f; done", "work/new exit status 0")
		a.want(nil, "cat data/db token", "data/db token exit status 0")
	})
}

func TestPlantedLinkExposesNothing(t *testing.T) {
	isolated(t, func(a *account) {
		a.write("data/db", "secret")
		a.write(".ssh/config", "")
		check(a.T, os.Symlink("data", a.path("exposed")))
		check(a.T, os.Symlink("../data/db", a.path(".ssh/known_hosts")))
		view := &View{Hide: a.paths("data"), SSH: a.paths(".ssh"), Expose: a.paths("exposed")}
		a.want(view, "cat exposed/db .ssh/known_hosts 2>/dev/null; :", "exit status 0")
	})
}

func TestHiddenStaysHidden(t *testing.T) {
	isolated(t, func(a *account) {
		a.write("share/data/db", "secret")
		view := &View{Hide: a.paths("share/data")}
		for _, attempt := range []string{
			"umount share/data; umount -l share/data; cat share/data/db",
			"unshare -Urm sh -c 'umount -l share/data; cat share/data/db'",
			"mkdir -p copy; unshare -Urm sh -c 'mount --bind share copy; cat copy/data/db'",
			`cat /.."$HOME"/share/data/db /proc/../.."$HOME"/share/data/db`,
			`cat /proc/*/root"$HOME"/share/data/db`,
			"mv share moved && echo moved",
			"mv share/data share/moved && echo moved",
		} {
			a.want(view, "{ "+attempt+"; } 2>/dev/null; :", "exit status 0")
		}
	}, "unshare", "mount", "umount")
}

func TestSeesOnlyItsOwnProcesses(t *testing.T) {
	isolated(t, func(a *account) {
		a.want(&View{}, `set -- /proc/[0-9]*; echo $#; grep NoNewPrivs /proc/self/status`, "2 NoNewPrivs: 1 exit status 0")
	})
}

func TestOrdinaryWorkSucceeds(t *testing.T) {
	isolated(t, func(a *account) {
		a.write("share/data/db", "")
		script := "echo text >file; test -O file && ln file share/linked && mv share/linked back && cat back"
		a.want(&View{Hide: a.paths("share/data")}, script, "text exit status 0")
	})
}

// Codex's sandbox makes the same namespaces.
func TestSandboxNestsInside(t *testing.T) {
	isolated(t, func(a *account) {
		a.write("data/db", "")
		a.want(&View{Hide: a.paths("data")}, `unshare -Urmnpf --mount-proc sh -c 'mount -t tmpfs none /tmp && echo $$'`, "1 exit status 0")
	}, "unshare", "mount")
}

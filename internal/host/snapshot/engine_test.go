//go:build unix

package snapshot

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/acpbot/acpbot/internal/checkout"
	"github.com/acpbot/acpbot/internal/locale"
)

func (r *rig) patch(span checkout.Span) string {
	r.Helper()
	patch, err := r.Diff(r.Context(), span, func(string) bool { return false })
	r.check(err)
	return string(patch.Text)
}

func TestRepositoryIsNeitherChangedNorObeyed(t *testing.T) {
	r := newRig(t)
	t.Setenv("HOME", r.home)
	r.write("../trap", "#!/bin/sh\ntouch '"+r.home+"/ran'\n")
	r.sh(`chmod +x ../trap; git init -q ../lib; git -C ../lib commit -qm 0 --allow-empty
		git -c protocol.file.allow=always submodule -q add ../lib lib
		seq 9 >f; git add f; git commit -qm 1; echo stashed >f; git stash -q; echo staged >g; git add g
		echo '* filter=x diff=x merge=x' | tee .gitattributes >lib/.gitattributes; echo g >.gitignore
		mkdir ../hooks; for hook in post-index-change reference-transaction pre-auto-gc; do cp ../trap ../hooks/$hook; done
		for config in .git/config .git/modules/lib/config ../.gitconfig; do
			for key in core.fsmonitor filter.x.clean filter.x.smudge diff.x.textconv diff.external merge.x.driver; do
				git config -f $config $key "$HOME/trap"
			done
			git config -f $config core.hooksPath "$HOME/hooks"
		done
		cp ../trap git`)
	t.Chdir(r.root)
	path := os.Getenv("PATH")
	t.Setenv("GIT_EXTERNAL_DIFF", r.home+"/trap")
	repository := r.contents(filepath.Join(r.top, dotGit))

	span := r.turn("seq 2 9 >f; touch lib/new")
	r.sh("echo user >>f")
	t.Setenv("PATH", ".:"+path)
	r.equal(r.summary(span), "modified f +0-1, uncovered lib")
	r.equal(strings.Contains(r.patch(span), "\n-1\n"), true)
	r.undo(span)
	r.equal(r.contents(filepath.Join(r.top, dotGit)), repository)
	t.Setenv("PATH", path)
	r.sh("test ! -e ../ran; git status; test -e ../ran") // git itself does fall for it
}

func TestWhatIsLeftOut(t *testing.T) {
	r := newRig(t)
	r.limits.file, r.limits.fresh = 100, 150
	r.sh("seq 1000 | tee shrinks >idle; echo 1 >grows; mkdir private; git init -q nested; echo '*.o' >nested/.gitignore")
	span := r.turn("seq 1000 | tee grows >huge; echo 1 >shrinks; echo 1 >private/key; mkfifo pipe; touch nested/a.o; seq 30 >a; seq 31 >b")
	r.equal(r.summary(span), "created a +30-0, uncovered b, uncovered grows, uncovered huge, uncovered shrinks")
	r.equal(strings.Count(r.patch(span), "diff --git"), 1)
	r.equal(r.snap(), span.After)
	want := r.files()
	delete(want, "a")
	r.undo(span)
	r.equal(r.files(), want)

	r.limits.paths = 3
	_, err := r.Take(t.Context(), r.root, r.top, "keeper")
	r.equal(errors.Is(err, locale.SnapshotTooManyFiles), true)
}

func TestTheLargestFileIsCovered(t *testing.T) {
	r := newRig(t)
	before := r.snap()
	for name, size := range map[string]int64{"at": 50 << 20, "over": 50<<20 + 1} {
		r.write(name, "")
		r.check(os.Truncate(filepath.Join(r.root, name), size))
	}
	span := checkout.Span{Before: before, After: r.snap()}
	r.equal(r.summary(span), "created at +0-0, uncovered over")
	r.undo(span)
	r.equal(r.sh("ls"), "over\n")
}

func TestUnreadableFilesAreNeverDeleted(t *testing.T) {
	if os.Getuid() == 0 {
		t.Skip("root reads everything")
	}
	r := newRig(t)
	r.sh("mkdir d; touch d/f g; chmod 0 d g")
	span := r.turn("chmod 700 d g")
	r.equal(r.summary(span), "uncovered d, uncovered g")
	r.undo(span)
	r.sh("ls d/f g")
}

func TestIgnoresWhatGitIgnores(t *testing.T) {
	r := newRig(t)
	t.Setenv("XDG_CONFIG_HOME", "")
	r.sh(`git commit -qm 0 --allow-empty; git worktree add -q ../linked; mkdir .git/info; printf 'local\n!g2\n' >.git/info/exclude
		git config --global core.excludesFile '~/global'; echo 'g?' >../global`)
	r.top = filepath.Join(r.home, "linked")
	r.root = r.top
	before := r.snap()
	r.write(ignoreFile, "#c\n\\#d\n*.o\n!keep.o\n/top\nout/\n!out/x\nall/**\n!all/x\n**/deep/f\na/**/z\n{x,y}\nn[[:digit:]]\nm[!a-c]\nsp\\ \ntrail  \ncr\r\n[\n/\ns/*.c\nb**c\n")
	r.write("s/"+ignoreFile, "!*.o\n/x\n")
	for _, dir := range []string{"", "s/", "s/t/", "out/", "all/", "a/", "a/b/", "s/deep/"} {
		for name := range strings.SplitSeq("#c,#d,a.o,keep.o,top,x,f,z,n1,nn,ma,md,sp ,sp,trail,cr,[,a.c,bxc,local,g1,g2", ",") {
			r.write(dir+name, "")
		}
	}
	r.sh("touch s/out '{x,y}'; git add -f out/f a.o")
	listed := func(before checkout.Snapshot) (paths []string) {
		diff, err := r.Compare(t.Context(), checkout.Span{Before: before, After: r.snap()})
		r.check(err)
		for _, f := range diff.Files {
			paths = append(paths, f.Path)
		}
		return paths
	}
	byGit := func() []string {
		return slices.Sorted(strings.SplitSeq(strings.TrimSuffix(r.sh("git ls-files -coz --exclude-standard"), "\x00"), "\x00"))
	}
	r.equal(listed(before), byGit())

	// A root below the top is subject to the rules above it.
	r.sh("mv s ../s; mkdir s")
	r.root = filepath.Join(r.top, "s")
	r.equal(Top(r.root), r.top)
	before = r.snap()
	r.sh("mv ../../s/* ../../s/.gitignore .")
	r.equal(listed(before), byGit())
}

func TestDiffWithholds(t *testing.T) {
	r := newRig(t)
	r.sh("echo secret >b.key; echo 1 >a")
	span := r.turn("rm a b.key; ln -s x a; ln -s secret b.key; echo 'diff --git a/c b/c' >c; echo secret >d.key")
	patch, err := r.Diff(t.Context(), span, func(path string) bool { return strings.HasSuffix(path, ".key") })
	r.check(err)
	r.equal(patch.Withheld, []string{"b.key", "d.key"})
	r.write("../patch", string(patch.Text))
	r.equal(r.sh("git apply --numstat ../patch; ! grep secret ../patch"), "0\t1\ta\n1\t0\ta\n1\t0\tc\n")

	r.limits.patch = 10
	_, err = r.Diff(t.Context(), span, func(string) bool { return false })
	r.equal(errors.Is(err, locale.SnapshotPatchTooLarge), true)
}

func TestPrune(t *testing.T) {
	r := newRig(t)
	old := r.turn("echo old >f")
	r.sh("touch -t 202001010000 ../stores/*/refs/keepers/*; echo new >f")
	take := func() checkout.Snapshot {
		taken, err := r.Take(t.Context(), r.root, r.top, "another")
		r.check(err)
		return taken
	}
	kept := checkout.Span{Before: take()}
	r.sh("rm f")
	kept.After = take()
	r.check(r.Prune(time.Now()))
	_, err := r.Compare(t.Context(), old)
	r.equal(errors.Is(err, locale.SnapshotGone), true)
	r.undo(kept)
	r.equal(r.sh("cat f"), "new\n")

	r.check(r.Prune(time.Now().AddDate(0, 0, keepDays+1)))
	r.equal(r.sh("ls ../stores"), "")
	_, err = r.Reverse(t.Context(), checkout.Reversal{Span: kept, Key: "k"}, "keeper")
	r.equal(errors.Is(err, locale.SnapshotGone), true)
	r.equal(r.summary(r.turn("rm f")), "deleted f +0-1")
}

func TestConcurrentSnapshotsAndADamagedIndex(t *testing.T) {
	r := newRig(t)
	before := r.snap()
	r.sh("for store in ../stores/*; do echo junk >$store/" + indexFile + "; done; echo 1 >f")
	var all errgroup.Group
	taken := make([]checkout.Snapshot, 4)
	for i := range taken {
		all.Go(func() (err error) {
			taken[i], err = r.Take(t.Context(), r.root, r.top, fmt.Sprint(i))
			return err
		})
	}
	r.check(all.Wait())
	r.equal(len(slices.Compact(taken)), 1)
	r.equal(r.summary(checkout.Span{Before: before, After: taken[0]}), "created f +1-0")
}

func TestOrphanedGitHoldsTheLock(t *testing.T) {
	r := newRig(t)
	s, err := r.lock(t.Context(), r.storeDir(r.root))
	r.check(err)
	orphan := s.builder(t.Context(), "")
	r.check(orphan.addBlob([]byte("half")))
	s.unlock()
	held, err := tryLock(s.dir)
	r.check(err)
	r.equal(held == nil, true)

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = r.Take(ctx, r.root, r.top, "impatient")
	r.equal(err, context.Canceled)
	r.equal(errors.Is(orphan.close(), locale.SnapshotGitFailed), true) // its input ends, as when acpbot is killed
	r.working.Wait()
	r.equal(len(s.glob(keepersDir+"/"+digest("impatient")+"/*")), 1)
}

func TestWithoutGit(t *testing.T) {
	r := newRig(t)
	t.Setenv("PATH", r.home)
	_, err := r.Take(t.Context(), r.root, r.top, "keeper")
	r.equal(errors.Is(err, locale.SnapshotNoGit), true)
}

// BenchmarkSnapshot takes snapshots with one changed file, and also reports the first.
func BenchmarkSnapshot(b *testing.B) {
	for _, files := range []int{1000, 50_000} {
		b.Run(fmt.Sprint(files), func(b *testing.B) {
			r := newRig(b)
			r.write(ignoreFile, "*.o\n*.log\n/build/\nnode_modules/\n.env*\n")
			for i := range files {
				r.write(fmt.Sprintf("d%d/e%d/f%d.go", i/1000, i/25, i), strings.Repeat(fmt.Sprintln("line", i), 100))
			}
			r.sh("git add .; touch a.log; sync")
			start := time.Now()
			r.snap()
			first := time.Since(start)
			for b.Loop() {
				r.write("d0/e0/f0.go", time.Now().String())
				r.snap()
			}
			b.ReportMetric(float64(first.Milliseconds()), "first-ms")
		})
	}
}

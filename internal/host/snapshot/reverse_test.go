//go:build unix

package snapshot

import (
	"encoding/json"
	"errors"
	"flag"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/acpbot/acpbot/internal/checkout"
	"github.com/acpbot/acpbot/internal/locale"
)

// mutate makes a random change. Names are few, so that files, links and directories take each other's places.
func (r *rig) mutate(t *rapid.T) {
	names := []string{"a", "b c", "文件", "-\"\n*"}
	if runtime.GOOS == "linux" {
		names = append(names, "\xff")
	}
	existing := slices.Sorted(maps.Keys(r.files()))
	existing = slices.DeleteFunc(existing, func(path string) bool {
		info, _ := os.Lstat(filepath.Join(r.root, path))
		return info.IsDir() || path == "shared"
	})
	// Git knows no empty directories, so none is left behind.
	tidy := func(path string) {
		for dir := range checkout.Parents(path) {
			_ = os.Remove(filepath.Join(r.root, dir))
		}
	}
	vacate := func() string {
		path := strings.Join(rapid.SliceOfN(rapid.SampledFrom(names), 1, 3).Draw(t, "path"), "/")
		for _, dir := range slices.Backward(slices.Collect(checkout.Parents(path))) {
			if info, err := os.Lstat(filepath.Join(r.root, dir)); err == nil && !info.IsDir() {
				r.check(os.Remove(filepath.Join(r.root, dir)))
			}
		}
		path = filepath.Join(r.root, path)
		r.check(errors.Join(os.RemoveAll(path), os.MkdirAll(filepath.Dir(path), 0o755)))
		return path
	}
	content := rapid.OneOf(rapid.SliceOf(rapid.Byte()), rapid.SliceOf(rapid.SampledFrom([]byte("ab\r\n")))).Draw(t, "content")
	action := rapid.SampledFrom([]string{"create", "create", "link", "edit", "delete", "rename", "chmod"}).Draw(t, "action")
	if action == "link" {
		r.check(os.Symlink(rapid.SampledFrom(names).Draw(t, "target"), vacate()))
		return
	}
	if action == "create" || len(existing) == 0 {
		r.check(os.WriteFile(vacate(), content, 0o644))
		return
	}
	name := rapid.SampledFrom(existing).Draw(t, "file")
	path := filepath.Join(r.root, name)
	info, err := os.Lstat(path)
	r.check(err)
	switch {
	case action == "rename":
		aside := filepath.Join(r.home, "aside")
		r.check(os.Rename(path, aside))
		tidy(name)
		r.check(os.Rename(aside, vacate()))
	case action == "delete" || !info.Mode().IsRegular():
		r.check(os.Remove(path))
		tidy(name)
	case action == "edit":
		r.check(os.WriteFile(path, content, 0o644))
	default:
		r.check(os.Chmod(path, info.Mode()^0o111))
	}
}

func TestUndoRestoresAnyTurn(t *testing.T) {
	for name, value := range map[string]string{"rapid.seed": "7", "rapid.checks": "40", "rapid.nofailfile": "true"} {
		if f := flag.Lookup(name); f.Value.String() == f.DefValue {
			_ = f.Value.Set(value)
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		r := newRig(t)
		mutate := func() {
			for range rapid.IntRange(1, 10).Draw(t, "changes") {
				r.mutate(t)
			}
		}
		const middle = "\n2\n3\n4\n5\n"
		mutate()
		want := r.files()
		r.write("shared", "old"+middle+"old\n")
		before := r.snap()
		mutate()
		r.write("shared", "turn"+middle+"old\n")
		span := checkout.Span{Before: before, After: r.snap()}
		r.write("shared", "turn"+middle+"user\n")
		r.write("mine", "user")
		edited := r.files()
		want["mine"], want["shared"] = edited["mine"], strings.Replace(edited["shared"], "turn", "old", 1)

		// The paths make the trip through JSON that stored ones do.
		diff, err := r.Compare(t.Context(), span)
		r.check(err)
		stored, err := json.Marshal(diff)
		r.check(errors.Join(err, json.Unmarshal(stored, &diff)))
		var paths []string
		for _, f := range diff.Files {
			paths = append(paths, f.Path)
		}
		undone := r.undo(span, paths...)
		r.equal(r.files(), want)
		r.undo(undone)
		r.equal(r.files(), edited)
	})
}

func TestUndo(t *testing.T) {
	for name, c := range map[string]struct{ setup, turn, summary string }{
		"private modes": {
			"mkdir -m 700 d; echo 1 >d/gone; echo 1 >kept; chmod 600 d/gone kept", "rm -r d; echo 2 >>kept; chmod u+x kept",
			"deleted d/gone +0-1, modified kept +1-0",
		},
		"directories":      {"mkdir empty", "mkdir -p new/deep; touch empty/f new/deep/f", "created empty/f +0-0, created new/deep/f +0-0"},
		"file to folder":   {"echo 1 >f", "rm f; mkdir -p f/empty; touch f/g", "deleted f +0-1, created f/g +0-0"},
		"last file":        {"echo 1 >f", "rm f", "deleted f +0-1"},
		"no longer hidden": {"printf '.env\nout/\n' >.gitignore; mkdir out; touch .env out/f", ": >.gitignore", "modified .gitignore +0-2"},
		"newly hidden":     {"touch f", "echo f >.gitignore", "created .gitignore +1-0"},
		"edited, hidden":   {"echo 1 >f", "echo 2 >f; echo f >.gitignore", "created .gitignore +1-0, modified f +1-1"},
		"folder hidden":    {"mkdir d; echo 1 | tee d/a d/b >d/c", "echo 2 >d/a; rm d/b; echo d >.gitignore", "created .gitignore +1-0, modified d/a +1-1, deleted d/b +0-1"},
		"tracked, ignored": {"echo out >.gitignore; mkdir out; touch out/f out/junk; git add -f out/f", "echo 1 >out/f", "modified out/f +1-0"},
		"same size, time":  {"echo 1 >f; touch -t 202001010000 f", "echo 2 >f; touch -t 202001010000 f", "modified f +1-1"},
		"attributes":       {`echo '* text eol=lf ident -diff' >.gitattributes; printf '$Id: x$\r\n' >f`, "echo 2 >f", "modified f +1-1"},
		"hard links":       {"echo 1 >f; ln f g", "echo 2 >f", "modified f +1-1, modified g +1-1"},
		"detached head":    {"touch f; git add f; git commit -qm 1; git checkout -q --detach", "echo 1 >f", "modified f +1-0"},
		"merge in progress": {
			"git commit -qm 0 --allow-empty; git branch b; for b in main b; do git checkout -q $b; echo $b >f; git add f; git commit -qm $b; done; ! git merge main",
			"echo b >f", "modified f +0-4",
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.sh(c.setup)
			want, repository := r.files(), r.contents(filepath.Join(r.top, dotGit))
			span := r.turn(c.turn)
			r.equal(r.summary(span), c.summary)
			r.undo(span)
			r.equal(r.files(), want)
			r.equal(r.contents(filepath.Join(r.top, dotGit)), repository)
		})
	}
}

func TestANewlyIgnoredFileIsLeftOutFromTheNextTurn(t *testing.T) {
	r := newRig(t)
	r.sh("touch edited pipe untracked; echo untracked >.gitignore; git add -f untracked")
	span := r.turn(`echo 1 | tee edited >untracked; git rm -qf --cached untracked; rm pipe; mkfifo pipe; mkdir .git/info; printf 'edited\npipe' >.git/info/exclude`)
	r.equal(r.summary(span), "modified edited +1-0, modified untracked +1-0")
	span = r.turn("echo 2 | tee edited >untracked")
	r.equal(span.After, span.Before)
}

func TestConflictsChangeNothing(t *testing.T) {
	for name, c := range map[string]struct{ setup, turn, later, path string }{
		"same line":         {"echo 1 >f", "echo 2 >f", "echo 3 >f", "f"},
		"binary":            {`printf '1\n\0\n\n\n1' >f`, `printf '2\n\0\n\n\n1' >f`, `printf '2\n\0\n\n\n2' >f`, "f"},
		"created, edited":   {"", "echo 1 >f", "echo 2 >>f", "f"},
		"edited, deleted":   {"echo 1 >f", "echo 2 >f", "rm f", "f"},
		"ignored file":      {"echo 1 >f", "rm f", "echo f >.gitignore; echo 2 >f", "f"},
		"ignored in folder": {"echo 1 >f; echo '*.o' >.gitignore", "rm f; mkdir f; touch f/g", "touch f/g.o", "f"},
		"link for a folder": {"mkdir d ../outside; echo 1 >d/f", "rm -r d", "ln -s ../outside d", "d/f"},
		"grown too large":   {"", "echo 1 >f", "seq 1000 >f", "f"},
		"nested repository": {"mkdir d", "echo 1 >d/f", "git init -q d", "d/f"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.limits.file = 100
			r.sh(c.setup)
			span := r.turn(c.turn + "; touch another")
			r.sh(c.later)
			want := r.files()
			r.equal(r.try(span), checkout.Reversed{Conflicts: []string{c.path}})
			r.equal(r.files(), want)
		})
	}
}

func TestPreviewAndSelection(t *testing.T) {
	r := newRig(t)
	span := r.turn("touch a b")
	result, err := r.Reverse(t.Context(), checkout.Reversal{Span: span}, "keeper")
	r.check(err)
	r.equal(result, checkout.Reversed{})
	r.undo(span, []string{}...)
	r.equal(r.sh("ls"), "a\nb\n")
	r.equal(r.summary(r.undo(span, "a")), "deleted a +0-0")
	r.equal(r.sh("ls"), "b\n")
}

func TestRepeatFinishesAnInterruptedReversal(t *testing.T) {
	r := newRig(t)
	r.sh("mkdir z; seq 9 >a; echo 1 >z/f")
	span := r.turn("seq 2 9 >a; echo 2 >z/f; touch new")
	r.sh("echo user >>a")
	edited := r.files()

	// A directory under the temporary name stops the work at its last file.
	reversal := checkout.Reversal{Span: span, Key: "once"}
	temp := "z/" + tempPrefix + digest(reversal.Key)
	r.sh("mkdir " + temp)
	_, err := r.Reverse(t.Context(), reversal, "keeper")
	r.equal(errors.Is(err, locale.SnapshotNotRestored), true)
	r.equal(r.sh("ls; head -n1 a; cat z/f"), "a\nz\n1\n2\n")
	r.sh("rmdir " + temp + "; echo half >" + temp)

	r.Engine = New(r.dir, r.home, nil)
	result, err := r.Reverse(t.Context(), reversal, "keeper")
	r.check(err)
	r.equal(r.sh("ls -A z; cat z/f a"), "f\n1\n"+r.sh("seq 9; echo user"))
	r.equal(r.summary(result.Span), "modified a +1-0, deleted new +0-0, modified z/f +1-1")

	r.undo(result.Span)
	again, err := r.Reverse(t.Context(), reversal, "keeper")
	r.check(err)
	r.equal(again, result)
	r.equal(r.files(), edited)
}

func TestKilledReversalLosesNothing(t *testing.T) {
	const variable = "SNAPSHOT_TEST_REVERSAL"
	var job struct {
		Dir      string
		Reversal checkout.Reversal
	}
	if json.Unmarshal([]byte(os.Getenv(variable)), &job) == nil {
		_, err := New(job.Dir, "", nil).Reverse(t.Context(), job.Reversal, "keeper")
		t.Fatalf("not killed: %v", err)
	}
	r := newRig(t)
	r.sh("echo old | tee $(seq 100 399)")
	want := r.files()
	job.Dir, job.Reversal = r.dir, checkout.Reversal{Span: r.turn("echo new | tee *"), Key: "once"}
	edited := r.files()

	encoded, err := json.Marshal(job)
	r.check(err)
	child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	child.Env = append(os.Environ(), variable+"="+string(encoded))
	r.check(child.Start())
	exited := make(chan error, 1)
	go func() { exited <- child.Wait() }()
	for first := []byte(nil); string(first) != "old\n" && len(exited) == 0; {
		first, _ = os.ReadFile(filepath.Join(r.root, "100"))
	}
	_ = child.Process.Kill()
	t.Log(<-exited)
	t.Log(strings.Count(r.sh("cat *"), "old"), "of 300 files were restored")

	result, err := r.Reverse(t.Context(), job.Reversal, "keeper")
	r.check(err)
	r.equal(r.files(), want)
	r.undo(result.Span)
	r.equal(r.files(), edited)
}

package worktree

import (
	"context"
	"errors"
	"strings"
	"sync"
	"testing"

	"github.com/acpbot/acpbot/internal/checkout"
	"github.com/acpbot/acpbot/internal/locale"
)

func TestAdd(t *testing.T) {
	for name, c := range map[string]struct {
		script, from, dir, base string
		leftBehind              bool
	}{
		"top":                 {"", "repo", "w", "main", false},
		"subdirectory":        {"echo more >>a", "repo/sub", "w/sub", "main", true},
		"untracked directory": {"mkdir -p new/深", "repo/new/深", "w/new/深", "main", false},
		"linked worktree":     {"git worktree add -qb side ../linked", "linked/sub", "w/sub", "side", false},
		"detached":            {"git checkout -q --detach", "repo", "w", "", false},
		"separate repository": {"git init -q --separate-git-dir ../store", "repo", "w", "main", false},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.sh("repo", c.script)
			w := r.add(c.from, "w")
			same(r, w, checkout.Worktree{Path: r.path("w"), Dir: r.path(c.dir), From: r.path(c.from), Branch: "acpbot/w", Base: c.base, LeftBehind: c.leftBehind})
			r.sh(c.dir, "echo made >made")
			same(r, r.add(c.from, "w"), w)
			same(r, r.merge(w).Files, 1)
			same(r, r.sh(c.from, "cat made; git show HEAD:./made"), "made\nmade")
			same(r, r.clear(w, false), checkout.Cleared{})
			r.wantGone(w)
		})
	}
}

const diverge = "git checkout -qb side; echo side >a; git commit -qam side; git checkout -q main; echo main >a; git commit -qam main; "

func TestAddRefuses(t *testing.T) {
	for name, c := range map[string]struct {
		script, from string
		want         error
	}{
		"no repository": {"mkdir ../plain", "plain", locale.WorktreeNoRepository},
		"no commits":    {"git init -q ../empty", "empty", locale.WorktreeNoCommits},
		"outside":       {"git clone -q . ../outside", "outside/sub", locale.WorktreeOutside},
		"merging":       {diverge + "! git merge side", "repo", locale.WorktreeInProgress},
		"rebasing":      {diverge + "! git rebase side", "repo", locale.WorktreeInProgress},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.sh("repo", c.script)
			_, err := r.Add(t.Context(), r.path(c.from), r.path("w"))
			r.wantError(err, c.want)
		})
	}
}

type version string

func (v version) Run(context.Context, Command) (Result, error) {
	return Result{Stdout: "git version " + string(v) + "\n"}, nil
}

func TestVersion(t *testing.T) {
	for v, tooOld := range map[version]bool{"1.99.0": true, "2.37.7": true, "2.38.0": false, "2.39.5 (Apple Git-154)": false, "3.0.0": false} {
		if err := checkVersion(t.Context(), v); errors.Is(err, locale.WorktreeGitTooOld) != tooOld {
			t.Errorf("%s: %v", v, err)
		}
	}
}

func TestConflictChangesNothingAndCanBeResolved(t *testing.T) {
	r := newRig(t)
	first, second := r.add("repo", "first"), r.add("repo", "second")
	r.sh("first", "echo first >a; echo example >.env.example; git add .; git commit -qm first")
	r.sh("second", "echo second >a; echo new >new")
	same(r, r.merge(first), checkout.Merged{Into: "main", Files: 2, Commit: r.sh("repo", "git rev-parse --short acpbot/first")})

	before := r.everything()
	same(r, r.merge(second), checkout.Merged{Into: "main", Conflicts: []string{"a"}})
	same(r, r.clear(second, true), checkout.Cleared{Unmerged: true})
	same(r, r.everything(), before)

	r.sh("second", "git commit -qam second; ! git merge main")
	_, err := r.Merge(t.Context(), second, "")
	r.wantError(err, locale.WorktreeUnresolved)
	r.sh("second", "git add a")
	_, err = r.Merge(t.Context(), second, "")
	r.wantError(err, locale.WorktreeMarkers)
	r.sh("second", "echo both >a")
	same(r, r.merge(second).Files, 2)
	same(r, r.sh("repo", "cat a new .env.example; git status -s"), "both\nnew\nexample")

	r.sh("second", "echo again >a")
	same(r, r.merge(second).Files, 1)
	same(r, r.merge(second), checkout.Merged{Into: "main"})
	same(r, r.clear(second, false), checkout.Cleared{})
}

func TestMergeTakesAllButSecretsAndKeepsTheUsersWork(t *testing.T) {
	r := newRig(t)
	w := r.add("repo/sub", "w")
	r.sh("repo", "echo mine >mine; git add mine; git commit -qm mine; echo staged >mine; git add mine; echo later >mine; echo u >u; rm ../.gitconfig")
	r.sh("w", `rm b; mkdir b; echo in >'b/文 件'; chmod +x a; ln -s a link; git rm -q --cached sub/c; echo forced >forced.log; git add -f forced.log
		echo secret >.env; git add .env; echo secret >sub/.env; echo log >x.log`)
	r.merge(w)
	same(r, r.sh("repo", "git -c core.quotePath=off ls-tree -r --name-only HEAD"), ".gitignore\na\nb/文 件\nforced.log\nlink\nmine\nsub/c")
	same(r, r.sh("repo", "test -x a; test -L link; git status -s; git show :mine; cat mine; git log -1 --format='%an <%ce>'"), "MM mine\n?? u\nstaged\nlater\nacpbot <acpbot@localhost>")
	same(r, r.clear(w, false), checkout.Cleared{Ignored: []string{".env", "sub/.env", "x.log"}})
	same(r, r.clear(w, true), checkout.Cleared{})
	r.wantGone(w)
}

func TestObstacles(t *testing.T) {
	r := newRig(t)
	w := r.add("repo", "w")
	r.sh("w", "mkdir d; for f in a b new x.log d/f e; do echo theirs >$f; done; git add -f x.log")
	r.sh("repo", "mkdir e; for f in a b new x.log d e/f unrelated; do echo mine >$f; done; git add b")
	before := r.everything()
	same(r, r.merge(w), checkout.Merged{Into: "main", Obstacles: []string{"a", "b", "d", "e/f", "new", "x.log"}})
	same(r, r.everything(), before)
}

func TestMergeIntoABranchThatIsNotCheckedOut(t *testing.T) {
	r := newRig(t)
	w := r.add("repo", "w")
	r.sh("w", "echo new >b")
	r.sh("repo", "git checkout -qb other")
	r.merge(w)
	same(r, r.sh("repo", "cat b; git show main:b; git status -s; git log -1 --format=%an main"), "b\nnew\nUser")
}

func TestMergeRefuses(t *testing.T) {
	for name, c := range map[string]struct {
		script string
		want   error
	}{
		"worktree gone":  {"rm -r ../w", locale.WorktreeGone},
		"base gone":      {"git branch -m renamed", locale.WorktreeBaseGone},
		"base merging":   {diverge + "! git merge side", locale.WorktreeInProgress},
		"base rebasing":  {diverge + "! git rebase side", locale.WorktreeInProgress},
		"base outside":   {"git checkout -q --detach; git worktree add -q ../outside main", locale.WorktreeOutside},
		"another branch": {"git -C ../w checkout -qb other", locale.WorktreeOffBranch},
		"nested":         {"git clone -q . ../w/nested", locale.WorktreeNested},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			w := r.add("repo", "w")
			r.sh("repo", "echo new >../w/b; "+c.script)
			before := r.everything()
			_, err := r.Merge(t.Context(), w, "Work")
			r.wantError(err, c.want)
			same(r, r.everything(), before)
		})
	}
}

func TestSimultaneousMerges(t *testing.T) {
	r := newRig(t)
	var trees []checkout.Worktree
	for _, name := range []string{"x", "y", "z"} {
		trees = append(trees, r.add("repo", name))
		r.sh(name, "echo "+name+" >"+name)
	}
	var merging sync.WaitGroup
	for _, w := range trees {
		merging.Go(func() {
			if _, err := r.Merge(t.Context(), w, "Work"); err != nil {
				t.Error(err)
			}
		})
	}
	merging.Wait()
	same(r, r.sh("repo", "cat x y z; git status -s"), "x\ny\nz")
}

func TestClear(t *testing.T) {
	const submodule = "git submodule -q update --init; "
	for name, c := range map[string]struct {
		script   string
		unmerged bool
	}{
		"unchanged":              {"", false},
		"deleted by hand":        {"rm -r ../w", false},
		"clean submodule":        {submodule, false},
		"edit":                   {"echo x >a", true},
		"deletion":               {"rm a", true},
		"untracked":              {"git config status.showUntrackedFiles no; echo x >new", true},
		"assumed unchanged":      {"git update-index --assume-unchanged a; echo x >a", true},
		"skipped":                {"git update-index --skip-worktree a; echo x >a", true},
		"commit":                 {"git commit -qm x --allow-empty; git checkout -q --detach main", true},
		"commit, then deleted":   {"git commit -qm x --allow-empty; rm -r ../w", true},
		"detached commit":        {"git checkout -q --detach; git commit -qm x --allow-empty", true},
		"ignored repository":     {"git init -q x.log; git -C x.log commit -qm x --allow-empty", true},
		"in an empty submodule":  {"echo x >lib/new", true},
		"submodule edit":         {submodule + "echo x >lib/a", true},
		"submodule reflog":       {submodule + "git -C lib commit -qm x --allow-empty; " + submodule, true},
		"submodule stash":        {submodule + "echo x >lib/a; git -C lib stash -q", true},
		"submodule since closed": {submodule + "echo x >lib/a; git -C lib stash -q; git submodule -q deinit lib", true},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			if strings.Contains(name, "submodule") {
				r.sh("repo", `git clone -q . ../lib; git submodule -q add "$HOME/lib" lib; git commit -qm lib`)
			}
			w := r.add("repo", "w")
			r.sh("w", c.script)
			before := r.everything()
			same(r, r.clear(w, true), checkout.Cleared{Unmerged: c.unmerged})
			if c.unmerged {
				same(r, r.everything(), before)
			} else {
				r.wantGone(w)
				same(r, r.clear(w, false), checkout.Cleared{})
			}
		})
	}
}

func TestClearSavesCommitsThatOnlyAReflogHolds(t *testing.T) {
	const commit = "git commit -q --allow-empty -m "
	const detached = "git checkout -q --detach; " + commit + "one; " + commit + "two; git checkout -q acpbot/w; "
	for name, c := range map[string]struct{ script, saved string }{
		"left detached":   {detached, "two"},
		"deleted by hand": {detached + "rm -r ../w", "two"},
		"reset twice":     {commit + "one; git reset -q HEAD~; " + commit + "two; git reset -q HEAD~", "one\ntwo"},
		"branch alone":    {commit + "one; git reset -q HEAD~; rm -r ../w; git -C ../repo worktree prune", "one"},
		"on a branch":     {commit + "one; git branch kept; git reset -q HEAD~", ""},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.sh("repo", commit+"mine; git reset -q HEAD~")
			w := r.add("repo", "w")
			r.sh("w", c.script)
			var want checkout.Cleared
			if c.saved != "" {
				want.Saved = "refs/acpbot/w"
			}
			same(r, r.clear(w, false), want)
			r.wantGone(w)
			same(r, r.clear(w, false), want)
			same(r, r.sh("repo", "git for-each-ref --sort=subject --format='%(subject)' refs/acpbot/w"), c.saved)
		})
	}
}

func TestKillBetweenAnyTwoCommands(t *testing.T) {
	r := newRig(t)
	// survive kills a call after each of its commands in turn, and repeats it, always from the same files.
	survive := func(call func() error, verify func()) {
		r.sh(".", "rm -rf saved; mkdir saved; cp -Rp repo trees saved")
		for n, killed := 1, true; killed; n++ {
			r.sh(".", "rm -rf repo trees; cp -Rp saved/* .; git -C repo status -s")
			r.allowed = n
			err := call()
			r.allowed, killed = -1, errors.Is(err, errKilled)
			if !killed {
				r.check(err)
			}
			r.check(call())
			verify()
		}
	}
	var w checkout.Worktree
	r.sh(".", "mkdir trees repo/new")
	survive(func() (err error) {
		w, err = r.Add(t.Context(), r.path("repo/new"), r.path("trees/w"))
		return err
	}, func() { same(r, r.sh("trees/w/new", "git status -sb; cat ../b"), "## acpbot/w\nb") })

	r.sh("repo", "echo one >one; git add one; git commit -qm one")
	r.sh("trees/w", "git merge -q --no-ff --no-commit main; echo new >a; echo made >made; rm b")
	r.sh("repo", "echo two >two; git add two; git commit -qm two; echo mine >sub/c")
	survive(func() error {
		_, err := r.Merge(t.Context(), w, "Work")
		return err
	}, func() {
		same(r, r.sh("repo", "cat a made one two sub/c; test ! -e b; git status -s; git -C ../trees/w status -s; git rev-list --count main"), "new\nmade\none\ntwo\nmine\n M sub/c\n5")
	})

	survive(func() error {
		_, err := r.Clear(t.Context(), w, false)
		return err
	}, func() { r.wantGone(w) })
}

func TestKillWithinACommand(t *testing.T) {
	r := newRig(t)
	r.sh("repo", "git worktree add -q --no-checkout --lock --reason initializing -b acpbot/w ../w")
	w := r.add("repo", "w")
	same(r, r.sh("w", "git status -s; cat b"), "b")

	r.sh("w", "echo new >a; echo new >b; echo new >made")
	r.sh("repo", "echo new >a; rm b; echo new >made; touch .git/index.lock")
	_, err := r.Merge(t.Context(), w, "Work")
	same(r, err.Error(), locale.WorktreeLocked.With(r.path("repo/.git/index.lock")).Error())
	r.sh("repo", "rm .git/index.lock")
	same(r, r.merge(w).Files, 3)
	same(r, r.sh("repo", "git status -s; cat a b made"), "new\nnew\nnew")

	r.sh("w", "git worktree lock --reason '"+removing+"' .; rm a")
	_, err = r.Merge(t.Context(), w, "Work")
	r.wantError(err, locale.WorktreeHalfRemoved)
	same(r, r.clear(w, false), checkout.Cleared{})
	r.wantGone(w)
}

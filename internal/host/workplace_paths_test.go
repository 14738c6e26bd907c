package host

import (
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/acpbot/acpbot/internal/host/hosttest/scratch"
	"github.com/acpbot/acpbot/internal/host/isolation"
)

// Whatever the path, and whatever becomes a link between the plan and the act,
// a call touches the file that was shown or none.
func TestServedPathsReachOnlyTheFileThatWasShown(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 6))
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	var reads, writes, stopped int
	for range 400 {
		r := &scratch.Home{T: t}
		r.Dir, _ = follow(t.TempDir())
		for _, name := range []string{"f", "out/f", "work/f", "work/d/f", "work/hidden/f"} {
			r.Write(name, name)
		}
		target := func() string {
			return r.Path(pick(".", "f", "out", "out/f", "out/new", "work", "work/d", "work/f", "work/hidden", "work/hidden/f"))
		}
		link := func(name string) {
			to := target()
			if random.IntN(3) > 0 { // an os.Root follows only relative links
				to, _ = filepath.Rel(filepath.Dir(r.Path(name)), to)
			}
			r.Link(name, to)
		}
		link("work/l")
		link("work/d/l")
		place, err := newWorkplace(r.Path("work"), &workspaces{private: []string{r.Path("work/hidden")}}, isolation.Command{})
		r.Check(err)
		path := place.dir
		for range random.IntN(3) {
			path += "/" + pick("d", "d", "d", "l", "l", "..", ".", "", "new", "hidden", "../out", "../work")
		}
		path += "/" + pick("f", "f", "new", "l")

		readShown, read, errRead := place.PlanRead(path)
		shown, _, write, errWrite := place.PlanWrite(path, "written")
		if swapped := pick("", "work/d", "work/f", "work/d/f", "work/new"); swapped != "" {
			r.Check(os.RemoveAll(r.Path(swapped)))
			link(swapped)
		}
		want := regularFiles(r)
		if errRead == nil {
			if text, err := read(); err == nil {
				reads++
				if text != "work/"+readShown.Path || strings.Contains(text, "hidden") {
					t.Fatalf("%s was shown as %s, but read %s", path, readShown.Path, text)
				}
			}
		}
		if errWrite == nil {
			if !filepath.IsLocal(shown.Path) || strings.HasPrefix(shown.Path, "hidden") {
				t.Fatalf("%s was planned as %s", path, shown.Path)
			}
			if write() == nil {
				writes++
				want[r.Path("work/"+shown.Path)] = "written"
			} else {
				stopped++
			}
		}
		place.close()
		if diff := cmp.Diff(want, regularFiles(r)); diff != "" {
			t.Fatalf("%s was shown as %s (-want +got)\n%s", path, shown.Path, diff)
		}
	}
	if min(reads, writes, stopped) < 20 {
		t.Errorf("too few cases: %d reads, %d writes, %d writes stopped", reads, writes, stopped)
	}
}

func regularFiles(r *scratch.Home) map[string]string {
	files := map[string]string{}
	r.Check(filepath.WalkDir(r.Dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			var text []byte
			text, err = os.ReadFile(path)
			files[path] = string(text)
		}
		return err
	}))
	return files
}

//go:build unix

package snapshot

import (
	"bytes"
	"cmp"
	"context"
	"encoding/gob"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/acpbot/acpbot/internal/locale"
)

const indexFile = "files.index"

// An index is a store's memory of its latest snapshot, which spares the next one reading most files.
type index struct {
	Tree, Notes objectID
	// Files without a blob were beyond the limit on fresh bytes, and stay out until they change.
	Files []file
	// Forced are the paths to which ignore rules were not applied.
	Forced []string
}

// loadIndex returns an empty index if there is no sound one.
func (s *store) loadIndex() (ix index) {
	data, err := os.ReadFile(s.path(indexFile))
	if err != nil || gob.NewDecoder(bytes.NewReader(data)).Decode(&ix) != nil || !ix.Tree.valid() {
		return index{}
	}
	return ix
}

func (s *store) saveIndex(ix index) error {
	var data bytes.Buffer
	if err := gob.NewEncoder(&data).Encode(ix); err != nil {
		return err
	}
	return s.write(indexFile, data.Bytes(), false)
}

// A state is a snapshot that has just been taken.
type state struct {
	tree  objectID
	files []file
	notes notes
}

func byPath(files []file) map[string]*file {
	found := make(map[string]*file, len(files))
	for i := range files {
		found[files[i].Path] = &files[i]
	}
	return found
}

// capture stores the files below root, with the forced paths even if they are ignored.
// A file that has become ignored is held once more, so that a turn cannot hide its own edit.
func (e *Engine) capture(ctx context.Context, s *store, root, top string, forced []string) (state, error) {
	dir, err := openFolder(root)
	if err != nil {
		return state{}, locale.SnapshotUnreadable.With(root, err.Error())
	}
	defer dir.close()

	var last index
	var known map[string]*file
	var loading sync.WaitGroup
	loading.Go(func() {
		last = s.loadIndex()
		known = byPath(last.Files)
	})
	started := time.Now()
	sc, err := e.scan(ctx, s, dir, root, top, forced)
	loading.Wait()
	if err != nil {
		return state{}, err
	}

	fresh := reuse(sc.files, known)
	if hidden := newlyIgnored(known, sc.notes, slices.Concat(forced, last.Forced)); hidden != nil {
		return e.capture(ctx, s, root, top, slices.Concat(forced, hidden))
	}

	tree := s.builder(ctx, last.Tree)
	defer tree.close() //nolint:errcheck // build reports it
	if err := e.readFresh(ctx, dir, fresh, known, started, tree); err != nil {
		return state{}, err
	}
	for path := range known {
		tree.set(filesDir+path, version{})
	}
	for _, f := range sc.files {
		if f.Blob == "" {
			sc.notes.omitted[f.Path] = f.Stamp.mark()
		}
	}
	encoded := sc.notes.encode()
	next := index{Notes: blobID(encoded), Files: sc.files, Forced: forced}
	if next.Notes != last.Notes {
		if err := tree.setNotes(encoded); err != nil {
			return state{}, err
		}
	}
	if next.Tree, err = tree.build(); err != nil {
		if ctx.Err() == nil {
			_ = os.Remove(s.path(indexFile)) // it may name objects that are lost
		}
		return state{}, err
	}
	if len(fresh) > 0 || next.Tree != last.Tree || !slices.Equal(forced, last.Forced) {
		err = s.saveIndex(next)
	}
	return state{next.Tree, sc.files, sc.notes}, err
}

// reuse completes the files that have not changed, and strikes them from known. It returns the others.
func reuse(files []file, known map[string]*file) (fresh []*file) {
	for i := range files {
		f := &files[i]
		if old := known[f.Path]; old != nil && old.Settled && old.Stamp == f.Stamp {
			*f = *old
			delete(known, f.Path)
		} else {
			fresh = append(fresh, f)
		}
	}
	return fresh
}

// newlyIgnored returns the known files that a scan passed over, but for those that have been forced already.
func newlyIgnored(known map[string]*file, scanned notes, forced []string) (paths []string) {
	slices.Sort(forced)
	for path, f := range known {
		if _, was := slices.BinarySearch(forced, path); !was && f.Blob != "" && scanned.markOf(path) == ignoredMark {
			paths = append(paths, path)
		}
	}
	return paths
}

// readFresh reads new and changed files into the tree, and strikes them from known.
func (e *Engine) readFresh(ctx context.Context, root folder, fresh []*file, known map[string]*file, started time.Time, tree *builder) error {
	// Small files come first, so that the limit falls on data rather than on source code.
	slices.SortFunc(fresh, func(a, b *file) int { return cmp.Compare(a.Stamp.Size, b.Stamp.Size) })
	allowance := e.limits.fresh
	for _, f := range fresh {
		if err := ctx.Err(); err != nil {
			return err
		}
		var was version
		if old := known[f.Path]; old != nil {
			was = old.version()
			delete(known, f.Path)
		}
		if allowance -= f.Stamp.Size; allowance < 0 {
			f.Settled = true
		} else if content, err := e.read(root, f); err == nil {
			f.Blob, f.Settled = blobID(content), f.Stamp.settled(started)
			if f.Blob != was.blob {
				if err := tree.addBlob(content); err != nil {
					return err
				}
			}
		}
		if f.version() != was {
			tree.set(filesDir+f.Path, f.version())
		}
	}
	return nil
}

func (e *Engine) read(root folder, f *file) (content []byte, err error) {
	err = root.within(f.Path, func(dir folder, name string) (err error) {
		if f.Stamp.gitMode() == symlink {
			content, err = dir.readLink(name)
		} else {
			content, err = dir.readFile(name, e.limits.file)
		}
		return err
	})
	return content, err
}

//go:build unix

package snapshot

import (
	"context"
	"errors"
	"io/fs"
	"slices"

	"golang.org/x/sys/unix"

	"github.com/acpbot/acpbot/internal/checkout"
	"github.com/acpbot/acpbot/internal/locale"
)

// tempPrefix starts the name of a file that is being restored. Snapshots pass over it.
const tempPrefix = ".acpbot-undo-"

// apply carries out a plan that has been recorded. Each file is written as temp first.
func (p *plan) apply(ctx context.Context, s *store, rootPath, temp string) error {
	root, err := openFolder(rootPath)
	if err != nil {
		return locale.SnapshotUnreadable.With(rootPath, err.Error())
	}
	defer root.close()
	for _, st := range p.removals {
		if err := p.remove(root, st); err != nil {
			return locale.SnapshotNotRestored.With(spell(st.path), locale.Of(err))
		}
	}
	blobs := s.reader(ctx)
	defer blobs.close() //nolint:errcheck // each read was checked
	for _, st := range p.writes {
		content, err := blobs.read(st.goal.blob)
		if err != nil {
			return err
		}
		if err := p.write(root, st, content, temp); err != nil {
			return locale.SnapshotNotRestored.With(spell(st.path), locale.Of(err))
		}
	}
	return nil
}

// remove deletes a file, and the directories that this empties unless they used to be empty.
func (p *plan) remove(root folder, st step) error {
	if st.found != nil {
		err := root.within(st.path, func(dir folder, name string) error {
			if err := st.verify(dir, name); err != nil {
				return err
			}
			return unix.Unlinkat(int(dir), name, 0)
		})
		if err != nil {
			return err
		}
	}
	for dir := range checkout.Parents(st.path) {
		if p.notes.empty[dir] {
			break
		}
		if err := root.within(dir, folder.removeDir); err != nil && !errors.Is(err, fs.ErrNotExist) {
			break
		}
	}
	return nil
}

func (p *plan) write(root folder, st step, content []byte, temp string) error {
	for _, path := range slices.Backward(slices.Collect(checkout.Parents(st.path))) {
		err := root.within(path, func(dir folder, name string) error {
			return unix.Mkdirat(int(dir), name, p.notes.perm(path, executable)|0o700)
		})
		if err != nil && !errors.Is(err, fs.ErrExist) {
			return err
		}
	}
	return root.within(st.path, func(dir folder, name string) (err error) {
		discard := func() { _ = unix.Unlinkat(int(dir), temp, 0) }
		discard() // an interrupted attempt may have left it
		defer discard()
		if st.goal.mode == symlink {
			err = unix.Symlinkat(string(content), int(dir), temp)
		} else {
			err = dir.createFile(temp, content, p.notes.perm(st.path, st.goal.mode))
		}
		if err != nil {
			return err
		}
		dir.removeEmptyTree(name)
		if err := st.verify(dir, name); err != nil {
			return err
		}
		return unix.Renameat(int(dir), temp, int(dir), name)
	})
}

// verify makes sure that what is about to be replaced is what the snapshot holds.
func (st step) verify(dir folder, name string) error {
	now, err := dir.stat(name)
	if st.found == nil && errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	if st.found != nil {
		now.Changed = st.found.Stamp.Changed // replacing another of its hard links moves this
		if now == st.found.Stamp {
			return nil
		}
	}
	return locale.SnapshotFileBusy
}

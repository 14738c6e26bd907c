//go:build unix

package snapshot

import (
	"bytes"
	"context"
	"errors"
	"maps"
	"os"
	"os/exec"
	"slices"

	"github.com/acpbot/acpbot/internal/checkout"
)

// A step brings one path to a version.
type step struct {
	path string
	// found is the file that is there, if any.
	found *file
	goal  version
	// merged is the content if it is new to the store.
	merged []byte
}

// A plan is all that a reversal will do.
type plan struct {
	removals, writes []step
	conflicts        []string
	// notes describe the intended state.
	notes notes
}

// plan works out how to take back a delta's changes from the present state.
func (s *store) plan(ctx context.Context, d delta, now state) (*plan, error) {
	p := &plan{notes: notes{omitted: now.notes.omitted, perms: maps.Clone(now.notes.perms), empty: d.before.empty}}
	blobs := s.reader(ctx)
	defer blobs.close() //nolint:errcheck // each read was checked
	present := byPath(now.files)
	for _, c := range d.changes {
		st := step{path: c.path, found: present[c.path], goal: c.before}
		var current version
		if st.found != nil {
			current = st.found.version()
		}
		clean := !now.notes.omits(c.path)
		if clean && current != c.after && current != c.before {
			var err error
			if clean, err = s.merge(ctx, blobs, c, current, &st); err != nil {
				return nil, err
			}
		}
		switch {
		case !clean:
			p.conflicts = append(p.conflicts, spell(c.path))
		case !st.goal.exists(): // even if it is gone, since an interrupted reversal may have left its directory
			p.removals = append(p.removals, st)
		case st.goal != current:
			p.writes = append(p.writes, st)
		}
	}
	p.findObstacles(present)
	p.choosePerms(d.before)
	slices.Sort(p.conflicts)
	return p, nil
}

// findObstacles adds the conflicts in which a file and a directory would need the same name.
func (p *plan) findObstacles(staying map[string]*file) {
	for _, st := range p.removals {
		delete(staying, st.path)
	}
	occupied := map[string]bool{}
	for _, path := range slices.AppendSeq(slices.Collect(maps.Keys(staying)), maps.Keys(p.notes.omitted)) {
		for dir := range checkout.Parents(path) {
			occupied[dir] = true
		}
	}
	for _, st := range p.writes {
		blocked := occupied[st.path]
		for dir := range checkout.Parents(st.path) {
			blocked = blocked || staying[dir] != nil
		}
		if blocked {
			p.conflicts = append(p.conflicts, spell(st.path))
		}
	}
}

// choosePerms gives what is recreated its old permissions. Other files keep theirs, but for the right to run.
func (p *plan) choosePerms(old notes) {
	for _, st := range p.writes {
		perm := old.perm(st.path, st.goal.mode)
		switch {
		case st.found == nil || !st.found.version().regular():
			for dir := range checkout.Parents(st.path) {
				p.notes.setPerm(dir, executable, old.perm(dir, executable))
			}
		case st.found.version().mode == st.goal.mode:
			perm = st.found.Stamp.perm()
		default:
			perm = st.found.Stamp.perm()&^0o111 | perm&0o111
		}
		p.notes.setPerm(st.path, st.goal.mode, perm)
	}
}

// merge takes a change out of a file that has changed again since, and reports whether it could.
func (s *store) merge(ctx context.Context, blobs reader, c change, current version, st *step) (bool, error) {
	if !current.regular() || !c.before.regular() || !c.after.regular() {
		return false, nil
	}
	if c.before.mode == c.after.mode {
		st.goal.mode = current.mode
	}
	if c.before.blob == c.after.blob {
		st.goal.blob = current.blob
		return true, nil
	}
	if current.blob == c.after.blob || current.blob == c.before.blob {
		return true, nil
	}
	args := []string{"merge-file", "--stdout", "merge-current", "merge-base", "merge-other"}
	for i, blob := range []objectID{current.blob, c.after.blob, c.before.blob} {
		content, err := blobs.read(blob)
		if err != nil || bytes.IndexByte(content, 0) >= 0 {
			return false, err
		}
		if err := s.write(args[2+i], content, false); err != nil {
			return false, err
		}
		defer os.Remove(s.path(args[2+i])) //nolint:errcheck // the next merge replaces it
	}
	merged, err := s.run(ctx, nil, args...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() > 0 && exit.ExitCode() < 128 {
		return false, nil // the number of conflicts
	}
	st.goal.blob, st.merged = blobID(merged), append([]byte{}, merged...)
	return err == nil, err
}

// record stores the intended state.
func (p *plan) record(tree *builder) (objectID, error) {
	defer tree.close() //nolint:errcheck // build reports it
	for _, st := range slices.Concat(p.removals, p.writes) {
		if st.merged != nil {
			if err := tree.addBlob(st.merged); err != nil {
				return "", err
			}
		}
		if st.found != nil || st.goal.exists() {
			tree.set(filesDir+st.path, st.goal)
		}
	}
	if err := tree.setNotes(p.notes.encode()); err != nil {
		return "", err
	}
	return tree.build()
}

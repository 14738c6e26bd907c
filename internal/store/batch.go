package store

import (
	"fmt"
)

// A Batch is a list of writes that succeed or fail together. The zero value is empty.
type Batch struct {
	writes []write
	after  []func()
}

type write struct {
	query string
	args  []any
	// changed, if not nil, learns whether any row was.
	changed *bool
}

func (b *Batch) exec(query string, args ...any) {
	b.writes = append(b.writes, write{query: query, args: args})
}

// try is exec with a result, which is valid once it has run.
func (b *Batch) try(query string, args ...any) (changed *bool) {
	changed = new(bool)
	b.writes = append(b.writes, write{query, args, changed})
	return changed
}

// After has Commit call f once the batch is on disk.
func (b *Batch) After(f func()) { b.after = append(b.after, f) }

// Empty reports whether committing b would do nothing.
func (b *Batch) Empty() bool { return len(b.writes) == 0 && len(b.after) == 0 }

// Take moves the contents of other to the end of b.
func (b *Batch) Take(other *Batch) {
	b.writes = append(b.writes, other.writes...)
	b.after = append(b.after, other.after...)
	*other = Batch{}
}

// Commit writes b durably and empties it. While the disk is full or failing, it waits.
func (s *Store) Commit(b *Batch) error {
	taken := *b
	*b = Batch{}
	if len(taken.writes) > 0 {
		if err := s.writer.submit(taken.writes, nil)(); err != nil {
			return fmt.Errorf("writing to the database: %w", err)
		}
	}
	for _, f := range taken.after {
		f()
	}
	return nil
}

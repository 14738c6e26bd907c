package store

import (
	"database/sql"
	"database/sql/driver"
	"encoding/json"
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

// encoded is a column's value, or the error that prevented it, which then fails the commit.
type encoded struct {
	data []byte
	err  error
}

func (e encoded) Value() (driver.Value, error) { return e.data, e.err }

// asJSON encodes at once, so that the caller may go on to change v.
func asJSON(v any) encoded {
	data, err := json.Marshal(v)
	return encoded{data, err}
}

// fromJSON scans a column into the value that into points to.
type fromJSON struct{ into any }

func (j fromJSON) Scan(column any) error {
	data, _ := column.([]byte)
	return json.Unmarshal(data, j.into)
}

// list runs a query, and scans each row into the fields that columns picks from a new T.
func list[T any](db *sql.DB, columns func(*T) []any, query string, args ...any) ([]T, error) {
	rows, err := db.Query(query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var all []T
	for rows.Next() {
		var row T
		if err := rows.Scan(columns(&row)...); err != nil {
			return nil, err
		}
		all = append(all, row)
	}
	return all, rows.Err()
}

// only is the columns function for a query with one column.
func only[T any](v *T) []any { return []any{v} }

package store

import (
	"cmp"
	"database/sql"
	"database/sql/driver"
	"encoding/json"
	"time"
)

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

// fromMillis scans Unix milliseconds, and leaves the time zero for NULL.
type fromMillis struct{ into *time.Time }

func (m fromMillis) Scan(column any) error {
	if millis, known := column.(int64); known {
		*m.into = time.UnixMilli(millis)
	}
	return nil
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

// first returns the first of some rows, or [ErrNotFound].
func first[T any](rows []T, err error) (row T, _ error) {
	if len(rows) == 0 {
		return row, cmp.Or(err, ErrNotFound)
	}
	return rows[0], err
}

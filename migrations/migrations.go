// Package migrations holds the database schema as numbered SQL files.
// A released file never changes: the next change gets the next number.
package migrations

import "embed"

// Files holds every migration.
//
//go:embed *.sql
var Files embed.FS

//go:build !linux

package rig

import "testing"

// Uncache skips the test.
func Uncache(tb testing.TB, _ string) { tb.Skip("only Linux can drop a file from its cache") }

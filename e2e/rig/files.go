package rig

import (
	"os"
	"path/filepath"
)

// Path returns the absolute form of a path that may be relative to the workspace.
func (b *Bot) Path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(b.Workspace, name)
}

// WriteFile writes the file at [Bot.Path], making its directories.
func (b *Bot) WriteFile(name, text string) {
	b.tb.Helper()
	check(b.tb, os.MkdirAll(filepath.Dir(b.Path(name)), 0o700))
	check(b.tb, os.WriteFile(b.Path(name), []byte(text), 0o600))
}

// ReadFile returns the text of the file at [Bot.Path].
func (b *Bot) ReadFile(name string) string {
	b.tb.Helper()
	data, err := os.ReadFile(b.Path(name))
	check(b.tb, err)
	return string(data)
}

// WantFile checks what the file at [Bot.Path] holds now.
func (b *Bot) WantFile(name, want string) {
	b.tb.Helper()
	if got := b.ReadFile(name); got != want {
		b.tb.Fatalf("%s holds %q, want %q", name, got, want)
	}
}

// WantNoFile checks that nothing is at [Bot.Path] now.
func (b *Bot) WantNoFile(name string) {
	b.tb.Helper()
	if _, err := os.Lstat(b.Path(name)); !os.IsNotExist(err) {
		b.tb.Fatalf("%s exists, or cannot be checked (error: %v)", name, err)
	}
}

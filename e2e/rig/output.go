package rig

import (
	"regexp"
	"strings"
	"sync"
)

// A Buffer can be read while a process writes to it.
type Buffer struct {
	mu   sync.Mutex
	text strings.Builder
}

func (b *Buffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.Write(p)
}

func (b *Buffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.String()
}

// Output returns all that the daemon has written to stdout and stderr, over all its runs.
func (b *Bot) Output() string { return b.output.String() }

// WantOutput waits until [Bot.Output] matches a regular expression, and returns the last match with its groups.
func (b *Bot) WantOutput(pattern string) []string {
	b.tb.Helper()
	re := regexp.MustCompile(pattern)
	var matches [][]string
	b.poll("output that matches "+pattern, func() bool {
		matches = re.FindAllStringSubmatch(b.Output(), -1)
		return matches != nil
	})
	return matches[len(matches)-1]
}

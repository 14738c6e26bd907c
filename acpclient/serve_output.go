package acpclient

import (
	"strings"
	"sync"
	"unicode/utf8"
)

// maxTerminalOutput bounds what a terminal keeps, in bytes, whatever the harness asks for.
const maxTerminalOutput = 1 << 20

// A terminalOutput keeps the end of what a command writes.
type terminalOutput struct {
	limit int

	mu      sync.Mutex
	kept    []byte
	dropped bool
}

func newTerminalOutput(limit *uint64) *terminalOutput {
	if limit == nil {
		return &terminalOutput{limit: maxTerminalOutput}
	}
	return &terminalOutput{limit: int(min(*limit, maxTerminalOutput))}
}

func (o *terminalOutput) Write(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	// The margin is for a broken character at each end. Waiting for twice as much keeps the cost linear.
	room := o.limit + 2*utf8.UTFMax
	if o.kept = append(o.kept, p...); len(o.kept) > 2*room {
		from := len(o.kept) - room
		for end := from + utf8.UTFMax - 1; from < end && !utf8.RuneStart(o.kept[from]); {
			from++
		}
		o.kept, o.dropped = append(o.kept[:0], o.kept[from:]...), true
	}
	return len(p), nil
}

// text returns valid UTF-8 within the limit. Until the command has ended, half a character waits for its rest.
func (o *terminalOutput) text(ended bool) (text string, truncated bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	end := len(o.kept)
	for i := max(0, end-utf8.UTFMax+1); !ended && i < end; i++ {
		if !utf8.FullRune(o.kept[i:]) {
			end = i
		}
	}
	text = strings.ToValidUTF8(string(o.kept[:end]), string(utf8.RuneError))
	over := max(0, len(text)-o.limit)
	return strings.ToValidUTF8(text[over:], ""), o.dropped || over > 0
}

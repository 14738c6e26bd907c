package cli

import (
	"bytes"
	"fmt"
	"os"
	"strings"
	"unicode"
	"unicode/utf8"
)

// printable spells out the characters with which a text could command a terminal, or hide a part of itself.
func printable(text string) string {
	return spellOut(strings.ReplaceAll(text, "\r\n", "\n"), "⟨U+%04X⟩")
}

func spellOut(text, format string) string {
	var b strings.Builder
	for _, r := range text {
		if r != '\n' && r != '\t' && unicode.In(r, unicode.Cc, unicode.Bidi_Control) {
			fmt.Fprintf(&b, format, r)
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

// coloured marks the lines of a diff, where a terminal shows them.
func (c *Console) coloured(text string) string {
	if !isTerminal(c.Err) || os.Getenv("NO_COLOR") != "" || os.Getenv("TERM") == "dumb" {
		return text
	}
	const red, green, plain = "\x1b[31m", "\x1b[32m", "\x1b[0m"
	lines, inDiff := strings.Split(text, "\n"), false
	for i, line := range lines {
		switch {
		case strings.HasPrefix(line, "@@"):
			inDiff = true
		case inDiff && strings.HasPrefix(line, "+"):
			lines[i] = green + line + plain
		case inDiff && strings.HasPrefix(line, "-"):
			lines[i] = red + line + plain
		}
	}
	return strings.Join(lines, "\n")
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func isText(data []byte) bool { return utf8.Valid(data) && !bytes.Contains(data, []byte{0}) }

package markdown

import (
	"strings"
	"unicode/utf16"

	"github.com/rivo/uniseg"
)

// Units returns the length of text in UTF-16 units, which is how most platforms count.
func Units(text string) int {
	n := 0
	for _, r := range text {
		n += utf16.RuneLen(r)
	}
	return n
}

// Shorten returns plain text as valid UTF-8 of at most limit units, with an ellipsis if it was cut.
func Shorten(text string, limit int) string {
	text = strings.ToValidUTF8(text, "\uFFFD")
	if Units(text) <= limit {
		return text
	}
	for rest, state := text, -1; ; {
		character, after, _, next := uniseg.FirstGraphemeClusterInString(rest, state)
		if limit -= Units(character); limit < 1 {
			return text[:len(text)-len(rest)] + "…"
		}
		rest, state = after, next
	}
}

package transport

import (
	"cmp"
	"strings"
	"unicode"

	"github.com/acpbot/acpbot/internal/markdown"
)

// Label returns text that a platform takes as a name: one line, never empty, and within a limit of UTF-16 units.
func Label(text string, limit int) string {
	return markdown.Shorten(cmp.Or(strings.Join(strings.Fields(text), " "), "…"), limit)
}

// AfterMention drops the punctuation and space that part an opening mention from the rest of a message.
func AfterMention(rest string) string {
	return strings.TrimLeftFunc(strings.TrimLeft(rest, ",:，："), unicode.IsSpace)
}

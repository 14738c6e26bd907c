package feishu

import (
	"html"
	"regexp"
	"strconv"
	"strings"

	"github.com/acpbot/acpbot/internal/markdown"
)

// dialect is the Markdown of cards. Tables are written as code, since a card takes only a few real ones.
type dialect struct{ markdown.Writer }

var cardMarkdown = dialect{markdown.Writer{Text: escape, Code: guardCode}}

func (*adapter) Render(source string) []string { return markdown.Render(source, cardMarkdown) }

// Fits counts the bytes that markup takes as JSON inside a JSON string.
func (dialect) Fits(markup string) bool {
	size := 0
	for _, r := range markup {
		switch {
		case r == '"', r == '\\':
			size += 4
		case r == '\n', r == '\t':
			size += 3
		case r < ' ', r == '\u2028', r == '\u2029':
			size += 7
		default:
			size += len(string(r))
		}
	}
	return size <= maxMarkupBytes
}

// escape writes marks as character references, which is the only escape that cards document.
func escape(text string) string {
	var b strings.Builder
	b.Grow(len(text))
	digits := true
	for _, r := range text {
		// Only at the start of a line can the second set open a list or underline a heading.
		if strings.ContainsRune("\\`*_~[]<>&|#\r", r) || digits && strings.ContainsRune("-+=.):", r) {
			b.WriteString("&#" + strconv.Itoa(int(r)) + ";")
		} else {
			b.WriteRune(r)
		}
		digits = digits && (r == ' ' || '0' <= r && r <= '9')
	}
	return b.String()
}

var (
	reference  = regexp.MustCompile(`&#\d+;`)
	mentionTag = regexp.MustCompile(`(?i)<(at\s)`)
)

func unescape(markup string) string {
	return reference.ReplaceAllStringFunc(markup, html.UnescapeString)
}

// guardCode breaks mention tags, so that no ping depends on where Feishu thinks that code ends.
func guardCode(code string) string { return mentionTag.ReplaceAllString(code, "<\u200b$1") }

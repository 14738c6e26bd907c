// Package markdown turns Markdown into chat messages. It parses a text once into flat
// blocks of styled spans, cuts those to size, and has a platform's [Dialect] write them.
//
// The syntax is GitHub's, read the way a chat needs it: a single newline breaks the
// line, and raw HTML and link definitions are ordinary text.
package markdown

import "strings"

// A Dialect is one platform's markup.
type Dialect interface {
	// Write returns the markup of one message, in which all text stays text: it must
	// ping no one. It is called on trial cuts too, and must not keep its argument.
	Write(blocks []Block) string
	// Fits reports whether the platform takes a result of Write as one message.
	// There must be room for one character with a link of [MaxLink] bytes.
	Fits(markup string) bool
}

// MaxLink is the longest [Span.Link]. A longer address is shown as text.
const MaxLink = 1024

// A Block is a run of whole lines, or the part of one that falls in a message.
// Blocks do not nest: a list item is prose that begins with its indent and marker.
type Block struct {
	Kind   Kind
	Quoted bool
	// Gap is set if a blank line, and not just a line break, comes before the block.
	Gap bool
	// Language names the syntax of a code block, if known. It needs no escaping.
	Language string
	// Text is the text of all the spans. It is never empty.
	Text  string
	Spans []Span
}

// Kind is what a block holds.
type Kind uint8

// The kinds of block.
const (
	Prose Kind = iota
	Heading
	CodeBlock
	// Table is unstyled rows of cells between pipes, aligned for a fixed-width font.
	Table
)

// A Span is text in one style.
type Span struct {
	Text  string
	Style Style
	// Link is empty, or an HTTP or HTTPS address.
	Link string
}

// Style is a set of inline styles.
type Style uint8

// The inline styles.
const (
	Bold Style = 1 << iota
	Italic
	Struck
	Monospace
)

// Render returns source in a dialect, as pieces that each fit one message. Blank
// text gives no pieces. The cost is linear in the length of source.
//
// Each piece is filled before the next begins, so appending to source changes only
// the last piece, unless it gives earlier text a new meaning, as a closing ** does.
func Render(source string, dialect Dialect) []string {
	source = strings.ToValidUTF8(source, "\uFFFD")
	if isPlain(source) {
		text := strings.TrimRight(source, " ")
		if markup := dialect.Write([]Block{{Text: text, Spans: []Span{{Text: text}}}}); dialect.Fits(markup) {
			return []string{markup}
		}
	}
	return split(flatten(source), dialect)
}

// isPlain recognises a line that needs no parser.
func isPlain(source string) bool {
	return source != "" && 'A' <= source[0] && source[0] <= 'z' &&
		!strings.ContainsAny(source, "\\`*_~[<&/\x00\t\r\n") && !strings.Contains(source, "www.")
}

package markdown

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Writer is the Write half of a [Dialect] whose markup is much like Markdown.
type Writer struct {
	// Text escapes prose, one line or less at a time. It may build on [Escape].
	Text func(text string) string
	// Code, if set, guards the text of code spans and code blocks.
	Code func(text string) string
	// Link, if set, writes a link in place of [label](address). Both come escaped.
	Link func(label, address string) string
	// Table, if set, writes a table in place of a code block.
	Table func(rows string) string
}

// spacer is invisible, and neither space nor punctuation. It keeps marks apart
// that would merge, and makes them count where they would be taken for text.
const spacer = "\u200b"

var addressEscaper = strings.NewReplacer(
	"(", "%28", ")", "%29", "<", "%3C", ">", "%3E", `\`, "%5C", "`", "%60", `"`, "%22", "|", "%7C")

// Write implements part of [Dialect]. Headings are written as bold lines.
func (w Writer) Write(blocks []Block) string {
	var b strings.Builder
	for i, block := range blocks {
		if i > 0 {
			b.WriteByte('\n')
			// Without a blank line, a quote would take in what follows it.
			if block.Gap || blocks[i-1].Quoted && !block.Quoted {
				b.WriteByte('\n')
			}
		}
		markup := w.block(block)
		if block.Quoted {
			markup = "> " + strings.ReplaceAll(markup, "\n", "\n> ")
		}
		b.WriteString(markup)
	}
	return b.String()
}

func (w Writer) block(block Block) string {
	switch {
	case block.Kind == Table && w.Table != nil:
		return w.Table(block.Text)
	case block.Kind == Table, block.Kind == CodeBlock:
		return Fence(block.Language, w.code(block.Text))
	}
	var out []byte
	rest := block.Text
	for _, span := range block.Spans {
		if block.Kind == Heading {
			span.Style |= Bold
		}
		for line := range strings.Lines(span.Text) {
			rest = rest[len(line):]
			out = w.appendLine(out, Span{line, span.Style, span.Link}, rest)
		}
	}
	return string(out)
}

// appendLine writes a span that ends with its line at the latest. rest is the text after it.
func (w Writer) appendLine(out []byte, span Span, rest string) []byte {
	indented := strings.TrimRightFunc(span.Text, unicode.IsSpace)
	text := strings.TrimLeftFunc(indented, unicode.IsSpace)
	before, after := indented[:len(indented)-len(text)], span.Text[len(indented):]
	if text == "" {
		before = strings.TrimSuffix(after, "\n")
		after = after[len(before):]
	}
	if (len(out) == 0 || out[len(out)-1] == '\n') && (len(before) > 3 || strings.Contains(before, "\t")) {
		out = append(out, spacer...) // A deep indent would open a code block.
	}
	out = append(out, before...)
	if text != "" {
		last, _ := utf8.DecodeLastRune(out)
		next, _ := utf8.DecodeRuneInString(after + rest[:min(len(rest), 1)])
		span.Text = text
		markup := w.inline(span, len(out) > 0 && !unicode.IsSpace(last), after+rest[:min(len(rest), 1)] != "" && !unicode.IsSpace(next))
		if strings.ContainsRune("*~`!", last) && strings.ContainsRune("*~`[", rune(markup[0])) {
			out = append(out, spacer...)
		}
		out = append(out, markup...)
	}
	return append(out, after...)
}

// inline writes a span with no space at its ends, given whether it touches other text there.
func (w Writer) inline(span Span, touchesLeft, touchesRight bool) string {
	var markup string
	if span.Style&Monospace != 0 {
		markup = Code(w.code(span.Text))
	} else {
		markup = w.Text(span.Text)
	}
	if address := addressEscaper.Replace(span.Link); address != "" && w.Link != nil {
		markup = w.Link(markup, address)
	} else if address != "" {
		markup = "[" + markup + "](" + address + ")"
	}
	stars := ""
	if span.Style&Bold != 0 {
		stars = "**"
	}
	if span.Style&Italic != 0 {
		stars += "*"
	}
	if span.Style&Struck != 0 {
		markup = enclose(markup, "~~", touchesLeft, touchesRight)
	}
	if stars != "" {
		markup = enclose(markup, stars, touchesLeft, touchesRight)
	}
	return markup
}

// enclose puts marks around markup. Between a word and punctuation they would not count.
func enclose(markup, marks string, touchesLeft, touchesRight bool) string {
	if first, _ := utf8.DecodeRuneInString(markup); touchesLeft && !isWordly(first) {
		markup = spacer + markup
	}
	if last, _ := utf8.DecodeLastRuneInString(markup); touchesRight && !isWordly(last) {
		markup += spacer
	}
	return marks + markup + marks
}

func isWordly(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func (w Writer) code(text string) string {
	if w.Code == nil {
		return text
	}
	return w.Code(text)
}

package markdown

import (
	"html"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	gfm "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/text"
)

// HTML returns source as markup that a page can trust: it runs nothing and loads nothing.
// A piece ends with the line in which it reaches size characters, or else at twice that.
// Blank text gives no pieces. The cost is linear in the length of source.
func HTML(source string, size int) []string {
	source = cleaner.Replace(strings.ToValidUTF8(source, "\uFFFD"))
	w := htmlWriter{source: []byte(source), size: size}
	w.children(syntax.Parse(text.NewReader(w.source)))
	w.cut()
	return w.pieces
}

// An htmlWriter knows which elements are open, and so can cut anywhere.
type htmlWriter struct {
	source []byte
	size   int
	pieces []string
	piece  strings.Builder
	// length counts the characters that the piece shows.
	length int
	// The start tags of open[:written] are in the piece. The others wait for content.
	open    []element
	written int
	linked  bool
}

type element struct{ name, attributes string }

var plainElements = map[ast.NodeKind]string{
	ast.KindParagraph: "p", ast.KindBlockquote: "blockquote",
	gfm.KindStrikethrough: "del", gfm.KindTable: "table", gfm.KindTableHeader: "tr", gfm.KindTableRow: "tr",
}

func (w *htmlWriter) children(parent ast.Node) {
	for n := parent.FirstChild(); n != nil; n = n.NextSibling() {
		w.node(n)
	}
}

func (w *htmlWriter) node(node ast.Node) {
	content := func() { w.children(node) }
	switch n := node.(type) {
	case *ast.Text:
		w.text(unescape(n.Value(w.source)))
		if n.SoftLineBreak() || n.HardLineBreak() {
			w.markup("<br>")
			w.endLine()
		}
	case *ast.CodeSpan:
		w.within("code", "", func() {
			for c := n.FirstChild(); c != nil; c = c.NextSibling() {
				if t, ok := c.(*ast.Text); ok {
					w.text(strings.ReplaceAll(string(t.Value(w.source)), "\n", " "))
				}
			}
		})
	case *ast.Emphasis:
		w.within([]string{"em", "strong"}[n.Level-1], "", content)
	case *ast.Link:
		w.labelled(n, n.Destination)
	case *ast.Image:
		w.labelled(n, n.Destination)
	case *ast.AutoLink:
		address := string(n.URL(w.source))
		if n.AutoLinkType == ast.AutoLinkEmail {
			address = "mailto:" + address
		}
		label := string(n.Label(w.source))
		if !isLinkable(address) && n.Protocol == nil && !strings.HasPrefix(label, "http") {
			label = "<" + label + ">" // most likely code, as in Vec<io::Error>
		}
		w.link(address, func() { w.text(label) })
	case *gfm.TaskCheckBox:
		w.text(boxOf(n))
	case *ast.Heading:
		w.within("h"+strconv.Itoa(n.Level), "", content)
	case *ast.ThematicBreak:
		w.markup("<hr>")
	case *ast.List:
		w.list(n)
	case *ast.CodeBlock, *ast.FencedCodeBlock:
		w.code(codeOf(n, w.source))
	case *gfm.TableCell:
		name := "td"
		if n.Parent().Kind() == gfm.KindTableHeader {
			name = "th"
		}
		w.within(name, "", func() { w.markup(""); content() })
		return // a row stays whole
	default:
		if name, ok := plainElements[n.Kind()]; ok {
			w.within(name, "", content)
		} else {
			content()
		}
	}
	if node.Type() == ast.TypeBlock {
		w.endLine()
	}
}

func (w *htmlWriter) list(list *ast.List) {
	name := "ul"
	if list.IsOrdered() {
		name = "ol"
	}
	w.within(name, "", func() {
		for item, number := list.FirstChild(), list.Start; item != nil; item, number = item.NextSibling(), number+1 {
			value := ""
			if list.IsOrdered() {
				value = ` value="` + strconv.Itoa(number) + `"` // the count outlasts a cut
			}
			w.within("li", value, func() { w.markup(""); w.children(item) })
		}
	})
}

func (w *htmlWriter) code(language, code string) {
	lines, isDiff := slices.Collect(strings.Lines(code)), language == "diff"
	class := ""
	if isDiff {
		class = ` class="language-diff"`
	}
	w.within("pre", "", func() {
		w.within("code", class, func() {
			for i, line := range lines {
				if isDiff {
					w.within("span", ` class="`+diffClass(lines, i)+`"`, func() { w.text(line) })
				} else {
					w.text(line)
				}
				w.endLine()
			}
		})
	})
}

// diffClass takes "---" and "+++" for names of files only as a pair, since a removed line may begin with "--".
func diffClass(lines []string, i int) string {
	begins := func(i int, prefix string) bool {
		return 0 <= i && i < len(lines) && strings.HasPrefix(lines[i], prefix)
	}
	namesFiles := func(i int) bool { return begins(i, "--- ") && begins(i+1, "+++ ") && (i == 0 || begins(i+2, "@@")) }
	switch {
	case namesFiles(i), namesFiles(i - 1), begins(i, "diff "), begins(i, "index "):
		return "file"
	case begins(i, "@@"):
		return "hunk"
	case begins(i, "+"):
		return "add"
	case begins(i, "-"):
		return "del"
	}
	return "ctx"
}

// labelled writes a link or an image. An address that cannot be followed is still shown.
func (w *htmlWriter) labelled(n ast.Node, destination []byte) {
	address := unescape(destination)
	linked := w.link(address, func() {
		if w.children(n); !n.HasChildren() {
			w.text(address)
		}
	})
	if !linked && n.HasChildren() && address != "" {
		w.text(" (" + address + ")")
	}
}

func (w *htmlWriter) link(address string, label func()) (linked bool) {
	if w.linked || !isLinkable(address) {
		label()
		return false
	}
	w.linked = true
	w.within("a", ` href="`+html.EscapeString(address)+`" rel="noopener noreferrer"`, label)
	w.linked = false
	return true
}

func isLinkable(address string) bool {
	return isWeb(address) || strings.HasPrefix(address, "mailto:") && len(address) <= MaxLink
}

func (w *htmlWriter) within(name, attributes string, content func()) {
	w.open = append(w.open, element{name, attributes})
	content()
	w.open = w.open[:len(w.open)-1]
	if w.written > len(w.open) {
		w.piece.WriteString("</" + name + ">")
		w.written--
	}
}

func (w *htmlWriter) markup(markup string) {
	for _, e := range w.open[w.written:] {
		w.piece.WriteString("<" + e.name + e.attributes + ">")
	}
	w.written = len(w.open)
	w.piece.WriteString(markup)
}

func (w *htmlWriter) text(text string) {
	for text != "" {
		if w.length/2 >= w.size {
			w.cut()
		}
		end := 0
		for ; end < len(text) && w.length/2 < w.size; w.length++ {
			_, width := utf8.DecodeRuneInString(text[end:])
			end += width
		}
		w.markup(html.EscapeString(text[:end]))
		text = text[end:]
	}
}

func (w *htmlWriter) endLine() {
	if w.length >= w.size {
		w.cut()
	}
}

func (w *htmlWriter) cut() {
	for _, e := range slices.Backward(w.open[:w.written]) {
		w.piece.WriteString("</" + e.name + ">")
	}
	if w.piece.Len() > 0 {
		w.pieces = append(w.pieces, w.piece.String())
	}
	w.piece.Reset()
	w.length, w.written = 0, 0
}

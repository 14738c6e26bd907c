package markdown

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/yuin/goldmark/ast"
	gfm "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/text"
)

// blockBreak comes before each block in a document's text, and nowhere else.
const blockBreak = "\x00"

// A document is what a reader sees, in a form that can be cut anywhere.
type document struct {
	text   string
	blocks []Block // without their text and spans
	runs   []run
}

// A run is a span by its position in the text.
type run struct {
	start, end, block int
	look
}

type look struct {
	style Style
	link  string
}

// A flattener builds a document from a syntax tree.
type flattener struct {
	document
	source []byte
	out    []byte
	quoted bool
	gap    bool
	// marker holds the markers of list items that have no text yet.
	marker string
	// indent lines text up with that of the list item that it is in.
	indent string
}

var cleaner = strings.NewReplacer("\r\n", "\n", "\r", "\n", blockBreak, "\uFFFD")

func flatten(source string) document {
	f := flattener{source: []byte(cleaner.Replace(source)), out: make([]byte, 0, len(source)+1)}
	f.children(syntax.Parse(text.NewReader(f.source)))
	f.text = string(f.out)
	return f.document
}

func (f *flattener) children(parent ast.Node) {
	for n := parent.FirstChild(); n != nil; n = n.NextSibling() {
		f.gap = f.gap || n.HasBlankPreviousLines()
		f.block(n)
	}
}

func (f *flattener) block(node ast.Node) {
	switch n := node.(type) {
	case *ast.Blockquote:
		outer := f.quoted
		f.quoted = true
		f.children(n)
		f.quoted = outer
	case *ast.List:
		f.list(n)
	case *ast.FencedCodeBlock, *ast.CodeBlock:
		language, code := codeOf(n, f.source)
		f.begin(Block{Kind: CodeBlock, Language: language})
		f.write(strings.TrimRight(code, "\n"), look{})
	case *gfm.Table:
		f.gap = true
		f.begin(Block{Kind: Table})
		f.table(n)
	case *ast.ThematicBreak:
		f.begin(Block{})
		f.write("———", look{})
	case *ast.Heading:
		f.begin(Block{Kind: Heading})
		f.inlines(n, look{})
	default:
		f.begin(Block{})
		f.inlines(n, look{})
	}
}

func (f *flattener) list(list *ast.List) {
	outer, number := f.indent, list.Start
	for item := list.FirstChild(); item != nil; item = item.NextSibling() {
		f.marker = cmp.Or(f.marker, outer)
		if list.IsOrdered() {
			f.marker += strconv.Itoa(number) + string(list.Marker) + " "
			number++
		}
		if box := checkBox(item); box != "" {
			f.marker += box
		} else if !list.IsOrdered() {
			f.marker += "• "
		}
		f.indent = outer + "   "
		f.gap = f.gap || item.HasBlankPreviousLines()
		f.children(item)
		if f.marker != "" {
			f.begin(Block{})
		}
	}
	f.indent = outer
}

// checkBox returns the marker of a task, or nothing for any other item.
func checkBox(item ast.Node) string {
	if !item.HasChildren() {
		return ""
	}
	if box, ok := item.FirstChild().FirstChild().(*gfm.TaskCheckBox); ok {
		return boxOf(box)
	}
	return ""
}

// begin starts a block, with the marker or indent that is due.
func (f *flattener) begin(block Block) {
	fixedWidth := block.Kind == CodeBlock || block.Kind == Table
	if fixedWidth && f.marker != "" {
		f.begin(Block{})
	}
	block.Quoted, block.Gap = f.quoted, f.gap
	f.blocks = append(f.blocks, block)
	f.out = append(f.out, blockBreak...)
	if !fixedWidth {
		f.write(cmp.Or(f.marker, f.indent), look{})
	}
	f.marker, f.gap = "", false
}

func (f *flattener) write(text string, l look) {
	if text == "" {
		return
	}
	start := len(f.out)
	f.out = append(f.out, text...)
	if last := len(f.runs) - 1; last >= 0 && f.runs[last].end == start && f.runs[last].look == l {
		f.runs[last].end = len(f.out)
		return
	}
	f.runs = append(f.runs, run{start, len(f.out), len(f.blocks) - 1, l})
}

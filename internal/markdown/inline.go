package markdown

import (
	"bytes"
	"strings"

	"github.com/yuin/goldmark/ast"
	gfm "github.com/yuin/goldmark/extension/ast"
)

func (f *flattener) inlines(parent ast.Node, l look) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		switch n := node.(type) {
		case *ast.Text:
			if n.IsRaw() {
				f.write(strings.ReplaceAll(string(n.Value(f.source)), "\n", " "), l)
				continue
			}
			f.write(unescape(n.Value(f.source)), l)
			if n.SoftLineBreak() || n.HardLineBreak() {
				f.write("\n"+f.indent, l)
			}
		case *ast.CodeSpan:
			f.inlines(n, l.with(Monospace))
		case *ast.Emphasis:
			if n.Level == 1 {
				f.inlines(n, l.with(Italic))
			} else {
				f.inlines(n, l.with(Bold))
			}
		case *gfm.Strikethrough:
			f.inlines(n, l.with(Struck))
		case *ast.Link:
			f.link(n, unescape(n.Destination), unescape(n.Title), l)
		case *ast.Image:
			f.link(n, unescape(n.Destination), unescape(n.Title), l)
		case *ast.AutoLink:
			if address := string(n.URL(f.source)); isWeb(address) {
				f.write(string(n.Label(f.source)), look{l.style, address})
			} else if n.Protocol == nil && !bytes.HasPrefix(n.Label(f.source), []byte("http")) {
				f.write("<"+address+">", l) // Most likely code, as in Vec<io::Error>.
			} else {
				f.write(string(n.Label(f.source)), l)
			}
		}
	}
}

func (l look) with(style Style) look { return look{l.style | style, l.link} }

// link spells out an address that cannot be a link: a file's path, or a tg:// mention.
func (f *flattener) link(label ast.Node, address, title string, l look) {
	start, inner := len(f.out), l
	linked := l.link == "" && f.blocks[len(f.blocks)-1].Kind != Table && isWeb(address)
	if linked {
		inner.link = address
	}
	f.inlines(label, inner)
	switch shown := f.out[start:]; {
	case len(bytes.TrimSpace(shown)) == 0:
		f.write(address, inner)
	case !linked && address != "" && address != string(shown):
		f.aside(address, l, Monospace)
	}
	if title != "" {
		f.aside(title, l, Italic)
	}
}

func (f *flattener) aside(text string, l look, style Style) {
	f.write(" (", l)
	f.write(text, l.with(style))
	f.write(")", l)
}

package markdown

import (
	"unicode"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// unspacedEmphasis makes **注意：**文本 bold. CommonMark wants a space outside a mark
// that has punctuation inside it, and Chinese and Japanese are written without spaces.
type unspacedEmphasis struct{ parser.InlineParser }

func (e unspacedEmphasis) Parse(parent ast.Node, block text.Reader, pc parser.Context) ast.Node {
	before := block.PrecendingCharacter()
	node := e.InlineParser.Parse(parent, block, pc)
	mark, ok := node.(*parser.Delimiter)
	rest, _ := block.PeekLine()
	// A single star between such words is more often a wildcard or a product.
	if !ok || mark.Char != '*' || mark.OriginalLength < 2 || len(rest) == 0 {
		return node
	}
	after := util.ToRune(rest, 0)
	if !unicode.IsSpace(before) && !unicode.IsSpace(after) && (isUnspaced(before) || isUnspaced(after)) {
		mark.CanOpen, mark.CanClose = true, true
	}
	return node
}

func isUnspaced(r rune) bool {
	return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana) ||
		'\u3001' <= r && r <= '\u303f' || '\uff01' <= r && r <= '\uff65' // their punctuation
}

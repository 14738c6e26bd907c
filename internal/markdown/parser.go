package markdown

import (
	"bytes"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// goldmark's cost is quadratic in each of these. Past them, markup is read as text.
const (
	maxDepth   = 16  // quotes, lists and items within each other
	maxMarks   = 500 // inline marks of one kind in one block
	maxColumns = 32
)

var syntax = parser.NewParser(
	parser.WithBlockParsers(inOrder(
		parser.NewSetextHeadingParser(),
		parser.NewThematicBreakParser(),
		shallow{parser.NewListParser()},
		parser.NewListItemParser(),
		parser.NewCodeBlockParser(),
		parser.NewATXHeadingParser(),
		parser.NewFencedCodeBlockParser(),
		shallow{parser.NewBlockquoteParser()},
		parser.NewParagraphParser(),
	)...),
	parser.WithInlineParsers(inOrder(
		ration(extension.NewTaskCheckBoxParser()),
		ration(parser.NewCodeSpanParser()),
		ration(parser.NewLinkParser()),
		ration(parser.NewAutoLinkParser()),
		ration(unspacedEmphasis{parser.NewEmphasisParser()}),
		ration(extension.NewStrikethroughParser()),
		webLinks{ration(extension.NewLinkifyParser())},
	)...),
	parser.WithParagraphTransformers(inOrder(wholeTables{extension.NewTableParagraphTransformer()})...),
)

func inOrder(parsers ...any) []util.PrioritizedValue {
	values := make([]util.PrioritizedValue, len(parsers))
	for i, p := range parsers {
		values[i] = util.Prioritized(p, i)
	}
	return values
}

// shallow opens no container below maxDepth.
type shallow struct{ parser.BlockParser }

func (s shallow) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	depth := 0
	for n := parent; n != nil; n = n.Parent() {
		depth++
	}
	if depth > maxDepth {
		return nil, parser.NoChildren
	}
	return s.BlockParser.Open(parent, reader, pc)
}

// rationed tries its parser at most maxMarks times in a block.
type rationed struct {
	parser.InlineParser
	tries parser.ContextKey
}

func ration(p parser.InlineParser) rationed { return rationed{p, parser.NewContextKey()} }

func (r rationed) Parse(parent ast.Node, block text.Reader, pc parser.Context) ast.Node {
	tries, _ := pc.Get(r.tries).(int)
	if tries == maxMarks {
		return nil
	}
	pc.Set(r.tries, tries+1)
	return r.InlineParser.Parse(parent, block, pc)
}

func (r rationed) CloseBlock(parent ast.Node, block text.Reader, pc parser.Context) {
	pc.Set(r.tries, nil)
	if closer, ok := r.InlineParser.(parser.CloseBlocker); ok {
		closer.CloseBlock(parent, block, pc)
	}
}

// webLinks links bare web addresses only: git@host is no mail address.
type webLinks struct{ rationed }

func (w webLinks) Parse(parent ast.Node, block text.Reader, pc parser.Context) ast.Node {
	line, _ := block.PeekLine()
	word := line[:min(len(line), MaxLink)]
	if len(word) > 0 && bytes.IndexByte(w.Trigger(), word[0]) >= 0 {
		word = word[1:]
	}
	if !bytes.HasPrefix(word, []byte("http")) && !bytes.HasPrefix(word, []byte("www.")) {
		return nil
	}
	// A link would end at an escape, and so lead to the wrong place.
	if word, _, _ = bytes.Cut(word, []byte(" ")); bytes.IndexByte(word, '\\') >= 0 {
		return nil
	}
	return w.rationed.Parse(parent, block, pc)
}

// wholeTables leaves a table as prose if a row has more cells than the head, which
// would be dropped, or if filling out its short rows would multiply its size.
type wholeTables struct{ parser.ParagraphTransformer }

func (w wholeTables) Transform(node *ast.Paragraph, reader text.Reader, pc parser.Context) {
	columns, size, ruled := maxColumns, 0, false
	for i := range node.Lines().Len() {
		line := node.Lines().At(i)
		size += line.Len()
		row := bytes.TrimPrefix(bytes.TrimSpace(line.Value(reader.Source())), []byte("|"))
		row = bytes.TrimSuffix(row, []byte("|"))
		cells := 1 + bytes.Count(row, []byte("|")) - bytes.Count(row, []byte(`\|`))
		if cells > columns {
			return
		}
		if len(bytes.Trim(row, "|-: \t")) == 0 {
			columns, ruled = cells, true
		}
	}
	if ruled && columns*node.Lines().Len() <= size {
		w.ParagraphTransformer.Transform(node, reader, pc)
	}
}

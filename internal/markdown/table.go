package markdown

import (
	"slices"
	"strings"

	"github.com/rivo/uniseg"
	gfm "github.com/yuin/goldmark/extension/ast"
)

const (
	// Only the first rows set the widths, so that later ones cannot move what was sent.
	measuredRows = 16
	maxCellWidth = 32
)

func (f *flattener) table(table *gfm.Table) {
	rows := f.cells(table)
	widths := make([]int, len(table.Alignments))
	for _, row := range rows[:min(len(rows), measuredRows)] {
		for i, cell := range row {
			widths[i] = min(max(widths[i], uniseg.StringWidth(cell), 1), maxCellWidth)
		}
	}
	rule := make([]string, len(widths))
	for i, width := range widths {
		rule[i] = strings.Repeat("-", width)
	}
	for n, row := range slices.Insert(rows, 1, rule) {
		for i, cell := range row {
			padding := strings.Repeat(" ", max(0, widths[i]-uniseg.StringWidth(cell)))
			if table.Alignments[i] == gfm.AlignRight {
				row[i] = padding + cell
			} else {
				row[i] = cell + padding
			}
		}
		if n > 0 {
			f.write("\n", look{})
		}
		f.write(strings.TrimRight(strings.Join(row, " | "), " "), look{})
	}
}

// cells returns the text of each cell, by row.
func (f *flattener) cells(table *gfm.Table) [][]string {
	var rows [][]string
	scratch := flattener{source: f.source, document: document{blocks: []Block{{Kind: Table}}}}
	for row := table.FirstChild(); row != nil; row = row.NextSibling() {
		var cells []string
		for cell := row.FirstChild(); cell != nil; cell = cell.NextSibling() {
			scratch.out, scratch.runs = scratch.out[:0], scratch.runs[:0]
			scratch.inlines(cell, look{})
			// In a table, a pipe is escaped even within code.
			cells = append(cells, strings.ReplaceAll(string(scratch.out), `\|`, "|"))
		}
		rows = append(rows, cells)
	}
	return rows
}

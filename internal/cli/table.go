package cli

import (
	"fmt"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/acpbot/acpbot/internal/locale"
)

func printTable[Row any](c *Console, heading locale.Phrase, rows []Row, cells func(Row) []string) error {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, heading.Plain(c.Language))
	for _, row := range rows {
		line := cells(row)
		for i, cell := range line {
			line[i] = printable(oneLine(cell))
		}
		fmt.Fprintln(table, strings.Join(line, "\t"))
	}
	if err := table.Flush(); err != nil {
		return err
	}
	return c.Print(append([]Row{}, rows...), text.String()) // no rows are [], and not null
}

func moment(t time.Time) string {
	if t.IsZero() {
		return "-"
	}
	return t.Local().Format(time.DateTime)
}

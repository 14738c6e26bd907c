package markdown_test

import (
	"testing"

	"github.com/acpbot/acpbot/internal/markdown"
	"github.com/acpbot/acpbot/internal/markdown/markdowntest"
)

type rewritten struct{ markdown.Writer }

func (rewritten) Fits(markup string) bool { return len(markup) <= 4000 }

func TestWriterKeepsStyles(t *testing.T) {
	for source, want := range map[string]string{
		"# T\n*a* ~~b~~ **`c`** 2 * 3": "**T**\n*a* ~~b~~ **`c`** 2 \\* 3",
		"> a\n> b\n\n```go\nx\n```":    "> a\n> b\n\n```go\nx\n```",
		"**a\nb**":                     "**a**\n**b**",
		"[a](<https://b.c/(d)>)":       "[a](https://b.c/%28d%29)",
	} {
		if got := markdown.Render(source, rewritten{markdown.Writer{Text: markdown.Escape}}); len(got) != 1 || got[0] != want {
			t.Errorf("%q gives %q, want %q", source, got, want)
		}
	}
}

func TestWrittenMarkdownReadsTheSame(t *testing.T) {
	writer := markdown.Writer{Text: markdown.Escape}
	markdowntest.Run(t, rewritten{writer}, func(piece string) (string, []string, error) {
		return markdowntest.Shown(piece), nil, nil
	})
}

package markdown_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/acpbot/acpbot/internal/markdown"
	"github.com/acpbot/acpbot/internal/markdown/markdowntest"
)

func whole(source string) string {
	return strings.Join(markdown.Render(source, markdowntest.Plain{}), "")
}

func TestReadsAsAChatDoes(t *testing.T) {
	for source, want := range map[string]string{
		"one\r\ntwo\n\n\nthree":                 "one\ntwo\n\nthree",
		"Vec<T> and Box<io::Error>":             "Vec<T> and Box<io::Error>",
		"<div>\n*x*\n</div>":                    "<div>\nx\n</div>",
		"[1]: https://example.com":              "[1]: https://example.com",
		`\&amp; &amp; &#65; &nope; a\b`:         `&amp; & A &nope; a\b`,
		"- a\n  b\n  - c\n\n- [x] d\n- [ ] e":   "• a\n   b\n   • c\n\n☑ d\n☐ e",
		"7. a\n7. b\n   ```\n   c\n   ```":      "7. a\n8. b\nc",
		"[main](src/main.go) ![](http://a.b/c)": "main (src/main.go) http://a.b/c",
		"```1:2:a.go\nx\n```":                   "1:2:a.go\nx",
		"a|n\n-|-:\n汉字|1\n`\\|`|22":             "a    |  n\n---- | --\n汉字 |  1\n|    | 22",
		"a|b\n-|-\n1|2|3":                       "a|b\n-|-\n1|2|3",
	} {
		if got := whole(source); got != want {
			t.Errorf("%q reads\n%q, want\n%q", source, got, want)
		}
	}
}

func TestBlankGivesNoPieces(t *testing.T) {
	for _, source := range []string{"", " \n\t", "\u3000", "```\n \n```", "#", ">"} {
		if got := markdown.Render(source, markdowntest.Plain{}); len(got) > 0 {
			t.Errorf("%q gives %q", source, got)
		}
	}
}

func TestCutsAtTheBestBoundary(t *testing.T) {
	for source, want := range map[string][]string{
		"first of them\n\nb\nc d e f g h":     {"first of them", "b\nc d e f g h"},
		"first of them\nb c d e f g h":        {"first of them", "b c d e f g h"},
		"a\n\nsome words that overflow":       {"a\n\nsome words that", "overflow"},
		"```\nfirst of them\n    second\n```": {"first of them", "    second"},
		"0123456789012345678e\u0301x":         {"0123456789012345678", "e\u0301x"},
		"01234567890123456👩\u200d💻":           {"01234567890123456", "👩\u200d💻"},
	} {
		if got := markdown.Render(source, markdowntest.Plain{Limit: 20}); !slices.Equal(got, want) {
			t.Errorf("%q gives %q, want %q", source, got, want)
		}
	}
}

func TestSplitsWithinTheLimit(t *testing.T) {
	const limit = 300
	markdowntest.Run(t, markdowntest.Plain{Limit: limit}, func(piece string) (string, []string, error) {
		if units := markdown.Units(piece); units > limit {
			return "", nil, fmt.Errorf("%d units", units)
		}
		return piece, nil, nil
	})
}

// everything also writes what a platform keeps out of sight.
type everything struct{ markdowntest.Plain }

func (everything) Write(blocks []markdown.Block) string {
	var b strings.Builder
	for _, block := range blocks {
		b.WriteString(" " + block.Text)
		for _, span := range block.Spans {
			b.WriteString(" " + span.Link)
		}
	}
	return b.String()
}

func TestParsingLosesNoWord(t *testing.T) {
	markdowntest.Check(t, func(t *rapid.T) {
		source := markdowntest.Source().Draw(t, "source")
		got := strings.Join(markdown.Render(source, everything{}), "")
		if strings.Count(got, markdowntest.Word) < strings.Count(source, markdowntest.Word) {
			t.Fatalf("words are missing from %q", got)
		}
	})
}

func TestEarlierPiecesStopChanging(t *testing.T) {
	dialect := markdowntest.Plain{Limit: 100}
	words := rapid.SampledFrom([]string{"word ", "汉字", "😀", "x", " **bold** ", "\nline", "\n\nblock", "\n- item", "\n```\ncode"})
	markdowntest.Check(t, func(t *rapid.T) {
		parts := rapid.SliceOfN(words, 100, 400).Draw(t, "parts")
		early := markdown.Render(strings.Join(parts[:rapid.IntRange(1, len(parts)).Draw(t, "cut")], ""), dialect)
		late := markdown.Render(strings.Join(parts, ""), dialect)
		if settled := max(0, len(early)-1); len(late) < settled || !slices.Equal(early[:settled], late[:settled]) {
			t.Fatalf("%q became\n%q", early, late)
		}
	})
}

func TestPlainLinesReadAsIfParsed(t *testing.T) {
	markdowntest.Check(t, func(t *rapid.T) {
		line := rapid.StringMatching(`[a-zA-Z\[^]([a-z ]{1,4}|[ -~]|www\.a\.com|汉){0,8}`).Draw(t, "line")
		if quick, parsed := markdown.Render(line, everything{}), markdown.Render("\n"+line, everything{}); !slices.Equal(quick, parsed) {
			t.Fatalf("got %q, want %q", quick, parsed)
		}
	})
}

func TestQuotedTextStaysText(t *testing.T) {
	markdowntest.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(rapid.StringMatching(`[[:punct:]]|[a1 \n]|https://a\.com/|&lt;`), 0, 12).Draw(t, "text"), "")
		for _, source := range []string{markdown.Escape(text), markdown.Code(text), markdown.Fence("", text)} {
			if got := whole(source); markdowntest.Ink(got) != markdowntest.Ink(text) {
				t.Fatalf("%q reads %q", source, got)
			}
		}
	})
}

func TestShorten(t *testing.T) {
	for text, want := range map[string]string{"abcd": "abcd", "abcde": "abc…", "ab😀c": "ab…", "a\xff": "a\uFFFD"} {
		if got := markdown.Shorten(text, 4); got != want {
			t.Errorf("Shorten(%q, 4) = %q, want %q", text, got, want)
		}
	}
}

// BenchmarkHostile shows linear cost: each input's MB/s should be alike at both sizes.
func BenchmarkHostile(b *testing.B) {
	for _, c := range []struct{ name, head, unit string }{
		{"quotes", "", ">"},
		{"lists", "", "- + "},
		{"items", "", "- a\n\n"},
		{"blank-items", "- - - - a", "\n"},
		{"brackets", "", "["},
		{"open-links", "", "[a]("},
		{"angles", "", "<a"},
		{"emphasis", "", "*a_ "},
		{"snake", "", "a_"},
		{"ticks", "", "\\``"},
		{"lines", "", "a\n"},
		{"addresses", "", "(http://a"},
		{"entities", "", "&a"},
		{"rows", strings.Repeat("a|", 30) + "\n" + strings.Repeat("-|", 30) + "\n", "a\n"},
		{"rules", "a|b|c\n", ":|:\n"},
		{"tables", "", "a|b\n-|-\n`\\|`|c\n\n"},
		{"accents", "a", "\u0301"},
	} {
		for _, size := range []int{32 << 10, 256 << 10} {
			source := c.head + strings.Repeat(c.unit, size/len(c.unit))
			b.Run(fmt.Sprintf("%s/%dKiB", c.name, size>>10), func(b *testing.B) {
				b.SetBytes(int64(len(source)))
				for b.Loop() {
					markdown.Render(source, markdowntest.Plain{Limit: 4096})
				}
			})
		}
	}
}

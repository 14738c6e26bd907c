package markdowntest

import (
	"html"
	"regexp"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
)

var (
	gitHub = goldmark.New(goldmark.WithExtensions(extension.Strikethrough, extension.Table))
	tag    = regexp.MustCompile(`<[^>]*>`)
)

// Shown returns the text that a standard reader of Markdown shows. It drops raw HTML.
func Shown(markup string) string {
	var page strings.Builder
	_ = gitHub.Convert([]byte(markup), &page) // A Builder takes everything.
	text := tag.ReplaceAllString(strings.ReplaceAll(page.String(), "</p>\n", "\n\n"), "")
	return strings.Trim(html.UnescapeString(text), "\n")
}

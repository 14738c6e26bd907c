package discord

import (
	"slices"
	"strings"

	"github.com/acpbot/acpbot/internal/markdown"
)

func (*adapter) Render(source string) []string { return markdown.Render(source, dialect{}) }

// dialect is the Markdown of Discord's messages. What keeps it from pinging is allowed_mentions.
type dialect struct{}

func (dialect) Write(blocks []markdown.Block) string {
	blocks = slices.Clone(blocks)
	for i, b := range blocks {
		// Discord does not document code within a quote, whose marks might show in it.
		blocks[i].Quoted = b.Quoted && b.Kind != markdown.CodeBlock && b.Kind != markdown.Table
	}
	return markdown.Writer{Text: escapeProse, Code: separateTicks, Link: link}.Write(blocks)
}

func (dialect) Fits(markup string) bool {
	return len(markup) <= maxMarkup || markdown.Units(markup) <= maxMarkup
}

// escapeProse also breaks up bare addresses, within which Discord would show the escapes.
func escapeProse(text string) string {
	return strings.ReplaceAll(markdown.Escape(text), "://", `\://`)
}

// separateTicks keeps code from ending early: Discord has no fence longer than three backticks.
func separateTicks(code string) string {
	for strings.Contains(code, "``") {
		code = strings.ReplaceAll(code, "``", "`\u200b`")
	}
	return code
}

// link writes an address that is its own label as such, since Discord masks no link with one.
func link(label, address string) string {
	if label == escapeProse(address) {
		return "<" + address + ">"
	}
	return "[" + label + "](" + address + ")"
}

// plain returns one message's markup in which all text stays text.
func plain(text string) string {
	lines := strings.Split(markdown.Shorten(text, maxContent/2), "\n") // An escape at most doubles it.
	for i, line := range lines {
		lines[i] = escapeProse(line)
	}
	return strings.Join(lines, "\n")
}

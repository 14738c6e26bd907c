package slack

import (
	"strings"

	"github.com/acpbot/acpbot/internal/markdown"
)

func (*adapter) Render(source string) []string { return markdown.Render(source, dialect{}) }

// dialect is the Markdown of Slack's markdown blocks and streams.
type dialect struct{}

func (dialect) Write(blocks []markdown.Block) string {
	return markdown.Writer{Text: escapeProse, Code: disarm}.Write(blocks)
}

func (dialect) Fits(markup string) bool {
	return len(markup) <= maxMarkdown || markdown.Units(markup) <= maxMarkdown
}

const wordJoiner = "\u2060"

var (
	entities   = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")
	unentities = strings.NewReplacer("&amp;", "&", "&lt;", "<", "&gt;", ">")
	// Slack documents entities for its three control characters. Whatever looks like
	// an address is broken up, since only a link that we wrote is kept out of streams.
	prose = strings.NewReplacer(`\\`, `\\`, `\&`, "&amp;", `\<`, "&lt;", `\>`, "&gt;", "://", `\://`, "www.", `www\.`,
		"@here", "@"+wordJoiner+"here", "@channel", "@"+wordJoiner+"channel", "@everyone", "@"+wordJoiner+"everyone")
	mentions = strings.NewReplacer("<@", "<"+wordJoiner+"@", "<!here", "<"+wordJoiner+"!here", "<!channel", "<"+wordJoiner+"!channel",
		"<!everyone", "<"+wordJoiner+"!everyone", "<!group", "<"+wordJoiner+"!group", "<!subteam", "<"+wordJoiner+"!subteam")
)

func escapeProse(text string) string { return prose.Replace(markdown.Escape(text)) }

// disarm breaks up mentions in code, where an entity would show as it is written.
func disarm(code string) string { return mentions.Replace(code) }

// previewLength is about what a notification shows.
const previewLength = 150

var unmark = strings.NewReplacer(`\\`, `\`, `\*`, "*", "\\`", "`", `\`, "", "*", "", "`", "", "://", ":"+wordJoiner+"//")

// preview returns the opening of markup as escaped plain text, for notifications.
func preview(markup string) string {
	opening := markup[:min(len(markup), 8*previewLength)]
	return entities.Replace(markdown.Shorten(unentities.Replace(unmark.Replace(opening)), previewLength))
}

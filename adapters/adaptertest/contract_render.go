package adaptertest

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/acpbot/acpbot/chat"
)

// show sends Markdown in a new chat, checks that it is inert, and returns the text of each message.
func (c *trial) show(markdown string) []string {
	c.Helper()
	var texts []string
	to := c.sim.Group()
	for _, piece := range c.adapter.Render(markdown) {
		if _, err := c.adapter.Send(c.Context(), to, chat.Part{Key: c.key(), Text: piece}); err != nil {
			c.Fatalf("%.300q was refused: %v", markdown, err)
		}
	}
	for _, m := range c.seen.Chat(to).Answers() {
		if len(m.Pings)+len(m.Previews) > 0 {
			c.Errorf("%.300q pings %q and unfurls %q", markdown, m.Pings, m.Previews)
		}
		texts = append(texts, m.Text)
	}
	if violations := c.seen.TakeViolations(); len(violations) > 0 {
		c.Fatalf("%.300q was refused: %q", markdown, violations)
	}
	return texts
}

func blankRendersNothing(c *trial) {
	for _, blank := range []string{"", " ", "\n\t\r\n"} {
		want(c, fmt.Sprintf("pieces of %q", blank), len(c.adapter.Render(blank)), 0)
	}
}

func textStaysText(c *trial) {
	for markdown, visible := range map[string]string{
		"Vec<T> & **bold [x](y** z)":      "Vec<T> & ",
		"<b>not bold</b>":                 "<b>not bold</b>",
		"<div>\nblock\n</div>":            "<div>\nblock\n</div>",
		"`a &amp; <i>`":                   "a &amp; <i>",
		"```\n</code></pre> **a**\n```":   "</code></pre> **a**",
		"| a | b |\n|---|---|\n| 1<2 | x": "1<2",
		"snake_case_name, 2 * 3":          "snake_case_name, 2 * 3",
	} {
		if got := strings.Join(c.show(markdown), "\n"); !strings.Contains(got, visible) {
			c.Errorf("%q shows as %q, want %q in it", markdown, got, visible)
		}
	}
}

func renderedTextIsInert(c *trial) {
	id := string(c.sim.UserID(Admin))
	for _, markdown := range []string{
		"@everyone @here @admin", "**@admin**", "@**admin**", "&#64;admin", `\@admin`, "# @admin", "> @admin",
		"<!channel> <@" + id + `> <at user_id="all"></at>`,
		"[you](tg://user?id=" + id + ")", "<tg://user?id=" + id + ">",
		"/acp close", "try /**close**",
		"https://example.com/a and [b](https://example.com/b)",
	} {
		want(c, "messages for "+markdown, len(c.show(markdown)), 1)
	}
}

func longTextArrivesWhole(c *trial) {
	var lines []string
	for i := range c.adapter.Limits().Text / 5 {
		lines = append(lines, fmt.Sprintf("行%d😀<&>", i))
	}
	body := strings.Join(lines, "\n")
	for _, markdown := range []string{body, "```go\n" + body + "\n```", "**" + strings.Join(lines, " ") + "x**", strings.Join(lines, "")} {
		// Each line must show once and in order, wherever the splits fall.
		got := strings.Join(strings.Fields(strings.Join(c.show(markdown), "")), "")
		if strings.TrimSuffix(got, "x") != strings.Join(lines, "") {
			c.Errorf("%.20q… did not arrive whole: %d bytes, %.60q…", markdown, len(got), got)
		}
	}
}

func statedLimitFits(c *trial) {
	const fence = "```\n%s\n```"
	for _, filler := range []string{"x", "&", "中"} {
		code := strings.Repeat(filler, c.adapter.Limits().Text-len(fence)+len("%s"))
		want(c, "messages for a full block of "+filler, len(c.show(fmt.Sprintf(fence, code))), 1)
	}
}

func anyMarkdownIsAccepted(c *trial) {
	fragments := []string{
		"*", "**", "_", "~~", "`", "```", "```go\n", "\n", "\n\n", " ", "    ", "> ", "- ", "1. ", "- [x] ", "# ", "---", "|", "|-|-|\n",
		"[", "]", "](https://example.com/?a=\"&b)", "![", "<", ">", "&", "&lt;", "&#0;", "<b>", "</pre>", `\`,
		"@", "admin", "/", "word", "中文", "😀", "\x00", "\xff", "\u200b", "\r", strings.Repeat("long ", 300),
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 400 {
		var markdown strings.Builder
		for range 1 + random.IntN(30) {
			markdown.WriteString(fragments[random.IntN(len(fragments))])
		}
		c.show(markdown.String())
	}
}

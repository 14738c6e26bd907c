package slacktest

import (
	"encoding/json"
	"net/url"
	"regexp"
	"slices"

	"github.com/acpbot/acpbot/adapters/adaptertest"
	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/internal/markdown"
	"github.com/acpbot/acpbot/internal/markdown/markdowntest"
)

const errBlocks violation = "invalid_blocks"

// A block is a block or an element of one.
type block struct {
	Type     string      `json:"type"`
	Text     text        `json:"text"`
	Label    text        `json:"label"`
	BlockID  string      `json:"block_id"`
	ActionID string      `json:"action_id"`
	Value    chat.Action `json:"value"`
	Style    chat.Style  `json:"style"`
	Elements []block     `json:"elements"`
	Element  *block      `json:"element"`
}

// A text is a text object, or a bare string.
type text struct {
	Type string `json:"type"`
	Text string `json:"text"`
}

func (t *text) UnmarshalJSON(data []byte) error {
	type fields text
	if data[0] == '"' {
		return json.Unmarshal(data, &t.Text)
	}
	return json.Unmarshal(data, (*fields)(t))
}

func (t text) fits(limit int) bool { return t.Text != "" && markdown.Units(t.Text) <= limit }

var (
	// mention is found in code too, since Slack does not promise otherwise.
	mention = regexp.MustCompile(`<@(\w+)[^>]*>|<!(here|channel|everyone|group|subteam)[^>]*>`)
	address = regexp.MustCompile(`https?://[^\s)]+`)
)

func pings(markup string) (found []string) {
	for _, match := range mention.FindAllStringSubmatch(markup, -1) {
		found = append(found, match[1]+match[2])
	}
	return found
}

func readMarkdown(markup string) adaptertest.Content {
	return adaptertest.Content{Markup: markup, Text: markdowntest.Shown(markup), Pings: pings(markup)}
}

// readContent returns what a message of blocks shows.
func (s *Server) readContent(args url.Values) (c adaptertest.Content, err error) {
	var blocks []block
	switch {
	case len(args.Get("text")) > maxText:
		return c, violation("msg_too_long")
	case json.Unmarshal([]byte(args.Get("blocks")), &blocks) != nil, len(blocks) == 0, len(blocks) > 50:
		return c, errBlocks
	}
	for _, b := range blocks {
		switch {
		case b.Type == "markdown" && s.refuseMarkdown:
			return c, refusal("invalid_blocks")
		case b.Type == "markdown" && b.Text.fits(maxMarkdown) && c.Markup == "":
			c = readMarkdown(b.Text.Text)
		case b.Type == "rich_text" && len(b.Elements) == 1 && len(b.Elements[0].Elements) == 1:
			c.Text += b.Elements[0].Elements[0].Text.Text
		case b.Type == "section" && b.Text.fits(3000) && b.Text.Type == "plain_text":
			c.Text += b.Text.Text
		case b.Type == "section" && b.Text.fits(3000) && b.Text.Type == "mrkdwn":
			c.Text += mention.ReplaceAllString(b.Text.Text, "")
			c.Pings = append(c.Pings, pings(b.Text.Text)...)
		case b.Type == "actions" && len(b.Elements) > 0 && len(b.Elements) <= 25:
			for i, e := range b.Elements {
				if !isButton(e) || slices.ContainsFunc(b.Elements[:i], func(other block) bool { return other.ActionID == e.ActionID }) {
					return c, errBlocks
				}
				c.Buttons = append(c.Buttons, chat.Button{Label: e.Text.Text, Action: e.Value, Style: e.Style})
			}
		default:
			return c, errBlocks
		}
	}
	c.Pings = append(c.Pings, pings(args.Get("text"))...)
	return c, nil
}

func isButton(e block) bool {
	return e.Type == "button" && e.Text.Type == "plain_text" && e.Text.fits(75) && len(e.ActionID) <= 255 && len(e.Value) <= 2000 &&
		slices.Contains([]chat.Style{"", chat.Primary, chat.Danger}, e.Style)
}

// RefuseMarkdown has every markdown block refused, as one that makes too many blocks is.
func (s *Server) RefuseMarkdown() {
	defer s.lock()()
	s.refuseMarkdown = true
}

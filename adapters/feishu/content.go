package feishu

import (
	"cmp"
	"encoding/json"
	"maps"
	"mime"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/acpbot/acpbot/adapters/transport"
	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/internal/markdown"
)

// A mention says who is behind a placeholder in a message's text.
type mention struct {
	Key  string
	ID   openID
	Name string
}

// An openID is a string in the API's answers, and an object in events.
type openID chat.UserID

func (id *openID) UnmarshalJSON(data []byte) error {
	var ids struct {
		OpenID *string `json:"open_id"`
	}
	if ids.OpenID = (*string)(id); data[0] == '{' {
		return json.Unmarshal(data, &ids)
	}
	return json.Unmarshal(data, ids.OpenID)
}

var placeholder = regexp.MustCompile(`@_(?:user_\d+|all\b)`)

// read returns what a person wrote to the bot whose ID is given.
func (m *message) read(bot chat.UserID) (*chat.Message, error) {
	text, attachments, err := m.flatten()
	out := &chat.Message{ID: m.ID, Attachments: attachments}
	for _, named := range m.Mentions {
		out.Mentioned = out.Mentioned || chat.UserID(named.ID) == bot
	}
	if rest := strings.TrimSpace(text); strings.HasPrefix(rest, "@_") {
		key := placeholder.FindString(rest)
		if named, ok := m.mention(key); ok && strings.HasPrefix(rest, key) {
			if out.ForOther = chat.UserID(named.ID) != bot; !out.ForOther {
				text = transport.AfterMention(rest[len(key):])
			}
		}
	}
	if len(m.Mentions) > 0 || strings.Contains(text, "@_all") {
		text = placeholder.ReplaceAllStringFunc(text, func(key string) string {
			if named, ok := m.mention(key); ok {
				return "@" + named.Name
			}
			return key
		})
	}
	out.Text = text
	return out, err
}

func (m *message) mention(key string) (mention, bool) {
	if i := slices.IndexFunc(m.Mentions, func(named mention) bool { return named.Key == key }); i >= 0 {
		return m.Mentions[i], true
	}
	return mention{Name: "all"}, key == "@_all"
}

// flatten returns a message's text, with its placeholders, and its files.
func (m *message) flatten() (string, []chat.Attachment, error) {
	data := []byte(m.Body.Content)
	var c struct {
		resource
		Text string
		Name string `json:"file_name"`
	}
	switch m.Type {
	case "post":
		return flattenPost(m.ID, data)
	case typeCard:
		return flattenCard(data), []chat.Attachment{{}}, nil
	case "text":
		err := json.Unmarshal(data, &c)
		return c.Text, nil, err
	case "image", "file", "media", "audio":
		err := json.Unmarshal(data, &c)
		a := chat.Attachment{Ref: c.ref(m.ID), Name: c.Name, MIME: mime.TypeByExtension(path.Ext(c.Name))}
		switch m.Type {
		case "image":
			a = picture(m.ID, c.resource)
		case "audio":
			a.MIME, a.Voice = "audio/ogg", true
		}
		return "", []chat.Attachment{a}, err
	}
	return "", []chat.Attachment{{}}, nil // a sticker, a location or the like
}

// picture can only guess at the format, which Feishu does not tell.
func picture(in chat.MessageID, r resource) chat.Attachment {
	return chat.Attachment{Ref: r.ref(in), Name: "image.png", MIME: "image/png"}
}

// A post is rich text: paragraphs of tagged runs.
type post struct {
	Title     string
	Content   [][]run
	ContentV2 [][]run `json:"content_v2"`
}

type run struct {
	resource
	Tag, Text, Href, Language string
	Placeholder               string `json:"user_id"`
	Emoji                     string `json:"emoji_type"`
}

func flattenPost(id chat.MessageID, data []byte) (string, []chat.Attachment, error) {
	var p post
	if err := json.Unmarshal(data, &p); err != nil {
		return "", nil, err
	}
	var byLocale map[string]post
	if p.Content == nil && p.ContentV2 == nil && json.Unmarshal(data, &byLocale) == nil && len(byLocale) > 0 {
		p = byLocale[slices.Max(slices.Collect(maps.Keys(byLocale)))]
	}
	if len(p.Content) == 0 {
		p.Content = p.ContentV2
	}
	lines := []string{p.Title}
	var files []chat.Attachment
	for _, paragraph := range p.Content {
		var line strings.Builder
		for _, r := range paragraph {
			switch r.Tag {
			case "img":
				files = append(files, picture(id, r.resource))
			case "media":
				files = append(files, chat.Attachment{Ref: r.ref(id), MIME: "video/mp4"})
			default:
				line.WriteString(r.typed())
			}
		}
		lines = append(lines, line.String())
	}
	return strings.Trim(strings.Join(lines, "\n"), "\n"), files, nil
}

func (r run) typed() string {
	switch r.Tag {
	case "at":
		return r.Placeholder
	case "code_block":
		return markdown.Fence(strings.ToLower(r.Language), r.Text)
	case "emotion":
		return "[" + r.Emoji + "]"
	case "hr":
		return "---"
	case "a":
		if r.Text != "" && r.Text != r.Href {
			return "[" + r.Text + "](" + r.Href + ")"
		}
	}
	return cmp.Or(r.Text, r.Href)
}

// flattenCard returns the text of a card like ours. Other cards have none that can be read.
func flattenCard(data []byte) string {
	var c card
	if json.Unmarshal(data, &c) != nil || len(c.Body.Elements) == 0 {
		return ""
	}
	if text := c.Body.Elements[0].Text; text != nil {
		return text.Content
	}
	return unescape(c.Body.Elements[0].Content)
}

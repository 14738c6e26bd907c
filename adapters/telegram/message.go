package telegram

import (
	"cmp"
	"regexp"
	"strings"
	"unicode/utf16"

	"github.com/go-telegram/bot/models"

	"github.com/acpbot/acpbot/adapters/transport"
	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/internal/markdown"
)

// nearlyFull is the length from which a text may be part of a paste. Clients split at a line or word.
const nearlyFull = 3500

var addressedCommand = regexp.MustCompile(`^(/\w+)@(\w+)(?:[\s\pZ]|$)`)

func readMessage(m *models.Message, me *models.User) *chat.Message {
	message := &chat.Message{
		ID:          idOf[chat.MessageID](m.ID),
		Partial:     m.MediaGroupID != "" || markdown.Units(m.Text) >= nearlyFull,
		Attachments: attachmentsOf(m),
	}
	body := bodyOf(m)
	start := 0
	for _, e := range body.entities {
		if e.Type != models.MessageEntityTypeMention && e.Type != models.MessageEntityTypeTextMention {
			continue
		}
		if e.User != nil && e.User.ID == me.ID || strings.EqualFold(body.between(e.Offset, e.Offset+e.Length), "@"+me.Username) {
			message.Mentioned = true
			if e.Offset == 0 {
				start = e.Length
			}
		} else if e.Offset == 0 {
			message.ForOther = true
		}
	}
	if message.Text = body.typed(start); start > 0 {
		message.Text = transport.AfterMention(message.Text)
	}
	if match := addressedCommand.FindStringSubmatch(message.Text); match != nil {
		if command, name := match[1], match[2]; strings.EqualFold(name, me.Username) {
			message.Text, message.Mentioned = command+message.Text[len(command+"@"+name):], true
		} else {
			message.ForOther = true
		}
	}
	if message.Text == "/start" { // what a client sends when someone first opens the bot
		message.Text = "/acp help"
	}
	// Every message in a topic replies to the topic's opening, if to nothing else.
	if reply := m.ReplyToMessage; reply != nil && reply.ForumTopicCreated == nil {
		message.Quote = bodyOf(reply).typed(0)
		for _, file := range attachmentsOf(reply) {
			if file.Quoted = true; file.Ref != "" {
				message.Attachments = append(message.Attachments, file)
			}
		}
		message.Mentioned = message.Mentioned || reply.From != nil && reply.From.ID == me.ID
	}
	if m.Quote != nil {
		message.Quote = m.Quote.Text
	}
	return message
}

// A body is a text or caption, in the UTF-16 units that its entities count.
type body struct {
	units    []uint16
	entities []models.MessageEntity
}

func bodyOf(m *models.Message) body {
	b := body{utf16.Encode([]rune(cmp.Or(m.Text, m.Caption))), m.Entities}
	if m.Text == "" {
		b.entities = m.CaptionEntities
	}
	return b
}

// between returns nothing for a range that is not in the text.
func (b body) between(from, to int) string {
	if from < 0 || from > to || to > len(b.units) {
		return ""
	}
	return string(utf16.Decode(b.units[from:to]))
}

// typed returns the text from an offset on, with what the client moved into entities put back.
func (b body) typed(from int) string {
	var out strings.Builder
	for _, e := range b.entities {
		text := b.between(e.Offset, e.Offset+e.Length)
		switch isCode := e.Type == models.MessageEntityTypeCode; {
		case text == "" || e.Offset < from:
			continue
		case e.Type == models.MessageEntityTypePre, isCode && strings.Contains(text, "\n"):
			text = markdown.Fence(e.Language, text)
		case isCode:
			text = markdown.Code(text)
		case e.Type == models.MessageEntityTypeTextLink && !strings.HasPrefix(e.URL, formLink):
			text = "[" + text + "](" + e.URL + ")"
		default:
			continue
		}
		out.WriteString(b.between(from, e.Offset) + text)
		from = e.Offset + e.Length
	}
	return out.String() + b.between(from, len(b.units))
}

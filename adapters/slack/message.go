package slack

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/acpbot/acpbot/adapters/transport"
	"github.com/acpbot/acpbot/chat"
)

// A message is the part of Slack's that matters. The SDK's would decode every block, and fail on an odd one.
type message struct {
	Subtype  string        `json:"subtype"`
	User     chat.UserID   `json:"user"`
	BotID    string        `json:"bot_id"`
	Text     string        `json:"text"`
	TS       string        `json:"ts"`
	ThreadTS chat.ThreadID `json:"thread_ts"`
	Files    []file        `json:"files"`
	Shared   []shared      `json:"attachments"`
}

// shared is another message that was forwarded with this one, if it has an author.
type shared struct {
	Author chat.UserID `json:"author_id"`
	Text   string      `json:"text"`
}

func (m message) isFromPerson() bool {
	return m.BotID == "" && m.User != "" && m.User != "USLACKBOT" && m.TS != "" &&
		slices.Contains([]string{"", "file_share", "thread_broadcast", "me_message"}, m.Subtype)
}

// conversation puts the root of a thread in its channel, where it was written.
func conversation(channel chat.ChatID, thread chat.ThreadID, ts string) chat.Conversation {
	if string(thread) == ts {
		thread = ""
	}
	return chat.Conversation{Platform: platform, Chat: channel, Thread: thread}
}

// messageEvent gives a post one ID, whether it comes as a message, as an app_mention or from the history.
func (a *adapter) messageEvent(ctx context.Context, me chat.UserID, channel chat.ChatID, m message) chat.Event {
	in := conversation(channel, m.ThreadTS, m.TS)
	read := a.read(ctx, me, m.Text)
	read.ID = chat.MessageID(m.TS)
	for _, f := range m.Files {
		read.Attachments = append(read.Attachments, f.attachment())
	}
	if i := slices.IndexFunc(m.Shared, func(s shared) bool { return s.Author != "" }); i >= 0 {
		read.Quote = a.typed(ctx, m.Shared[i].Text)
		read.Mentioned = read.Mentioned || m.Shared[i].Author == me
	}
	return chat.Event{
		ID: chat.EventID(string(channel) + "/" + m.TS), Conversation: in, Direct: isDirect(in),
		From: a.user(ctx, m.User), At: timeOf(m.TS), Message: read,
	}
}

func (a *adapter) read(ctx context.Context, me chat.UserID, text string) *chat.Message {
	m := &chat.Message{Mentioned: strings.Contains(text, "<@"+string(me)+">") || strings.Contains(text, "<@"+string(me)+"|")}
	if opening, ok := strings.CutPrefix(strings.TrimSpace(text), "<@"); ok {
		mention, rest, _ := strings.Cut(opening, ">")
		id, _, _ := strings.Cut(mention, "|")
		if m.ForOther = id != string(me); !m.ForOther {
			text = transport.AfterMention(rest)
		}
	}
	// Slack's client keeps a leading slash for its own commands, unless a space comes first.
	if strings.HasPrefix(text, " /") {
		text = text[1:]
	}
	m.Text = a.typed(ctx, text)
	return m
}

// typed undoes Slack's links, mentions and escapes.
func (a *adapter) typed(ctx context.Context, text string) string {
	var b strings.Builder
	for {
		before, rest, _ := strings.Cut(text, "<")
		inside, after, ok := strings.Cut(rest, ">")
		if !ok {
			return unentities.Replace(b.String() + text)
		}
		b.WriteString(before)
		b.WriteString(a.unwrap(ctx, inside))
		text = after
	}
}

// unwrap returns what was typed for the text between angle brackets, still escaped.
func (a *adapter) unwrap(ctx context.Context, inside string) string {
	target, shown, _ := strings.Cut(inside, "|")
	_, address, _ := strings.Cut(target, ":")
	switch {
	case strings.HasPrefix(target, "@"):
		return "@" + cmp.Or(shown, entities.Replace(a.profile(ctx, chat.UserID(target[1:])).name), target[1:])
	case strings.HasPrefix(target, "#"):
		return "#" + cmp.Or(shown, target[1:])
	case strings.HasPrefix(target, "!"):
		return cmp.Or(shown, "@"+target[1:])
	case shown == "" || shown == target:
		return target
	case shown == strings.TrimPrefix(address, "//"), strings.HasPrefix(target, "tel:"):
		return shown // Slack made the link, as it does of main.py.
	}
	return "[" + shown + "](" + target + ")"
}

// timeOf reads a timestamp, which is seconds, a dot and microseconds.
func timeOf(ts string) time.Time {
	whole, fraction, _ := strings.Cut(ts, ".")
	seconds, _ := strconv.ParseInt(whole, 10, 64)
	micros, _ := strconv.ParseInt(fraction, 10, 64)
	return time.Unix(seconds, micros*1000)
}

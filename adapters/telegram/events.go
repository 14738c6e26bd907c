package telegram

import (
	"fmt"
	"strings"
	"time"

	"github.com/go-telegram/bot/models"

	"github.com/acpbot/acpbot/chat"
)

// An update has the kinds that acpbot asks for.
type update struct {
	ID           int64                     `json:"update_id"`
	Message      *models.Message           `json:"message"`
	Click        *click                    `json:"callback_query"`
	MyChatMember *models.ChatMemberUpdated `json:"my_chat_member"`
}

// A click leaves out the text and buttons of its message, which the SDK's type reads several times over.
type click struct {
	ID   string      `json:"id"`
	From models.User `json:"from"`
	Data string      `json:"data"`
	On   struct {
		ID      int         `json:"message_id"`
		Chat    models.Chat `json:"chat"`
		InTopic bool        `json:"is_topic_message"`
		Thread  int         `json:"message_thread_id"`
	} `json:"message"`
}

// eventOf returns the event in an update, if it holds one that the core should see.
func eventOf(update *update, me *models.User) (event chat.Event, ok bool) {
	switch m := update.Message; {
	case m != nil && m.MigrateToChatID != 0:
		return movedEvent(m.Chat.ID, m.MigrateToChatID, m.Date), true
	case m != nil && m.MigrateFromChatID != 0:
		return movedEvent(m.MigrateFromChatID, m.Chat.ID, m.Date), true
	case m != nil:
		event, ok = messageEvent(m, me)
	case update.Click != nil:
		event, ok = clickEvent(update.Click)
	case update.MyChatMember != nil:
		event, ok = removalEvent(update.MyChatMember)
	}
	// Each bot numbers its own updates, and a database can outlast a bot.
	event.ID = chat.EventID(fmt.Sprintf("%d:%d", me.ID, update.ID))
	return event, ok
}

func eventIn(in *models.Chat, from *models.User, at time.Time) chat.Event {
	return chat.Event{
		Conversation: chat.Conversation{Platform: platform, Chat: idOf[chat.ChatID](in.ID)},
		Direct:       in.Type == models.ChatTypePrivate,
		From: chat.User{
			Person:   chat.Person{Platform: platform, ID: idOf[chat.UserID](from.ID)},
			Name:     strings.TrimSpace(from.FirstName + " " + from.LastName),
			Language: from.LanguageCode,
		},
		At: at,
	}
}

func timeOf(date int) time.Time { return time.Unix(int64(date), 0) }

// movedEvent is the same for both chats' notices, so whichever comes first moves the chat.
func movedEvent(from, to int64, date int) chat.Event {
	return chat.Event{
		ID:           chat.EventID(fmt.Sprintf("moved:%d", from)),
		Conversation: chat.Conversation{Platform: platform, Chat: idOf[chat.ChatID](from)},
		At:           timeOf(date),
		Moved:        &chat.Moved{To: idOf[chat.ChatID](to)},
	}
}

func messageEvent(m *models.Message, me *models.User) (chat.Event, bool) {
	// Whoever writes as a channel or an anonymous administrator has no identity to check.
	if m.From == nil || m.From.IsBot || m.SenderChat != nil {
		return chat.Event{}, false
	}
	event := eventIn(&m.Chat, m.From, timeOf(m.Date))
	event.Conversation.Thread, event.Message = topicOf(m.IsTopicMessage, m.MessageThreadID), readMessage(m, me)
	return event, m.Text != "" || m.Caption != "" || attachmentsOf(m) != nil
}

// clickEvent is dated on arrival: a click has no date, and Telegram keeps one only briefly.
func clickEvent(c *click) (chat.Event, bool) {
	event := eventIn(&c.On.Chat, &c.From, time.Now())
	event.Conversation.Thread = topicOf(c.On.InTopic, c.On.Thread)
	event.Click = &chat.Click{Ref: c.ID, Message: idOf[chat.MessageID](c.On.ID), Action: chat.Action(c.Data)}
	return event, c.On.Chat.ID != 0 && !c.From.IsBot
}

func removalEvent(change *models.ChatMemberUpdated) (chat.Event, bool) {
	event := eventIn(&change.Chat, &change.From, timeOf(change.Date))
	event.Deleted = &chat.Deleted{}
	now := change.NewChatMember
	return event, now.Left != nil || now.Banned != nil || now.Restricted != nil && !now.Restricted.IsMember
}

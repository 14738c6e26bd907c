package telegram

import (
	"context"

	"github.com/go-telegram/bot"

	"github.com/acpbot/acpbot/adapters/transport"
	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/internal/locale"
)

// OpenThread opens a topic, which belongs to the chat and not to a message.
func (a *adapter) OpenThread(ctx context.Context, under chat.MessageRef, title string) (chat.Conversation, error) {
	in := under.Conversation
	topic, err := a.api.CreateForumTopic(ctx, &bot.CreateForumTopicParams{ChatID: string(in.Chat), Name: transport.Label(title, maxTopicName)})
	switch {
	case refused(err, "not a forum", "not a supergroup", "FORUM_MISSING"):
		return chat.Conversation{}, &chat.NoThreadsError{Reason: locale.TelegramNoTopics}
	case refused(err, "not enough rights", "CHAT_ADMIN_REQUIRED"):
		return chat.Conversation{}, &chat.NoThreadsError{Reason: locale.TelegramNoTopicRight}
	case err != nil:
		return chat.Conversation{}, a.translate(err)
	}
	in.Thread = idOf[chat.ThreadID](topic.MessageThreadID)
	return in, nil
}

// topicOf returns a message's topic, or nothing for General and for a mere chain of replies.
func topicOf(inTopic bool, thread int) chat.ThreadID {
	if !inTopic {
		return ""
	}
	return idOf[chat.ThreadID](thread)
}

package telegram

import (
	"context"
	"fmt"

	"github.com/go-telegram/bot"
	"github.com/go-telegram/bot/models"

	"github.com/acpbot/acpbot/chat"
)

func (a *adapter) React(ctx context.Context, message chat.MessageRef) error {
	_, err := a.api.SetMessageReaction(ctx, &bot.SetMessageReactionParams{
		ChatID: string(message.Conversation.Chat), MessageID: number(message.ID),
		Reaction: []models.ReactionType{{Type: models.ReactionTypeTypeEmoji, ReactionTypeEmoji: &models.ReactionTypeEmoji{Emoji: "👀"}}},
	})
	if refused(err, "message to react not found") {
		return fmt.Errorf("%w: %w", chat.ErrMessageGone, err)
	}
	return a.translate(err)
}

func (a *adapter) Typing(ctx context.Context, in chat.Conversation) error {
	_, err := a.api.SendChatAction(ctx, &bot.SendChatActionParams{
		ChatID: string(in.Chat), MessageThreadID: number(in.Thread), Action: models.ChatActionTyping,
	})
	return a.translate(err)
}

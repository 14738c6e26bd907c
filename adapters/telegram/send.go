package telegram

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"log/slog"

	"github.com/go-telegram/bot"
	"github.com/go-telegram/bot/models"

	"github.com/acpbot/acpbot/chat"
)

var noPreview = &models.LinkPreviewOptions{IsDisabled: bot.True()}

func (a *adapter) Send(ctx context.Context, to chat.Conversation, part chat.Part) (chat.MessageID, error) {
	if file := part.File; file != nil && (len(file.Data) == 0 || len(file.Data) > maxUploadBytes) {
		return "", fmt.Errorf("%w: %q has %d bytes, and Telegram takes files of 1 byte to 50 MB", chat.ErrRejected, file.Name, len(file.Data))
	}
	sent, err := a.send(ctx, to, part)
	if moved, ok := errors.AsType[*bot.MigrateError](err); ok {
		// The part was addressed before the move was known. Message IDs do not move along.
		to.Chat, part.ReplyTo = idOf[chat.ChatID](moved.MigrateToChatID), ""
		sent, err = a.send(ctx, to, part)
	}
	if err != nil {
		return "", a.translate(err)
	}
	return idOf[chat.MessageID](sent.ID), nil
}

func (a *adapter) send(ctx context.Context, to chat.Conversation, part chat.Part) (sent *models.Message, err error) {
	var reply *models.ReplyParameters
	if part.ReplyTo != "" {
		reply = &models.ReplyParameters{MessageID: number(part.ReplyTo), AllowSendingWithoutReply: true}
	}
	if file := part.File; file != nil && file.Image && len(file.Data) <= maxPhotoBytes {
		sent, err = a.api.SendPhoto(ctx, &bot.SendPhotoParams{
			ChatID: string(to.Chat), MessageThreadID: number(to.Thread),
			Photo:           &models.InputFileUpload{Filename: file.Name, Data: bytes.NewReader(file.Data)},
			ReplyParameters: reply, DisableNotification: part.Quiet,
		})
		// Telegram has many words for a picture that it will not take. A fault of another kind shows again below.
		if !errors.Is(err, bot.ErrorBadRequest) {
			return sent, err
		}
	}
	if part.File != nil {
		return a.api.SendDocument(ctx, &bot.SendDocumentParams{
			ChatID: string(to.Chat), MessageThreadID: number(to.Thread),
			Document:        &models.InputFileUpload{Filename: part.File.Name, Data: bytes.NewReader(part.File.Data)},
			ReplyParameters: reply, DisableNotification: part.Quiet,
		})
	}
	return formatted(a.log, part, func(text string, mode models.ParseMode) (*models.Message, error) {
		return a.api.SendMessage(ctx, &bot.SendMessageParams{
			ChatID: string(to.Chat), MessageThreadID: number(to.Thread),
			Text: text, ParseMode: mode, LinkPreviewOptions: noPreview, ReplyMarkup: keyboard(part.Buttons),
			ReplyParameters: reply, DisableNotification: part.Quiet,
		})
	})
}

func (a *adapter) Edit(ctx context.Context, message chat.MessageRef, part chat.Part) error {
	_, err := formatted(a.log, part, func(text string, mode models.ParseMode) (*models.Message, error) {
		return a.api.EditMessageText(ctx, &bot.EditMessageTextParams{
			ChatID: string(message.Conversation.Chat), MessageID: number(message.ID),
			Text: text, ParseMode: mode, LinkPreviewOptions: noPreview, ReplyMarkup: keyboard(part.Buttons),
		})
	})
	switch {
	case refused(err, "message is not modified"):
		return nil
	case refused(err, "message to edit not found", "message can't be edited", "MESSAGE_ID_INVALID"), bot.IsMigrateError(err):
		return fmt.Errorf("%w: %w", chat.ErrMessageGone, err)
	}
	return a.translate(err)
}

func (a *adapter) Delete(ctx context.Context, message chat.MessageRef) error {
	_, err := a.api.DeleteMessage(ctx, &bot.DeleteMessageParams{ChatID: string(message.Conversation.Chat), MessageID: number(message.ID)})
	if refused(err, "message to delete not found") {
		return nil
	}
	return a.translate(err)
}

func (*adapter) CanStream(to chat.Conversation) bool { return isPrivate(to) }

// Stream shows a draft, which Telegram animates as long as its ID stays the same.
func (a *adapter) Stream(ctx context.Context, to chat.Conversation, _ chat.MessageID, part chat.Part) (chat.MessageID, error) {
	draft := idOf[string](int64(crc32.ChecksumIEEE([]byte(part.Key))>>2) + 1)
	_, err := formatted(a.log, chat.Part{Text: part.Text}, func(text string, mode models.ParseMode) (bool, error) {
		return a.api.SendMessageDraft(ctx, &bot.SendMessageDraftParams{
			ChatID: string(to.Chat), MessageThreadID: number(to.Thread), DraftID: draft, Text: text, ParseMode: mode,
		})
	})
	if errors.Is(err, bot.ErrorNotFound) {
		return "", fmt.Errorf("%w: this Bot API server has no drafts", chat.ErrRejected)
	}
	return "", a.translate(err)
}

// formatted makes a call with a part's HTML, and again with plain text if Telegram refuses the markup.
func formatted[T any](log *slog.Logger, part chat.Part, call func(string, models.ParseMode) (T, error)) (T, error) {
	result, err := call(withBell(part.Text, part.Notify), models.ParseModeHTML)
	if refused(err, "can't parse entities", "ENTITIES_TOO_LONG", "ENTITY_") {
		log.Warn("Telegram refused a message's markup; sending plain text", "error", err)
		return call(plainText(part.Text), "")
	}
	return result, err
}

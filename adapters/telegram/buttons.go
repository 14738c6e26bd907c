package telegram

import (
	"context"
	"strings"

	"github.com/go-telegram/bot"
	"github.com/go-telegram/bot/models"
	"github.com/rivo/uniseg"

	"github.com/acpbot/acpbot/adapters/transport"
	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/internal/markdown"
)

// A row's buttons share a phone's width equally, and a label that overflows is cut off.
const (
	rowWidth   = 32
	rowButtons = 4
)

func keyboard(buttons []chat.Button) models.ReplyMarkup {
	if len(buttons) == 0 {
		return nil
	}
	var rows [][]models.InlineKeyboardButton
	var row []models.InlineKeyboardButton
	widest := 0
	for _, b := range buttons {
		label := transport.Label(b.Label, maxLabel)
		width := uniseg.StringWidth(label)
		if widest = max(widest, width); len(row) == rowButtons || len(row) > 0 && widest*(len(row)+1) > rowWidth {
			rows, row, widest = append(rows, row), nil, width
		}
		row = append(row, models.InlineKeyboardButton{Text: label, CallbackData: string(b.Action), Style: string(b.Style)})
	}
	return &models.InlineKeyboardMarkup{InlineKeyboard: append(rows, row)}
}

func (a *adapter) Toast(ctx context.Context, in chat.Conversation, click chat.Click, text string) error {
	if reply, ok := strings.CutPrefix(click.Ref, replyRef); ok {
		return a.answerReply(ctx, chat.MessageRef{Conversation: in, ID: chat.MessageID(reply)}, text)
	}
	_, err := a.api.AnswerCallbackQuery(ctx, &bot.AnswerCallbackQueryParams{CallbackQueryID: click.Ref, Text: markdown.Shorten(text, maxToast)})
	return a.translate(err)
}

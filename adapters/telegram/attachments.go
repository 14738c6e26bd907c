package telegram

import (
	"context"
	"fmt"
	"io"

	"github.com/go-telegram/bot"
	"github.com/go-telegram/bot/models"

	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/internal/locale"
)

// attachmentsOf describes what a message holds besides text. Content that is no
// file has no Ref; it is listed so that its sender can be told that it was not read.
func attachmentsOf(m *models.Message) []chat.Attachment {
	var a chat.Attachment
	switch {
	case len(m.Photo) > 0:
		largest := m.Photo[len(m.Photo)-1]
		a = chat.Attachment{Ref: largest.FileID, Name: "photo.jpg", MIME: "image/jpeg", Size: int64(largest.FileSize)}
	case m.Document != nil: // An animation is a document too.
		a = chat.Attachment{Ref: m.Document.FileID, Name: m.Document.FileName, MIME: m.Document.MimeType, Size: m.Document.FileSize}
	case m.Voice != nil:
		a = chat.Attachment{Ref: m.Voice.FileID, MIME: m.Voice.MimeType, Size: m.Voice.FileSize, Voice: true}
	case m.Audio != nil:
		a = chat.Attachment{Ref: m.Audio.FileID, Name: m.Audio.FileName, MIME: m.Audio.MimeType, Size: m.Audio.FileSize}
	case m.Video != nil:
		a = chat.Attachment{Ref: m.Video.FileID, Name: m.Video.FileName, MIME: m.Video.MimeType, Size: m.Video.FileSize}
	case m.VideoNote != nil:
		a = chat.Attachment{Ref: m.VideoNote.FileID, MIME: "video/mp4", Size: int64(m.VideoNote.FileSize)}
	case m.Sticker != nil:
		a = chat.Attachment{Ref: m.Sticker.FileID, Name: m.Sticker.Emoji, Size: int64(m.Sticker.FileSize)}
	case m.RichMessage == nil && m.Location == nil && m.Contact == nil && m.Poll == nil && m.Checklist == nil:
		return nil
	}
	return []chat.Attachment{a}
}

// Download leaves the limit on size to the server, since one's own has none.
func (a *adapter) Download(ctx context.Context, attachment chat.Attachment) (io.ReadCloser, error) {
	if attachment.Ref == "" {
		return nil, fmt.Errorf("%w: %w", chat.ErrRejected, locale.TelegramNoFile)
	}
	file, err := a.api.GetFile(ctx, &bot.GetFileParams{FileID: attachment.Ref})
	switch {
	case refused(err, "file is too big"):
		return nil, fmt.Errorf("%w: %w", chat.ErrRejected, locale.TelegramFileTooBig.With(maxDownloadMB))
	case refused(err, "temporarily unavailable"):
		return nil, err
	case err != nil:
		return nil, a.translate(err)
	}
	body, err := a.client.Download(ctx, a.api.FileDownloadLink(file), nil)
	return body, a.translate(err)
}

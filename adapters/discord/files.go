package discord

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"

	"github.com/bwmarrin/discordgo"

	"github.com/acpbot/acpbot/adapters/transport"
	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/internal/locale"
)

// upload leaves it to Discord to decide what is a picture.
func (a *adapter) upload(ctx context.Context, path string, p post, f *chat.File, result any) error {
	if len(f.Data) > maxUploadBytes || f.Name == "" {
		return fmt.Errorf("%w: %q has %d bytes, and a file needs a name and at most 10 MiB", chat.ErrRejected, f.Name, len(f.Data))
	}
	file := &discordgo.File{Name: transport.Label(f.Name, 255), ContentType: http.DetectContentType(f.Data), Reader: bytes.NewReader(f.Data)}
	contentType, body, err := discordgo.MultipartBodyWithJSON(p, []*discordgo.File{file})
	if err != nil {
		return err
	}
	return a.api.request(ctx, http.MethodPost, path, contentType, body, result)
}

// Download sends no token: an attachment's address is signed.
func (a *adapter) Download(ctx context.Context, attachment chat.Attachment) (io.ReadCloser, error) {
	file, err := a.client.Download(ctx, attachment.Ref, nil)
	if answer, ok := errors.AsType[*transport.StatusError](err); ok && isRefusal(answer.Status) || chat.IsFinal(err) {
		return nil, fmt.Errorf("%w: %w", chat.ErrRejected, locale.DiscordNoFile)
	}
	return file, err
}

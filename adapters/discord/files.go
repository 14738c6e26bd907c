package discord

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"

	"github.com/bwmarrin/discordgo"

	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/internal/locale"
)

// upload leaves it to Discord to decide what is a picture.
func (a *adapter) upload(ctx context.Context, path string, p post, f *chat.File, result any) error {
	if len(f.Data) > maxUploadBytes || f.Name == "" {
		return fmt.Errorf("%w: %q has %d bytes, and a file needs a name and at most 10 MiB", chat.ErrRejected, f.Name, len(f.Data))
	}
	file := &discordgo.File{Name: label(f.Name, 255), ContentType: http.DetectContentType(f.Data), Reader: bytes.NewReader(f.Data)}
	contentType, body, err := discordgo.MultipartBodyWithJSON(p, []*discordgo.File{file})
	if err != nil {
		return err
	}
	return a.api.request(ctx, http.MethodPost, path, contentType, body, result)
}

// Download sends no token: an attachment's address is signed.
func (a *adapter) Download(ctx context.Context, attachment chat.Attachment) (io.ReadCloser, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, attachment.Ref, nil)
	if err != nil || attachment.Ref == "" {
		return nil, fmt.Errorf("%w: %w", chat.ErrRejected, locale.DiscordNoFile)
	}
	resp, err := a.client.Do(req)
	if err != nil {
		return nil, err
	}
	if resp.StatusCode == http.StatusOK {
		return resp.Body, nil
	}
	_ = resp.Body.Close()
	if isRefusal(resp.StatusCode) {
		return nil, fmt.Errorf("%w: %w", chat.ErrRejected, locale.DiscordNoFile)
	}
	return nil, fmt.Errorf("%s: %s", req.URL.Host, resp.Status)
}

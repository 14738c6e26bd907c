package slack

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/slack-go/slack"

	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/internal/locale"
)

// upload returns the file's ID, as Slack does not tell the message's. Slack itself decides what is a picture.
func (a *adapter) upload(ctx context.Context, to chat.Conversation, f *chat.File) (chat.MessageID, error) {
	if len(f.Data) == 0 || len(f.Data) > maxUploadBytes || f.Name == "" {
		return "", fmt.Errorf("%w: %q has %d bytes, and a file needs a name and 1 byte to 50 MB", chat.ErrRejected, f.Name, len(f.Data))
	}
	if to.Thread != "" {
		// A file for a deleted thread would land in the channel, with no ID to take it back by.
		root := slack.GetConversationRepliesParameters{ChannelID: string(to.Chat), Timestamp: string(to.Thread), Limit: 1}
		if _, _, _, err := a.api.GetConversationRepliesContext(ctx, &root); err != nil {
			return "", translate(err)
		}
	}
	shared, err := a.api.UploadFileContext(ctx, slack.UploadFileParameters{
		Channel: string(to.Chat), ThreadTimestamp: string(to.Thread),
		Filename: f.Name, Title: f.Name, FileSize: len(f.Data), Reader: bytes.NewReader(f.Data),
	})
	if err != nil {
		return "", translate(err)
	}
	return chat.MessageID(shared.ID), nil
}

type file struct {
	Name     string `json:"name"`
	MIME     string `json:"mimetype"`
	Size     int64  `json:"size"`
	URL      string `json:"url_private"`
	External bool   `json:"is_external"`
}

func (f file) attachment() chat.Attachment {
	if f.External {
		f.URL = "" // It is only a link to another service.
	}
	// Slack's clients give every clip this name.
	voice := strings.HasPrefix(f.MIME, "audio/") && strings.HasPrefix(f.Name, "audio_message")
	return chat.Attachment{Ref: f.URL, Name: f.Name, MIME: f.MIME, Size: f.Size, Voice: voice}
}

// Download leaves it to the SDK to keep the token from any host but Slack's.
func (a *adapter) Download(ctx context.Context, attachment chat.Attachment) (io.ReadCloser, error) {
	if attachment.Ref == "" {
		return nil, fmt.Errorf("%w: %w", chat.ErrRejected, locale.SlackNoFile)
	}
	r, w := io.Pipe()
	go func() { w.CloseWithError(a.api.GetFileContext(ctx, attachment.Ref, w)) }()
	body := bufio.NewReader(r)
	_, err := body.Peek(1)
	if status, ok := errors.AsType[slack.StatusCodeError](err); ok && status.Code < http.StatusInternalServerError && status.Code != http.StatusTooManyRequests {
		return nil, fmt.Errorf("%w: %w", chat.ErrRejected, locale.SlackNoFile)
	}
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, translate(err)
	}
	return struct {
		io.Reader
		io.Closer
	}{body, r}, nil
}

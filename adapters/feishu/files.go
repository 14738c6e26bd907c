package feishu

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"

	larkcore "github.com/larksuite/oapi-sdk-go/v3/core"

	"github.com/acpbot/acpbot/adapters/transport"
	"github.com/acpbot/acpbot/chat"
)

// A resource names an upload. It is also the content of a message that shows one.
type resource struct {
	Image string `json:"image_key,omitempty"`
	File  string `json:"file_key,omitempty"`
}

// ref returns the [chat.Attachment.Ref], which is the path to download from.
func (r resource) ref(in chat.MessageID) string {
	if r.File != "" {
		return messagePath(in) + "/resources/" + url.PathEscape(r.File) + "?type=file"
	}
	return messagePath(in) + "/resources/" + url.PathEscape(r.Image) + "?type=image"
}

func (a *adapter) sendFile(ctx context.Context, to chat.Conversation, part chat.Part) (chat.MessageID, error) {
	kind, uploaded, err := a.upload(ctx, part.File)
	if err != nil {
		return "", err
	}
	sent, err := a.post(ctx, to, part, kind, encode(uploaded))
	return sent.ID, err
}

func (a *adapter) upload(ctx context.Context, file *chat.File) (kind string, r resource, err error) {
	if len(file.Data) == 0 || len(file.Data) > maxUploadBytes {
		return "", r, fmt.Errorf("%w: %q has %d bytes, and Feishu takes files of 1 byte to 30 MB", chat.ErrRejected, file.Name, len(file.Data))
	}
	if file.Image && len(file.Data) <= maxImageBytes {
		form := larkcore.NewFormdata().AddField("image_type", "message").AddFile("image", bytes.NewReader(file.Data))
		if err = a.api.call(ctx, http.MethodPost, "im/v1/images", form, &r); !refused(err, codeBadImage, codeTooManyPixels) {
			return "image", r, err
		}
	}
	form := larkcore.NewFormdata().AddField("file_type", "stream").AddField("file_name", file.Name).AddFile("file", bytes.NewReader(file.Data))
	err = a.api.call(ctx, http.MethodPost, "im/v1/files", form, &r)
	return "file", r, err
}

// Download goes round the SDK, which would read the whole file into memory.
func (a *adapter) Download(ctx context.Context, attachment chat.Attachment) (file io.ReadCloser, err error) {
	if attachment.Ref == "" {
		return nil, fmt.Errorf("%w: the attachment is no file", chat.ErrRejected)
	}
	err = a.api.authorized(ctx, func(token string) error {
		file, err = a.api.client.Download(ctx, a.api.sdk.BaseUrl+"/open-apis/"+attachment.Ref, http.Header{"Authorization": {"Bearer " + token}})
		if answer, ok := errors.AsType[*transport.StatusError](err); ok {
			return verdict(answer.Status, answer.Header, answer.Body)
		}
		return err
	})
	if refused(err, codeRecalled, codeDeleted, codeNotInChat) {
		return nil, fmt.Errorf("%w: %s", chat.ErrRejected, err.Error())
	}
	return file, err
}

package editor

import (
	"encoding/base64"
	"fmt"
	"net/url"
	"path"
	"strings"

	"github.com/coder/acp-go-sdk"

	"github.com/acpbot/acpbot/acpclient"
	"github.com/acpbot/acpbot/internal/gateway/api"
)

// convert sorts an editor's blocks into text, context and files.
func convert(blocks []acp.ContentBlock) (p api.Prompt, err error) {
	upload := func(uri, mime, encoded string) error {
		data, err := base64.StdEncoding.DecodeString(encoded)
		p.Files = append(p.Files, api.Upload{Name: fileName(uri, mime), MIME: mime, Data: data})
		return err
	}
	var text strings.Builder
	for i, b := range blocks {
		switch {
		case b.Text != nil:
			if text.Len() > 0 && blocks[i-1].Text != nil {
				text.WriteString("\n")
			}
			text.WriteString(b.Text.Text)
		case b.ResourceLink != nil:
			p.Context = append(p.Context, acpclient.Reference{URI: b.ResourceLink.Uri, Name: b.ResourceLink.Name, MIME: given(b.ResourceLink.MimeType)})
		case b.Image != nil:
			err = upload(given(b.Image.Uri), b.Image.MimeType, b.Image.Data)
		case b.Audio != nil:
			err = upload("", b.Audio.MimeType, b.Audio.Data)
		case b.Resource != nil && b.Resource.Resource.TextResourceContents != nil:
			file := b.Resource.Resource.TextResourceContents
			p.Context = append(p.Context, acpclient.Reference{URI: file.Uri, MIME: given(file.MimeType), Text: file.Text})
		case b.Resource != nil && b.Resource.Resource.BlobResourceContents != nil:
			blob := b.Resource.Resource.BlobResourceContents
			err = upload(blob.Uri, given(blob.MimeType), blob.Blob)
		}
		if err != nil {
			return p, fmt.Errorf("block %d: %w", i+1, err)
		}
		if mentioned := b.ResourceLink != nil || b.Resource != nil; mentioned && text.Len() > 0 && i+1 < len(blocks) && blocks[i+1].Text != nil {
			text.WriteString(mention(b)) // the sentence around it would have a hole
		}
	}
	p.Text = text.String()
	return p, nil
}

func mention(b acp.ContentBlock) string {
	switch {
	case b.ResourceLink != nil:
		return "@" + b.ResourceLink.Name
	case b.Resource.Resource.TextResourceContents != nil:
		return "@" + fileName(b.Resource.Resource.TextResourceContents.Uri, "")
	}
	return ""
}

// fileName is the end of the URI's path, or else made from the type, as in "image.png".
func fileName(uri, mime string) string {
	if u, err := url.Parse(uri); err == nil && strings.Trim(u.Path, "/") != "" {
		return path.Base(u.Path)
	}
	if kind, format, ok := strings.Cut(mime, "/"); ok {
		return kind + "." + format
	}
	return "file"
}

func given(text *string) string {
	if text == nil {
		return ""
	}
	return *text
}

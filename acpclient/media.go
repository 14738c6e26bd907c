package acpclient

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"net/url"
	"path"
	"strings"
)

type (
	// Media is an image or a file in the harness's answer.
	Media struct {
		Name string
		MIME string
		Data []byte
	}

	// Link is a local file that the answer links to. It follows the [Text] that names it.
	Link struct{ Path string }
)

func (Media) update() {}
func (Link) update()  {}

// IsPicture reports whether a media type is one that models and chat clients all take as an image.
func IsPicture(mime string) bool {
	return mime == "image/png" || mime == "image/jpeg" || mime == "image/gif" || mime == "image/webp"
}

// receiveAnswer passes on one chunk of the answer.
func (s *Session) receiveAnswer(u *wireUpdate) {
	var block contentBlock
	if json.Unmarshal(u.Content, &block) != nil {
		return
	}
	if media := block.media(); len(media.Data) > 0 {
		s.deliver(media)
		return
	}
	if text := block.text(); text != "" && !s.modeAnnounced(text) {
		s.deliver(Text{Text: text, Message: u.MessageID})
	}
	if block.Type == "resource_link" {
		if address, err := url.Parse(block.URI); err == nil && address.Scheme == "file" && cmp.Or(address.Host, "localhost") == "localhost" {
			s.deliver(Link{Path: address.Path})
		}
	}
}

// media returns what a block embeds. It has no data if that is nothing, or is garbled.
func (b contentBlock) media() Media {
	encoded := cmp.Or(b.Data, b.Resource.Blob)
	if encoded == "" && b.Resource.Text == "" {
		return Media{}
	}
	m := Media{MIME: cmp.Or(b.MimeType, b.Resource.MimeType), Data: []byte(b.Resource.Text)}
	if data, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(encoded, "=\r\n")); err == nil && encoded != "" {
		m.Data = data
	}
	if address, err := url.Parse(cmp.Or(b.URI, b.Resource.URI)); err == nil {
		_, m.Name = path.Split(address.Path)
	}
	return m
}

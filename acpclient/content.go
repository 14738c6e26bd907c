package acpclient

import (
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"unicode/utf8"

	"github.com/coder/acp-go-sdk"
)

// What is larger than these goes as a link, in bytes.
const (
	// maxEmbedded keeps a whole prompt under the 10 MiB that some harnesses take as a line.
	maxEmbedded = 6 << 20
	// maxEmbeddedPicture is 5 MB in base64, which is all that some models take.
	maxEmbeddedPicture = 3_750_000
	// maxEmbeddedText keeps a log from filling the model's context.
	maxEmbeddedText = 64 << 10
)

// A File goes with a prompt. It lies on the host, where the harness can read it.
type File struct {
	Name string `json:"name"`
	MIME string `json:"mime"`
	Path string `json:"path"`
	// SHA256 is in hex. Only content that has it is embedded: a harness can replace
	// the file with a link to one that is hidden from it, but not from us.
	SHA256 string `json:"sha256"`
}

// A Reference points at something by its address, and may bring its text along.
type Reference struct {
	URI  string `json:"uri"`
	Name string `json:"name,omitempty"`
	MIME string `json:"mime,omitempty"`
	Text string `json:"text,omitempty"`
}

func (r Reference) block(takes Info) acp.ContentBlock {
	var mime *string
	if r.MIME != "" {
		mime = &r.MIME
	}
	switch {
	case r.Text == "":
		link := acp.ResourceLinkBlock(cmp.Or(r.Name, r.URI), r.URI)
		link.ResourceLink.MimeType = mime
		return link
	case takes.Embedded:
		text := &acp.TextResourceContents{Uri: r.URI, MimeType: mime, Text: r.Text}
		return acp.ResourceBlock(acp.EmbeddedResourceResource{TextResourceContents: text})
	default:
		return acp.TextBlock("<context ref=" + strconv.Quote(r.URI) + ">\n" + r.Text + "\n</context>")
	}
}

// content returns a prompt as ACP content. Files are embedded where the harness takes that, and else linked.
func (p Prompt) content(takes Info) []acp.ContentBlock {
	var blocks []acp.ContentBlock
	if p.Text != "" || len(p.Files)+len(p.Context) == 0 {
		blocks = append(blocks, acp.TextBlock(p.Text))
	}
	for _, r := range p.Context {
		blocks = append(blocks, r.block(takes))
	}
	room := maxEmbedded
	for _, f := range p.Files {
		block, size := f.block(takes, room)
		blocks, room = append(blocks, block), room-size
	}
	return blocks
}

func (f File) block(takes Info, room int) (_ acp.ContentBlock, embedded int) {
	uri := (&url.URL{Scheme: "file", Path: filepath.ToSlash(f.Path)}).String()
	switch {
	case IsPicture(f.MIME):
		if data := f.read(takes.Images, min(room, maxEmbeddedPicture)); data != nil {
			return acp.ImageBlock(base64.StdEncoding.EncodeToString(data), f.MIME), len(data)
		}
	case strings.HasPrefix(f.MIME, "audio/"):
		if data := f.read(takes.Audio, room); data != nil {
			return acp.AudioBlock(base64.StdEncoding.EncodeToString(data), f.MIME), len(data)
		}
	case strings.HasPrefix(f.MIME, "text/"):
		if data := f.read(takes.Embedded, min(room, maxEmbeddedText)); len(data) > 0 && utf8.Valid(data) {
			text := &acp.TextResourceContents{Uri: uri, MimeType: &f.MIME, Text: string(data)}
			return acp.ResourceBlock(acp.EmbeddedResourceResource{TextResourceContents: text}), len(data)
		}
	}
	if quirksOf(takes.Name).DropsLinks {
		return acp.TextBlock("\n\nAttached file: " + f.Path), 0
	}
	link := acp.ResourceLinkBlock(f.Name, uri)
	link.ResourceLink.MimeType = &f.MIME
	return link, 0
}

// read returns the content if it is wanted, within the limit and unchanged, and else nil.
func (f File) read(wanted bool, limit int) []byte {
	if !wanted {
		return nil
	}
	file, err := os.OpenFile(f.Path, os.O_RDONLY|syscall.O_NONBLOCK, 0) // it may have become a pipe
	if err != nil {
		return nil
	}
	defer file.Close()
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() || info.Size() > int64(limit) {
		return nil
	}
	data, err := io.ReadAll(io.LimitReader(file, int64(limit)))
	if sum := sha256.Sum256(data); err != nil || hex.EncodeToString(sum[:]) != f.SHA256 {
		return nil
	}
	return data
}

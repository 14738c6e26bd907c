package host

import (
	"cmp"
	"mime"
	"net/http"
	"path"
	"strings"
	"unicode"

	"github.com/acpbot/acpbot/acpclient"
)

// The bounds of a file name's parts, in bytes.
const (
	maxStem      = 120
	maxExtension = 16
)

// extensions are those of the types that tools know by name alone.
var extensions = map[string]string{
	"image/png": ".png", "image/jpeg": ".jpg", "image/gif": ".gif", "image/webp": ".webp",
	"audio/ogg": ".ogg", "audio/mpeg": ".mp3", "audio/mp4": ".m4a", "audio/webm": ".webm", "audio/wav": ".wav",
	"video/mp4": ".mp4", "video/webm": ".webm", "application/pdf": ".pdf",
}

// mediaType returns the type of content that begins with head. What was claimed counts only where head does not tell.
func mediaType(head []byte, claimed string) string {
	claimed, _, _ = mime.ParseMediaType(claimed)
	sniffed, _, _ := strings.Cut(http.DetectContentType(head), ";")
	switch sniffed {
	case "application/ogg":
		if strings.HasPrefix(claimed, "video/") {
			return "video/ogg"
		}
		return "audio/ogg"
	case "audio/wave":
		return "audio/wav"
	case "video/mp4", "video/webm":
		if strings.HasPrefix(claimed, "audio/") {
			return "audio/" + path.Base(sniffed)
		}
	case "application/octet-stream", "application/zip":
		if claimed != "" && !acpclient.IsPicture(claimed) && !strings.HasPrefix(claimed, "text/") {
			return claimed
		}
	}
	return sniffed
}

// fileName makes a name harmless in a path, a shell and a chat, and gives it an
// extension that fits the media type if it has none or is a picture or a recording.
func fileName(name, mediaType string) string {
	name = strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) || r == '.' || r == '-' {
			return r
		}
		return '_'
	}, name[strings.LastIndexAny(name, `/\`)+1:])
	name = strings.TrimRight(name, ".")

	extension := path.Ext(name)
	if len(extension) > maxExtension || extension == name {
		extension = ""
	}
	stem := strings.TrimLeft(strings.TrimSuffix(name, extension), ".-")
	if fitting := extensions[mediaType]; fitting != "" && (extension == "" || acpclient.IsPicture(mediaType) || strings.HasPrefix(mediaType, "audio/")) {
		extension = fitting
	}
	return cmp.Or(strings.ToValidUTF8(stem[:min(len(stem), maxStem)], ""), "file") + extension
}

// described returns media with its real type and a harmless name.
func described(m acpclient.Media) acpclient.Media {
	m.MIME = mediaType(m.Data, m.MIME)
	m.Name = fileName(m.Name, m.MIME)
	return m
}

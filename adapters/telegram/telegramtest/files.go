package telegramtest

import (
	"bytes"
	"fmt"
	"image"
	_ "image/jpeg" // the formats that sendPhoto takes
	_ "image/png"
	"net/http"
	"strings"

	"github.com/acpbot/acpbot/adapters/adaptertest"
	"github.com/acpbot/acpbot/chat"
)

const (
	maxDownload   = 20 << 20
	maxPhoto      = 10 << 20
	maxPhotoSides = 10000 // width and height together
	maxPhotoRatio = 20
)

// sendFiles posts a message for each file, as an album if there are several. The text is the first one's caption.
func (s *Server) sendFiles(post adaptertest.Post) chat.MessageRef {
	refs := make([]chat.MessageRef, len(post.Files))
	for i, upload := range post.Files {
		m := s.begin(post)
		if i == 0 {
			m.Caption, m.CaptionMarks = compose(s.typed(post))
		}
		if len(refs) > 1 {
			m.Album = fmt.Sprintf("%d%d", max(m.Chat.ID, -m.Chat.ID), m.ID-int64(i))
		}
		switch f := s.keep(upload.Data); {
		case upload.Voice:
			f.MIME, m.Voice = upload.MIME, &f
		case strings.HasPrefix(upload.MIME, "image/"):
			m.Photo = s.sizes(f)
		default:
			f.Name, f.MIME, m.Document = upload.Name, upload.MIME, &f
		}
		refs[i] = s.deliver(post.From, m)
	}
	return refs[0]
}

func (s *Server) keep(data []byte) file {
	id := fmt.Sprint("file", len(s.files))
	s.files[id] = data
	return file{ID: id, UniqueID: id, Size: len(data)}
}

// sizes lists a photo after its thumbnail.
func (s *Server) sizes(photo file) []file {
	thumbnail := s.keep([]byte("thumbnail"))
	thumbnail.Width, thumbnail.Height, photo.Width, photo.Height = 90, 90, 1280, 1280
	return []file{thumbnail, photo}
}

func (s *Server) getFile(req *request) (any, error) {
	id := req.fields["file_id"]
	data, ok := s.files[id]
	switch {
	case !ok:
		return nil, badRequest("invalid file_id")
	case len(data) > maxDownload:
		return nil, badRequest("file is too big")
	}
	return file{ID: id, UniqueID: id, Size: len(data), Path: "documents/" + id}, nil
}

func (s *Server) serveFile(w http.ResponseWriter, r *http.Request) {
	showQuoting := func(f adaptertest.Fault) *adaptertest.Refusal {
		no := show(f)
		if f.Failure == adaptertest.ServerError { // A gateway's page quotes the address, token and all.
			no.Header, no.Body = http.Header{"Content-Type": {"text/plain"}}, []byte("no upstream for "+r.URL.Path)
		}
		return no
	}
	s.Serve(w, adaptertest.Request{Call: adaptertest.CallDownload, Method: "file"}, showQuoting, func(w http.ResponseWriter) *adaptertest.Refusal {
		s.mu.Lock()
		data, ok := s.files[r.PathValue("id")]
		ok = ok && r.PathValue("bot") == "bot"+s.Token && !s.revoked
		s.mu.Unlock()
		if !ok {
			return (&refusal{Code: http.StatusNotFound, Description: "Not Found"}).wire()
		}
		_, _ = w.Write(data) // The client may be gone.
		return nil
	})
}

func (s *Server) sendPhoto(req *request) (any, error) {
	b, err := readBody(req, "caption", maxCaption)
	upload := req.files["photo"]
	switch {
	case err != nil:
		return nil, err
	case upload == nil:
		return nil, violation("there is no photo in the request")
	case len(upload.Data) > maxPhoto:
		return nil, violation("file of size %d bytes is too big for a photo", len(upload.Data))
	}
	size, _, err := image.DecodeConfig(bytes.NewReader(upload.Data))
	long, short := max(size.Width, size.Height), min(size.Width, size.Height)
	switch {
	case err != nil:
		return nil, badRequest("IMAGE_PROCESS_FAILED")
	case long+short > maxPhotoSides || long > short*maxPhotoRatio:
		return nil, badRequest("PHOTO_INVALID_DIMENSIONS")
	}
	upload.Image = true
	m, err := s.post(req, b, upload)
	if err != nil {
		return nil, err
	}
	m.Caption, m.CaptionMarks, m.Photo = b.Text, b.entities, s.sizes(s.keep(upload.Data))
	return m, nil
}

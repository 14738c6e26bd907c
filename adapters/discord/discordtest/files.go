package discordtest

import (
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/acpbot/acpbot/adapters/adaptertest"
	"github.com/acpbot/acpbot/chat"
)

type attachment struct{ id, name, mime string }

func (s *Server) attach(m *message, u adaptertest.Upload) {
	id := s.newID(time.Now())
	s.files[id], m.attachments = u.Data, append(m.attachments, attachment{id, u.Name, u.MIME})
	if u.Voice {
		m.flags |= flagVoice
	}
}

// upload attaches the bot's files, and returns how the last one shows.
func (s *Server) upload(m *message, files []chat.File) (shown *chat.File, err error) {
	for _, f := range files {
		if len(f.Data) > maxFile {
			return nil, errTooLarge
		}
		kind := http.DetectContentType(f.Data)
		s.attach(m, adaptertest.Upload{Name: f.Name, MIME: kind, Data: f.Data})
		f.Image, shown = strings.HasPrefix(kind, "image/"), &f
	}
	return shown, nil
}

func (s *Server) describeFiles(m *message) []object {
	described := []object{}
	for _, a := range m.attachments {
		link := fmt.Sprintf("%s/attachments/%s/%s/%s?hm=%d", s.URL, m.in.id, a.id, url.PathEscape(a.name), s.linkVersion)
		described = append(described, object{"id": a.id, "filename": a.name, "content_type": a.mime, "size": len(s.files[a.id]), "url": link, "proxy_url": link})
	}
	return described
}

// ExpireLinks ends the life of every attachment's URL.
func (s *Server) ExpireLinks() {
	defer s.lock()()
	s.linkVersion++
}

func (s *Server) serveDownload(w http.ResponseWriter, r *http.Request) {
	s.serve(w, adaptertest.Request{Call: adaptertest.CallDownload, Method: "download"}, func(w http.ResponseWriter) error {
		if r.Header.Get("Authorization") != "" {
			s.NoteViolation("the token was sent with a download")
		}
		unlock := s.lock()
		data, ok := s.files[r.PathValue("id")]
		fresh := r.FormValue("hm") == strconv.Itoa(s.linkVersion)
		unlock()
		if !ok || !fresh {
			return &apiError{status: http.StatusNotFound, Message: "This content is no longer available."}
		}
		_, err := w.Write(data)
		return err
	})
}

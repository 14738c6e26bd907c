package slacktest

import (
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/acpbot/acpbot/adapters/adaptertest"
	"github.com/acpbot/acpbot/chat"
)

// share keeps people's files, and describes them.
func (s *Server) share(uploads []adaptertest.Upload) []object {
	var files []object
	for _, u := range uploads {
		id := s.newID("F")
		s.files[id] = &chat.File{Name: u.Name, Data: u.Data}
		if u.Voice {
			u.Name = "audio_message.m4a"
		}
		files = append(files, object{"id": id, "name": u.Name, "mimetype": u.MIME, "size": len(u.Data), "url_private": s.URL + "/files/" + id})
	}
	return files
}

func (s *Server) serveDownload(w http.ResponseWriter, r *http.Request) {
	s.Serve(w, adaptertest.Request{Call: adaptertest.CallDownload, Method: "download"}, show, func(w http.ResponseWriter) *adaptertest.Refusal {
		s.mu.Lock()
		f := s.files[r.PathValue("id")]
		allowed := !s.revoked && r.Header.Get("Authorization") == "Bearer "+s.BotToken && slices.Contains(s.scopes, "files:read")
		s.mu.Unlock()
		switch {
		case !allowed:
			return &adaptertest.Refusal{Reason: "sign in", Status: http.StatusFound, Header: http.Header{"Location": {"/?redir=" + r.URL.Path}}}
		case f == nil:
			return &adaptertest.Refusal{Reason: "file_not_found", Status: http.StatusNotFound}
		}
		_, _ = w.Write(f.Data) // The client may have left.
		return nil
	})
}

func (s *Server) beginUpload(args url.Values) (object, error) {
	if size, _ := strconv.Atoi(args.Get("length")); size <= 0 || args.Get("filename") == "" {
		return nil, violation("invalid_arguments")
	}
	id := s.newID("F")
	s.files[id] = &chat.File{Name: args.Get("filename")}
	return object{"file_id": id, "upload_url": s.URL + "/upload/" + id}, nil
}

func (s *Server) serveUpload(w http.ResponseWriter, r *http.Request) {
	var data []byte
	part, _, err := r.FormFile("file")
	if err == nil {
		data, err = io.ReadAll(part)
	}
	defer s.lock()()
	if f := s.files[r.PathValue("id")]; f != nil && err == nil {
		f.Data, f.Image = data, strings.HasPrefix(http.DetectContentType(data), "image/")
	} else {
		w.WriteHeader(http.StatusBadRequest)
	}
}

// completeUpload records the message under the file's ID, which is all that the bot learns.
func (s *Server) completeUpload(args url.Values) (object, error) {
	var listed []struct {
		ID string `json:"id"`
	}
	if json.Unmarshal([]byte(args.Get("files")), &listed) != nil || len(listed) != 1 || s.files[listed[0].ID] == nil {
		return nil, violation("file_not_found")
	}
	in, err := s.destination(args.Get("channel_id"), args.Get("thread_ts"))
	if err != nil {
		return nil, err
	}
	id := listed[0].ID
	s.NoteMessage(adaptertest.Message{Ref: chat.MessageRef{Conversation: in, ID: chat.MessageID(id)}, From: adaptertest.Bot, File: s.files[id]})
	return object{"files": listed}, nil
}

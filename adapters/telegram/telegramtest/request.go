package telegramtest

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"mime"
	"net/http"
	"strconv"
	"strings"

	"github.com/acpbot/acpbot/chat"
)

// A request holds its fields as text, as Telegram does whatever the body's encoding.
type request struct {
	ctx           context.Context
	token, method string
	fields        map[string]string
	files         map[string]*chat.File
}

func readRequest(r *http.Request) (*request, error) {
	req := &request{ctx: r.Context(), fields: map[string]string{}, files: map[string]*chat.File{}}
	req.token, req.method, _ = strings.Cut(strings.TrimPrefix(r.URL.Path, "/bot"), "/")
	if err := r.ParseForm(); err != nil {
		return nil, err
	}
	for name := range r.Form {
		req.fields[name] = r.Form.Get(name)
	}
	var err error
	switch kind, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type")); {
	case r.ContentLength == 0:
	case kind == "multipart/form-data":
		err = req.readMultipart(r)
	case kind == "application/json":
		err = req.readJSON(r.Body)
	}
	if err != nil {
		return nil, err
	}
	// The server notices a client that hangs up only once the body has been read to its end.
	_, err = io.Copy(io.Discard, r.Body)
	return req, err
}

func (req *request) readMultipart(r *http.Request) error {
	parts, err := r.MultipartReader()
	if err != nil {
		return err
	}
	for {
		part, err := parts.NextPart()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		data, err := io.ReadAll(part)
		if err != nil {
			return err
		}
		if name := part.FileName(); name != "" {
			req.files[part.FormName()] = &chat.File{Name: name, Data: data}
		} else {
			req.fields[part.FormName()] = string(data)
		}
	}
}

func (req *request) readJSON(body io.Reader) error {
	var fields map[string]json.RawMessage
	if err := json.NewDecoder(body).Decode(&fields); err != nil {
		return err
	}
	for name, raw := range fields {
		var text string
		if json.Unmarshal(raw, &text) != nil {
			text = string(raw)
		}
		req.fields[name] = text
	}
	return nil
}

// number returns zero for a field that is missing or no number, as Telegram does.
func (req *request) number(name string) int64 {
	n, _ := strconv.ParseInt(req.fields[name], 10, 64)
	return n
}

func (req *request) flag(name string) bool { return req.fields[name] == "true" }

// object decodes a field that holds JSON, if it is there.
func (req *request) object(name string, into any) error {
	if text := req.fields[name]; text != "" {
		if err := json.Unmarshal([]byte(text), into); err != nil {
			return violation("can't parse %s JSON object", name)
		}
	}
	return nil
}

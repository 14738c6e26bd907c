// Package speech transcribes recordings through an OpenAI-compatible endpoint.
package speech

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"strings"
	"time"

	"github.com/acpbot/acpbot/internal/config"
)

const (
	endpoint = "/audio/transcriptions"
	timeout  = time.Minute
	// maxAnswer bounds the server's answer, in bytes.
	maxAnswer = 1 << 20
)

// A Transcriber turns speech into text.
type Transcriber struct {
	settings config.Speech
}

// New returns a transcriber, or nil if none is configured.
func New(settings config.Speech) *Transcriber {
	if settings.APIURL == "" {
		return nil
	}
	settings.APIURL = strings.TrimSuffix(strings.TrimRight(settings.APIURL, "/"), endpoint) + endpoint
	return &Transcriber{settings: settings}
}

// Transcribe returns what is said in a recording. Servers tell its format by the extension of name.
func (t *Transcriber) Transcribe(ctx context.Context, name string, audio []byte) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	req, err := t.request(ctx, name, audio)
	if err != nil {
		return "", err
	}
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return "", err
	}
	defer resp.Body.Close()

	var answer struct {
		Text  *string `json:"text"`
		Error struct {
			Message string `json:"message"`
		} `json:"error"`
	}
	err = json.NewDecoder(io.LimitReader(resp.Body, maxAnswer)).Decode(&answer)
	switch {
	case resp.StatusCode == http.StatusUnauthorized:
		return "", errors.New(resp.Status) // the message may quote part of the key, which no mask would catch
	case resp.StatusCode != http.StatusOK:
		return "", fmt.Errorf("%s %s", resp.Status, answer.Error.Message)
	case err != nil || answer.Text == nil:
		return "", errors.New("the server's answer is no transcript")
	}
	return strings.TrimSpace(*answer.Text), nil
}

func (t *Transcriber) request(ctx context.Context, name string, audio []byte) (*http.Request, error) {
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	file, err := form.CreateFormFile("file", name)
	if err != nil {
		return nil, err
	}
	_, err = file.Write(audio)
	if err := errors.Join(err, form.WriteField("model", t.settings.Model), form.Close()); err != nil {
		return nil, err
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, t.settings.APIURL, &body)
	if err != nil {
		return nil, err
	}
	req.Header.Set("Content-Type", form.FormDataContentType())
	if t.settings.APIKey != "" {
		req.Header.Set("Authorization", "Bearer "+string(t.settings.APIKey))
	}
	return req, nil
}

package web_test

import (
	"bytes"
	"context"
	"log/slog"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/acpbot/acpbot/adapters/adaptertest"
	"github.com/acpbot/acpbot/adapters/web/webtest"
	"github.com/acpbot/acpbot/chat"
)

type discardingInbox struct{ chat.Inbox }

func (discardingInbox) Put(context.Context, ...chat.Event) error { return nil }

func TestMessageUpToEachLimit(t *testing.T) {
	b := webtest.New(t)
	a, path := b.Open(slog.Default()), "/"+string(b.DM(adaptertest.User).Chat)+"/messages"
	go func() { _ = a.Run(t.Context(), discardingInbox{}) }()
	files := func(n, size int) []adaptertest.Upload {
		return slices.Repeat([]adaptertest.Upload{{Name: "f", Data: make([]byte, size)}}, n)
	}
	for id, c := range map[string]struct {
		text    string
		files   []adaptertest.Upload
		refusal string
	}{
		"text":      {text: strings.Repeat("x", 1<<20)},
		"more-text": {text: strings.Repeat("x", 1<<20+1), refusal: "1024 KiB"},
		"files":     {files: files(20, 1)},
		"more":      {files: files(21, 1), refusal: "20 files"},
		"size":      {files: files(1, 50<<20)},
	} {
		form, body := webtest.Form(id, c.text, c.files...)
		status, _, answer := b.Do(adaptertest.User, "POST", path, form, body)
		want := http.StatusOK
		if c.refusal != "" {
			want = http.StatusRequestEntityTooLarge
		}
		if status != want || !bytes.Contains(answer, []byte(c.refusal)) {
			t.Errorf("%s: got %d %.200s, want %d %s", id, status, answer, want, c.refusal)
		}
	}
}

package telegram

import (
	"bytes"
	"errors"
	"net/http"
	"strings"
	"testing"

	"github.com/acpbot/acpbot/adapters/adaptertest"
	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/internal/locale"
)

func TestDownloadNamesTheLimit(t *testing.T) {
	a, sim := simulated(t)
	in := adaptertest.Start(t, a)
	sim.Say(adaptertest.Post{From: adaptertest.User, In: sim.DM(adaptertest.User), Files: []adaptertest.Upload{{Name: "big", Data: make([]byte, 20<<20+1)}}})
	_, err := a.Download(t.Context(), adaptertest.Next(t, in.Events).Message.Attachments[0])
	if phrase, ok := errors.AsType[locale.Phrase](err); !ok || !errors.Is(err, chat.ErrRejected) || !strings.Contains(phrase.Error(), "20 MB") {
		t.Errorf("error = %v, want a rejection that names 20 MB", err)
	}
}

func TestDownloadKeepsTheTokenOutOfABadPath(t *testing.T) {
	a := canned(t, func(string, *http.Request) string { return `{"ok":true,"result":{"file_path":"a\n%zz"}}` })
	if _, err := a.Download(t.Context(), chat.Attachment{Ref: "a"}); err == nil || strings.Contains(err.Error(), "hunter2") {
		t.Errorf("error = %v, want one without the token", err)
	}
}

func TestReplyBringsTheFileAlong(t *testing.T) {
	a, sim := simulated(t)
	in, dm := adaptertest.Start(t, a), sim.DM(adaptertest.User)
	log := sim.Say(adaptertest.Post{From: adaptertest.User, In: dm, Files: []adaptertest.Upload{{Name: "a.log", Data: []byte("a")}}})
	sent := adaptertest.Next(t, in.Events).Message.Attachments[0]
	sent.Quoted = true
	sim.Say(adaptertest.Post{From: adaptertest.User, In: dm, Text: "read this", ReplyTo: log.ID})
	if got := adaptertest.Next(t, in.Events).Message.Attachments; len(got) != 1 || got[0] != sent {
		t.Errorf("attachments = %v, want %v", got, sent)
	}
}

func TestUnfitPictureIsADocument(t *testing.T) {
	a, sim := simulated(t)
	for name, data := range map[string][]byte{
		"narrow.png": adaptertest.Picture(1, 100),
		"heavy.png":  append(adaptertest.Picture(8, 8), make([]byte, maxPhotoBytes)...),
	} {
		group := sim.Group()
		if _, err := a.Send(t.Context(), group, chat.Part{File: &chat.File{Name: name, Data: data, Image: true}}); err != nil {
			t.Fatal(err)
		}
		if got := sim.Chat(group).Answers(); len(got) != 1 || got[0].File.Image || !bytes.Equal(got[0].File.Data, data) {
			t.Errorf("%s arrived as %v", name, got)
		}
	}
}

package webtest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"mime/multipart"
	"net/http"
	"net/textproto"
	"strings"
	"time"

	"github.com/acpbot/acpbot/adapters/adaptertest"
	"github.com/acpbot/acpbot/adapters/web"
	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/internal/store"
)

// Platform implements [adaptertest.Simulator].
func (b *Browser) Platform() chat.Platform { return web.Platform }

// Section implements [adaptertest.Simulator].
func (b *Browser) Section() string { return "" }

// Secrets implements [adaptertest.Simulator].
func (b *Browser) Secrets() []string { return nil }

// UserID implements [adaptertest.Simulator].
func (b *Browser) UserID(p adaptertest.Person) chat.UserID { return chat.UserID(p) }

// Revoke implements [adaptertest.Simulator].
func (b *Browser) Revoke() { panic("webtest: the web chat has no credentials") }

// Disconnect implements [adaptertest.Simulator].
func (b *Browser) Disconnect() { panic("webtest: the web chat has no connection") }

// Group implements [adaptertest.Simulator].
func (b *Browser) Group() chat.Conversation { return b.newChat(adaptertest.User) }

// Forum implements [adaptertest.Simulator].
func (b *Browser) Forum() chat.Conversation { return b.Group() }

// Thread implements [adaptertest.Simulator].
func (b *Browser) Thread(chat.Conversation) chat.Conversation { return b.Group() }

// DM implements [adaptertest.Simulator].
func (b *Browser) DM(with adaptertest.Person) chat.Conversation {
	b.mu.Lock()
	in, ok := b.dms[with]
	b.mu.Unlock()
	if !ok {
		return b.newChat(with)
	}
	return in
}

// Say implements [adaptertest.Simulator]. The person sends it again until it is taken.
func (b *Browser) Say(post adaptertest.Post) chat.MessageRef {
	ref := chat.MessageRef{Conversation: post.In, ID: chat.MessageID(fmt.Sprint("m", b.serial.Add(1)))}
	b.NoteMessage(adaptertest.Message{Ref: ref, From: post.From, Content: adaptertest.Content{Text: post.Text}})
	contentType, body := Form(string(ref.ID), post.Text, post.Files...)
	b.enqueue(func() bool {
		status, _, answer := b.Do(post.From, http.MethodPost, "/"+string(post.In.Chat)+"/messages", contentType, body)
		if status/100 == 4 {
			b.NoteViolation("a message was refused: %s", answer)
		}
		return status != 0 && status < 500
	})
	return ref
}

// Redeliver implements [adaptertest.Simulator].
func (b *Browser) Redeliver() {
	b.mu.Lock()
	sent := b.sent
	b.mu.Unlock()
	b.enqueue(sent)
}

// Click implements [adaptertest.Simulator].
func (b *Browser) Click(by adaptertest.Person, on chat.MessageRef, action chat.Action) adaptertest.ClickID {
	return b.press(by, press{on.Conversation, web.Click{Message: on.ID, Action: action}})
}

// Submit implements [adaptertest.Simulator].
func (b *Browser) Submit(by adaptertest.Person, click adaptertest.ClickID, text string) adaptertest.ClickID {
	b.mu.Lock()
	p := b.clicks[click]
	b.mu.Unlock()
	p.Text = text
	return b.press(by, p)
}

// DeleteMessage implements [adaptertest.Simulator]. The page has no control for it, so it goes to the database.
func (b *Browser) DeleteMessage(ref chat.MessageRef) {
	b.await(ref)
	var batch store.Batch
	batch.DeleteWebMessage(ref.Conversation.Chat, ref.ID)
	must(b.DB.Commit(&batch))
	b.NoteDeletion(ref)
}

// DeleteConversation implements [adaptertest.Simulator]. It goes to the database, since the route needs a running bot.
func (b *Browser) DeleteConversation(in chat.Conversation) {
	var batch store.Batch
	batch.DeleteWebChat(in.Chat)
	must(b.DB.Commit(&batch))
}

// await returns once a message that was said is on disk, which needs no running bot.
func (b *Browser) await(ref chat.MessageRef) {
	for deadline := time.Now().Add(adaptertest.Patience); ; time.Sleep(time.Millisecond) {
		_, err := b.DB.WebMessage(ref.Conversation.Chat, ref.ID)
		if err == nil || time.Now().After(deadline) {
			must(err)
			return
		}
	}
}

// Form returns a message as a browser encodes it.
func Form(id, text string, files ...adaptertest.Upload) (contentType string, body []byte) {
	var buffer bytes.Buffer
	form := multipart.NewWriter(&buffer)
	must(form.WriteField("id", id))
	must(form.WriteField("text", strings.ReplaceAll(text, "\n", "\r\n")))
	for _, f := range files {
		part, err := form.CreatePart(textproto.MIMEHeader{"Content-Disposition": {multipart.FileContentDisposition("file", f.Name)}, "Content-Type": {f.MIME}})
		must(err)
		_, err = part.Write(f.Data)
		must(err)
	}
	must(form.Close())
	return form.FormDataContentType(), buffer.Bytes()
}

// enqueue sends posts one at a time, as the composer does.
func (b *Browser) enqueue(send func() bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.queue = append(b.queue, send)
	b.NoteUnacknowledged(len(b.queue))
	if len(b.queue) > 1 {
		return
	}
	b.busy.Go(func() {
		for next := send; next != nil && b.tb.Context().Err() == nil; {
			if next() {
				next = b.dequeue()
			} else {
				time.Sleep(10 * time.Millisecond)
			}
		}
	})
}

func (b *Browser) dequeue() (next func() bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.sent, b.queue = b.queue[0], b.queue[1:]
	b.NoteUnacknowledged(len(b.queue))
	if len(b.queue) == 0 {
		return nil
	}
	return b.queue[0]
}

type press struct {
	in chat.Conversation
	web.Click
}

func (b *Browser) press(by adaptertest.Person, p press) adaptertest.ClickID {
	id := adaptertest.ClickID(fmt.Sprint(b.serial.Add(1)))
	b.mu.Lock()
	defer b.mu.Unlock()
	b.clicks[id] = p
	b.busy.Go(func() {
		body, err := json.Marshal(p.Click)
		must(err)
		status, _, body := b.Do(by, http.MethodPost, "/"+string(p.in.Chat)+"/clicks", "application/json", body)
		var answer web.Answer
		switch {
		case status != http.StatusOK || json.Unmarshal(body, &answer) != nil:
			b.NoteViolation("a click got %d %s", status, body)
		case answer.Form != "":
			b.NoteForm(p.in, id, answer.Form)
		default:
			b.NoteToast(p.in, id, answer.Toast)
		}
	})
	return id
}

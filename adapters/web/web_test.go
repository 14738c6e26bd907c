package web_test

import (
	"bytes"
	"context"
	"log/slog"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"github.com/acpbot/acpbot/adapters/adaptertest"
	"github.com/acpbot/acpbot/adapters/web"
	"github.com/acpbot/acpbot/adapters/web/webtest"
	"github.com/acpbot/acpbot/chat"
)

func TestContract(t *testing.T) {
	adaptertest.Run(t, webtest.New, func(b *webtest.Browser, log *slog.Logger) (chat.Adapter, error) { return b.Open(log), nil })
}

func TestHTML(t *testing.T) {
	for source, want := range map[string]string{
		"<script>x</script>":          "<p>&lt;script&gt;x&lt;/script&gt;</p>",
		"[a](&#106;avascript:x)":      "<p>a (javascript:x)</p>",
		"![a](data:image/png,x)":      "<p>a (data:image/png,x)</p>",
		"Vec<io::Error>":              "<p>Vec&lt;io::Error&gt;</p>",
		`![a](https://e.test/"x)`:     `<p><a href="https://e.test/&#34;x" rel="noopener noreferrer">a</a></p>`,
		"```\"><img>\nx\n```":         "<pre><code>&#34;&gt;&lt;img&gt;\nx\n</code></pre>",
		"```diff\n@@\n--- a\n+<\n```": "<pre><code class=\"language-diff\"><span class=\"hunk\">@@\n</span><span class=\"del\">--- a\n</span><span class=\"add\">+&lt;\n</span></code></pre>",
	} {
		if got := web.HTML(source); got != want {
			t.Errorf("HTML(%q) = %q, want %q", source, got, want)
		}
	}
}

type inbox struct {
	chat.Inbox
	events chan chat.Event
}

func (in inbox) Put(_ context.Context, events ...chat.Event) error {
	in.events <- events[0]
	return nil
}

func TestRefusals(t *testing.T) {
	b := webtest.New(t)
	path := "/" + string(b.DM(adaptertest.User).Chat)
	for _, route := range []string{"DELETE ", "GET /messages", "GET /live", "POST /messages", "POST /clicks", "GET /messages/a/file"} {
		method, rest, _ := strings.Cut(route, " ")
		if status, _, body := b.Do(adaptertest.Admin, method, path+rest, "", nil); status != 404 || !bytes.Contains(body, []byte("chat does not exist")) {
			t.Errorf("%s in another's chat: %d %s", route, status, body)
		}
	}
	form, large := webtest.Form("a", "", adaptertest.Upload{Name: "big", Data: make([]byte, 50<<20+1)})
	if status, _, body := b.Do(adaptertest.User, "POST", path+"/messages", form, large); status != 413 || !bytes.Contains(body, []byte("50 MiB")) {
		t.Errorf("a file too large: %d %s", status, body)
	}
}

func TestPageFollowsAStreamUntilItsChatIsDeleted(t *testing.T) {
	b := webtest.New(t)
	a, in, events := b.Open(slog.Default()), b.DM(adaptertest.User), make(chan chat.Event, 1)
	go func() { _ = a.Run(t.Context(), inbox{events: events}) }()
	conn := b.Live(in)
	defer conn.Close()
	var id chat.MessageID
	for _, text := range []string{"a", "ab", "abc"} {
		var err error
		id, err = a.Stream(t.Context(), in, id, chat.Part{Key: "k", Text: text})
		var page web.Page
		for err == nil && (len(page.Messages) != 1 || page.Messages[0].HTML != text) {
			err = conn.ReadJSON(&page)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if m, err := b.DB.WebMessage(in.Chat, id); err != nil || m.Content.HTML != "a" {
		t.Errorf("on disk: %+v, %v; want only the first step", m, err)
	}
	if status, _, _ := b.Do(adaptertest.User, "DELETE", "/"+string(in.Chat), "", nil); status != 204 || (<-events).Deleted == nil {
		t.Errorf("deleting gave %d, or no event", status)
	}
	var err error
	for err == nil { // A page may come twice, if a change was read before it was announced.
		_, _, err = conn.ReadMessage()
	}
	if !websocket.IsCloseError(err, websocket.CloseNormalClosure) {
		t.Errorf("the socket ended with %v", err)
	}
}

func TestIdleChatExpires(t *testing.T) {
	b := webtest.New(t)
	a, in := b.Open(slog.Default()), b.DM(adaptertest.User)
	for _, days := range []int{29, 31} {
		if err := a.Prune(time.Now().AddDate(0, 0, days)); err != nil {
			t.Fatal(err)
		}
		if _, err := b.DB.WebChat(in.Chat); (err == nil) != (days < 30) {
			t.Errorf("after %d days: %v", days, err)
		}
	}
}

package telegramtest

import (
	"encoding/json"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/acpbot/acpbot/adapters/adaptertest"
	"github.com/acpbot/acpbot/chat"
)

// A client calls a server, by default about the user's DM.
type client struct {
	*Server
	tb testing.TB
	dm chat.Conversation
}

func newClient(tb testing.TB) client {
	s := New(tb)
	return client{s, tb, s.DM(adaptertest.User)}
}

type answer struct {
	refusal
	OK     bool            `json:"ok"`
	Result json.RawMessage `json:"result"`
}

// try takes names and values in turn. A later value replaces an earlier one.
func (c client) try(method string, fields ...string) (answer, error) {
	form := url.Values{}
	for i := 0; i < len(fields); i += 2 {
		form.Set(fields[i], fields[i+1])
	}
	var a answer
	response, err := http.PostForm(c.URL+"/bot"+c.Token+"/"+method, form)
	if err != nil {
		return a, err
	}
	defer response.Body.Close()
	return a, json.NewDecoder(response.Body).Decode(&a)
}

func (c client) call(method string, fields ...string) answer {
	c.tb.Helper()
	a, err := c.try(method, fields...)
	if err != nil {
		c.tb.Fatal(err)
	}
	return a
}

func (c client) in(to chat.Conversation, method string, fields ...string) answer {
	c.tb.Helper()
	fields = append([]string{"chat_id", string(to.Chat)}, fields...)
	if to.Thread != "" {
		fields = append(fields, "message_thread_id", string(to.Thread))
	}
	return c.call(method, fields...)
}

func (c client) send(fields ...string) answer {
	c.tb.Helper()
	return c.in(c.dm, "sendMessage", append([]string{"text", "hello"}, fields...)...)
}

func (c client) say(text string) chat.MessageRef {
	return c.Say(adaptertest.Post{From: adaptertest.User, In: c.dm, Text: text})
}

func (c client) poll(offset int64) []update {
	c.tb.Helper()
	return result[[]update](c, c.call("getUpdates", "offset", itoa(offset)))
}

func result[T any](c client, a answer) (v T) {
	c.tb.Helper()
	if !a.OK {
		c.tb.Fatalf("refused: %s", a.Description)
	}
	if err := json.Unmarshal(a.Result, &v); err != nil {
		c.tb.Fatal(err)
	}
	return v
}

// Whether a refusal also fails the test that drew it.
const (
	blamed  = true
	excused = false
)

func (c client) wantRefusal(a answer, reason string, blame bool) {
	c.tb.Helper()
	if a.OK || !strings.Contains(a.Description, reason) {
		c.tb.Errorf("got %q (ok: %t), want the refusal %q", a.Description, a.OK, reason)
	}
	if violations := c.TakeViolations(); len(violations) > 0 != blame {
		c.tb.Errorf("%q left the violations %q", reason, violations)
	}
}

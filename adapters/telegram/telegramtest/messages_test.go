package telegramtest

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/acpbot/acpbot/adapters/adaptertest"
	"github.com/acpbot/acpbot/chat"
)

func markup(text string) []string { return []string{"parse_mode", "HTML", "text", text} }

func buttons(n int, label, data string) []string {
	return []string{"reply_markup", string(adaptertest.JSON(keyboard{Rows: slices.Repeat([][]button{{{Text: label, Data: data}}}, n)}))}
}

func TestMessagesAtTheLimitsPass(t *testing.T) {
	c := newClient(t)
	for _, fields := range [][]string{
		{"text", strings.Repeat("😀", 2048)},
		markup("<b>" + strings.Repeat("&amp;", 4096) + "</b>"),
		markup(`<blockquote><a href="https://example.com"><i>a</i></a></blockquote><pre><code class="language-go">b</code></pre>`),
		buttons(100, "a", strings.Repeat("x", 64)),
	} {
		result[message](c, c.send(fields...))
	}
	if violations := c.TakeViolations(); violations != nil {
		t.Error(violations)
	}
}

func TestBadMessagesAreRefused(t *testing.T) {
	c := newClient(t)
	for _, test := range []struct {
		reason string
		fields []string
	}{
		{"message is too long", []string{"text", strings.Repeat("😀", 2048) + "x"}},
		{"text is too long", markup(strings.Repeat("<b></b>", 5000) + "x")},
		{"text is empty", markup("<b> </b>")},
		{"UTF-8", []string{"text", "\xff"}},
		{"Unsupported start tag", markup("Vec<T>")},
		{"Unclosed start tag", markup("a < b")},
		{"Can't find end tag", markup("<b>a")},
		{"Unexpected end tag", markup("a</b>")},
		{"Unmatched end tag", markup("<b><i>a</b></i>")},
		{"can't be inside", markup("<code><b>a</b></code>")},
		{"can't be inside", markup("<blockquote><blockquote>a</blockquote></blockquote>")},
		{"must have class", markup("<span>a</span>")},
		{"BUTTON_DATA_INVALID", buttons(1, "a", strings.Repeat("é", 33))},
		{"BUTTON_TEXT_INVALID", buttons(1, " ", "a")},
		{"text buttons are unallowed", buttons(1, "a", "")},
		{"markup is too long", buttons(101, "a", "a")},
		{"can't parse reply_markup", []string{"reply_markup", "{"}},
		{"thread not found", []string{"chat_id", string(c.Forum().Chat), "message_thread_id", "1"}},
	} {
		c.wantRefusal(c.send(test.fields...), test.reason, blamed)
	}
	if shown := c.Chat(c.dm).Messages; len(shown) > 0 {
		t.Errorf("refused messages show: %v", shown)
	}
}

func TestOtherBadCallsAreRefused(t *testing.T) {
	c := newClient(t)
	theirs := c.say("hello")
	id := string(theirs.ID)
	click := string(c.Click(adaptertest.User, theirs, "a"))
	for reason, call := range map[string]func() answer{
		"Not Found":         func() answer { return c.call("sendNonsense") },
		"can't be edited":   func() answer { return c.in(c.dm, "editMessageText", "message_id", id, "text", "a") },
		"no document":       func() answer { return c.in(c.dm, "sendDocument") },
		"TEXTDRAFT_PEER":    func() answer { return c.in(c.Group(), "sendMessageDraft", "draft_id", "1", "text", "a") },
		"RANDOM_ID_INVALID": func() answer { return c.in(c.dm, "sendMessageDraft", "draft_id", "0", "text", "a") },
		"TOPIC_TITLE":       func() answer { return c.in(c.Forum(), "createForumTopic", "name", strings.Repeat("x", 129)) },
		"BOT_COMMAND":       func() answer { return c.call("setMyCommands", "commands", `[{"command":"A","description":"a"}]`) },
		"REACTION_INVALID": func() answer {
			return c.in(c.dm, "setMessageReaction", "message_id", id, "reaction", `[{"type":"emoji","emoji":"✅"}]`)
		},
		"MESSAGE_TOO_LONG": func() answer {
			return c.call("answerCallbackQuery", "callback_query_id", click, "text", strings.Repeat("x", 201))
		},
	} {
		c.wantRefusal(call(), reason, blamed)
	}
}

func TestWhatAClientCannotKnowIsNoViolation(t *testing.T) {
	c := newClient(t)
	id := itoa(result[message](c, c.send()).ID)
	edit := func() answer { return c.in(c.dm, "editMessageText", "message_id", id, "text", "hello") }
	c.wantRefusal(edit(), "not modified", excused)
	c.DeleteMessage(chat.MessageRef{Conversation: c.dm, ID: chat.MessageID(id)})
	c.wantRefusal(edit(), "message to edit not found", excused)
	c.wantRefusal(c.send("reply_parameters", `{"message_id":`+id+`}`), "to be replied not found", excused)
	c.wantRefusal(c.in(c.Group(), "createForumTopic", "name", "a"), "not a forum", excused)

	for reason, gone := range map[string]chat.Conversation{"blocked": c.dm, "kicked": c.Group(), "thread not found": c.Thread(c.Forum())} {
		c.DeleteConversation(gone)
		c.wantRefusal(c.in(gone, "sendMessage", "text", "a"), reason, excused)
	}
	old := c.BasicGroup()
	moved := c.Migrate(old)
	if got := c.in(old, "sendMessage", "text", "a").Parameters.MigrateTo; got != atoi(moved.Chat) {
		t.Errorf("migrate_to_chat_id = %d, want %s", got, moved.Chat)
	}
	c.Revoke()
	c.wantRefusal(c.call("getMe"), "Unauthorized", excused)
}

func TestPingsAndPreviewsAreNoticed(t *testing.T) {
	c := newClient(t)
	for text, want := range map[string]string{
		"😀 @admin /acp https://example.com.":           "[@admin /acp] [https://example.com]",
		`@<b>admin</b> <a href="tg://user?id=7">x</a>`: "[@admin 7] []",
		"<code>@admin /acp</code> a@host /etc/hosts":   "[] []",
	} {
		m, _ := c.Message(new(result[message](c, c.send(markup(text)...))).ref())
		if got := fmt.Sprint(m.Pings, m.Previews); got != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

func TestHastyClientIsRateLimited(t *testing.T) {
	c := newClient(t)
	c.EnforceRateLimits()
	for range 100 {
		if a := c.send(); !a.OK {
			c.wantRefusal(a, "retry after 1", blamed)
			return
		}
	}
	t.Error("no 429")
}

func TestRateLimits(t *testing.T) {
	for name, test := range map[string]struct {
		chat    func(n int64) chatInfo
		pause   time.Duration
		allowed int64
	}{
		"a second in a chat":  {func(int64) chatInfo { return chatInfo{Type: private} }, time.Second / 2, 1},
		"a minute in a group": {func(int64) chatInfo { return chatInfo{Type: supergroup} }, time.Second, 20},
		"a second overall":    {func(n int64) chatInfo { return chatInfo{ID: n, Type: private} }, 0, 30},
		"a paced DM":          {func(int64) chatInfo { return chatInfo{Type: private} }, time.Second, 100},
		"a paced group":       {func(int64) chatInfo { return chatInfo{Type: supergroup} }, 3 * time.Second, 100},
	} {
		synctest.Test(t, func(t *testing.T) {
			var s Server
			s.EnforceRateLimits()
			var n int64
			for ; n < 100 && s.spend(test.chat(n)) == nil; n++ {
				time.Sleep(test.pause)
			}
			if n != test.allowed {
				t.Errorf("%s: %d calls passed, want %d", name, n, test.allowed)
			}
		})
	}
}

func TestInjectedFaults(t *testing.T) {
	c := newClient(t)
	c.Inject(adaptertest.Fault{Failure: adaptertest.RateLimit, RetryAfter: 35 * time.Second, Times: 1})
	if a := c.send(); a.Code != 429 || a.Parameters.RetryAfter != 35 {
		t.Errorf("got %+v, want a 429 of 35 seconds", a.refusal)
	}
	lift := c.Inject(adaptertest.Fault{Failure: adaptertest.ServerError, Call: adaptertest.CallSend, Chat: c.dm.Chat})
	c.wantRefusal(c.send(), "Bad Gateway", excused)
	result[message](c, c.in(c.Group(), "sendMessage", "text", "elsewhere"))
	result[bool](c, c.in(c.dm, "sendChatAction", "action", "typing"))
	c.wantRefusal(c.send(), "Bad Gateway", excused)
	lift()

	for _, failure := range []adaptertest.Failure{adaptertest.Outage, adaptertest.LostReply} {
		c.Inject(adaptertest.Fault{Failure: failure, Times: 1})
		if _, err := c.try("sendMessage", "chat_id", string(c.dm.Chat), "text", string(failure)); err == nil {
			t.Errorf("%s: the call was answered", failure)
		}
	}
	if shown := c.Chat(c.dm).Messages; len(shown) != 1 || shown[0].Text != string(adaptertest.LostReply) {
		t.Errorf("shown: %v, want only the message whose reply was lost", shown)
	}
}

package adaptertest

import (
	"slices"
	"strconv"
	"time"

	"github.com/acpbot/acpbot/chat"
)

func (c *trial) requireHistory() {
	c.Helper()
	if c.traits.NoHistory {
		c.Skip("the platform has no history")
	}
}

func (c *trial) history(in chat.Conversation, since time.Time) []chat.Event {
	c.Helper()
	historian, ok := c.adapter.(chat.Historian)
	if !ok {
		c.Fatal("the platform has a history, but the adapter is no Historian")
	}
	events, err := historian.History(c.Context(), chat.Place{Conversation: in, Direct: in == c.dm}, since)
	c.check(err)
	if slices.ContainsFunc(events, func(e chat.Event) bool { return e.Message == nil }) {
		c.Fatalf("history = %+v, want only messages", events)
	}
	return events
}

func newConnectionReportsAGap(c *trial) {
	c.requireHistory()
	c.run(c.store)
	c.wantNoMoreEvents(c.dm)
	want(c, "gaps in one connection", len(c.gaps), 0)

	lift := c.seen.Inject(Fault{Failure: Outage, Call: CallReceive})
	c.sim.Disconnect()
	c.say(c.dm, "unheard")
	lift()
	c.awaitConnection()
	past := c.history(c.dm, time.Now().Add(-time.Hour))
	want(c, "history ends with the missed message", len(past) == 2 && past[1].Message.Text == "unheard", true)
}

func failedMissedIsRepeated(c *trial) {
	c.requireHistory()
	c.failMissed.Store(true)
	c.run(c.store)
	c.wantNoMoreEvents(c.dm)
}

func downtimeLosesNothing(c *trial) {
	c.run(c.store)()
	c.say(c.dm, "while you were out")
	c.reopen()
	c.run(c.store)
	if c.traits.NoHistory {
		want(c, "text", c.nextMessage().Message.Text, "while you were out")
	} else if past := c.history(c.dm, time.Now().Add(-time.Hour)); len(past) != 1 || past[0].Message.Text != "while you were out" {
		c.Errorf("history = %+v, want the one message", past)
	}
}

func historyRepeatsTheConnection(c *trial) {
	c.requireHistory()
	stop := c.run(c.store)
	since := time.Now().Add(-time.Hour)
	places := []chat.Conversation{c.dm, c.sim.Group(), c.sim.Thread(c.sim.Forum())}
	live := map[chat.Conversation][]chat.Event{}
	for _, in := range places {
		c.sim.Say(Post{From: User, In: in, Text: "too old", At: since.Add(-time.Minute)})
		c.nextMessage()
		c.send(in, c.part("an echo"))
		for _, post := range []Post{
			{From: User, Text: "a < b && `c`"},
			{From: Admin, Text: "acp status", Mention: Bot},
			{From: User, Files: []Upload{{Name: "a.txt", MIME: "text/plain", Data: []byte("a")}}},
		} {
			post.In = in
			c.sim.Say(post)
			live[in] = append(live[in], c.nextMessage())
		}
		if in != c.dm {
			c.sim.Say(Post{From: OtherBot, In: in, Text: "beep"})
		}
	}
	c.restart(stop)
	for _, in := range places {
		// The message under which a thread was opened is none of the thread's.
		past := slices.DeleteFunc(c.history(in, since), func(e chat.Event) bool { return in.Thread != "" && e.Conversation == in.Parent() })
		if len(past) != len(live[in]) {
			c.Fatalf("the history of %s is %+v, want %+v", in, past, live[in])
		}
		for i, e := range past {
			want(c, "event from the history", gistOf(e), gistOf(live[in][i]))
		}
	}
}

// A gist is what must not depend on how an event arrived.
type gist struct {
	id                chat.EventID
	message           chat.MessageRef
	from              chat.Person
	at                int64
	text              string
	direct, mentioned bool
	attachments       int
}

func gistOf(e chat.Event) gist {
	m := e.Message
	return gist{e.ID, chat.MessageRef{Conversation: e.Conversation, ID: m.ID}, e.From.Person, e.At.Unix(), m.Text, e.Direct, m.Mentioned, len(m.Attachments)}
}

func historyFollowsPages(c *trial) {
	c.requireHistory()
	const n = 250
	for _, in := range []chat.Conversation{c.dm, c.sim.Thread(c.sim.Forum())} {
		for i := range n {
			c.say(in, strconv.Itoa(i))
		}
		past := slices.DeleteFunc(c.history(in, time.Now().Add(-time.Hour)), func(e chat.Event) bool { return e.Conversation != in })
		want(c, "messages", len(past), n)
		for i, e := range past {
			if e.Message.Text != strconv.Itoa(i) {
				c.Fatalf("message %d of the history is %q", i, e.Message.Text)
			}
		}
	}
}

// A history that gave up would be asked again from its first page.
func historyOutwaitsARateLimit(c *trial) {
	c.requireHistory()
	c.say(c.dm, "hello")
	c.seen.Inject(Fault{Failure: RateLimit, RetryAfter: time.Second, Call: CallHistory, Times: 1})
	want(c, "messages", len(c.history(c.dm, time.Now().Add(-time.Hour))), 1)
}

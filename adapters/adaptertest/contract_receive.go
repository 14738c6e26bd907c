package adaptertest

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/acpbot/acpbot/chat"
)

func messageSaysWhoWhereAndWhen(c *trial) {
	c.run(c.store)
	at := time.Now().Add(-time.Hour).Truncate(time.Second)
	forum := c.sim.Forum()
	for _, in := range []chat.Conversation{c.dm, c.sim.Group(), forum, c.sim.Thread(forum)} {
		ref := c.sim.Say(Post{From: User, In: in, Text: "hello", At: at})
		e := c.nextMessage()
		want(c, "conversation", e.Conversation, in)
		want(c, "direct", e.Direct, in == c.dm)
		want(c, "sender", e.From.Person, chat.Person{Platform: c.sim.Platform(), ID: c.sim.UserID(User)})
		want(c, "name", e.From.Name, string(User))
		want(c, "time", e.At.Unix(), at.Unix())
		want(c, "ID", e.Message.ID, ref.ID)
		want(c, "quote", e.Message.Quote, "")
		want(c, "partial", e.Message.Partial, false)
		want(c, "mentioned in a group", e.Message.Mentioned && !e.Direct, false)
	}
}

func textArrivesAsTyped(c *trial) {
	c.run(c.store)
	for _, text := range []string{
		"a < b && c > d &amp; <b>e</b>",
		"你好 😀 run `go test` 😀 and `go vet`",
		"look:\n```go\nx := 1\n```\nwhy?",
		"/etc/hosts looks wrong",
		"/compact",
		"see main.py and https://example.com/a?b=1&c=2 — “quoted”",
	} {
		c.say(c.dm, text)
		want(c, "text", c.nextMessage().Message.Text, text)
	}
}

func mentionsAreMarked(c *trial) {
	c.run(c.store)
	group := c.sim.Group()
	for _, named := range []Person{Bot, Admin, OtherBot} {
		c.sim.Say(Post{From: User, In: group, Mention: named, Text: "acp status"})
		m := c.nextMessage().Message
		want(c, "mentioned, naming "+string(named), m.Mentioned, named == Bot)
		want(c, "for another, naming "+string(named), m.ForOther, named != Bot)
		if named == Bot {
			want(c, "text", m.Text, "acp status")
		}
	}
}

func replyCarriesQuote(c *trial) {
	c.run(c.store)
	group := c.sim.Group()
	question := c.send(group, c.part("Which one?"))
	c.sim.Say(Post{From: User, In: group, Text: "the first", ReplyTo: question.Ref.ID})
	e := c.nextMessage()
	want(c, "conversation", e.Conversation, group)
	want(c, "quote", e.Message.Quote, "Which one?")
	want(c, "mentioned", e.Message.Mentioned, true)
}

func botsAreDropped(c *trial) {
	c.run(c.store)
	group := c.sim.Group()
	c.send(group, c.part("an echo"))
	c.sim.Say(Post{From: OtherBot, In: group, Text: "beep"})
	c.say(group, "a person")
	want(c, "first message", c.nextMessage().Message.Text, "a person")
	c.seen.WaitAcknowledged(c)
}

func eventsKeepOrderAndIdentity(c *trial) {
	const n = 250 // more than one batch
	c.run(c.store)
	for i := range n {
		c.say(c.dm, strconv.Itoa(i/2)) // People repeat themselves.
	}
	c.say(c.sim.DM(Admin), "0")
	var ids []chat.EventID
	for i := range n + 1 {
		e := c.nextMessage()
		want(c, "text", e.Message.Text, strconv.Itoa(i%n/2))
		want(c, "ID is empty or used", e.ID == "" || slices.Contains(ids, e.ID), false)
		ids = append(ids, e.ID)
	}
	c.seen.WaitAcknowledged(c)

	c.sim.Redeliver()
	c.say(c.dm, "last")
	// The adapter may drop the repeat itself.
	for e := c.nextMessage(); e.Message.Text != "last"; e = c.nextMessage() {
		want(c, "ID of a repeat", e.ID, ids[n])
	}
}

func failedPutLosesNothing(c *trial) {
	var failed atomic.Bool
	c.run(func(ctx context.Context, events []chat.Event) error {
		if !failed.Swap(true) {
			return errors.New("the disk is full")
		}
		return c.store(ctx, events)
	})
	c.say(c.dm, "keep this")
	want(c, "text", c.nextMessage().Message.Text, "keep this")
	c.seen.WaitAcknowledged(c)
}

func shutdownDuringPutLosesNothing(c *trial) {
	offered := make(chan chat.EventID, 1)
	stop := c.run(func(ctx context.Context, events []chat.Event) error {
		select {
		case offered <- events[0].ID:
		case <-ctx.Done():
		}
		<-ctx.Done()
		return ctx.Err()
	})
	c.say(c.dm, "keep this")
	id := receive(c, "a call of Put", offered)
	stop()

	c.reopen()
	c.run(c.store)
	want(c, "ID after a restart", c.nextMessage().ID, id)
}

func runReconnects(c *trial) {
	c.run(c.store)
	failures := []Failure{ServerError, Outage, LostReply, RateLimit}
	for _, failure := range failures {
		c.seen.Inject(Fault{Failure: failure, Call: CallReceive, RetryAfter: time.Second, Times: 1})
		c.say(c.dm, string(failure))
		want(c, "text", c.nextMessage().Message.Text, string(failure))
		c.seen.WaitAcknowledged(c)
	}
	failed := slices.DeleteFunc(c.seen.Traffic().Of(CallReceive), func(r Request) bool { return r.Refusal == "" })
	want(c, "attempts that failed", len(failed), len(failures))
}

func clickIsAnswered(c *trial) {
	c.run(c.store)
	action := chat.Action(strings.Repeat("a", chat.MaxAction))
	for _, in := range []chat.Conversation{c.dm, c.sim.Thread(c.sim.Forum())} {
		card := c.send(in, c.part("May I?", chat.Button{Label: "Allow", Action: action}))
		var last chat.EventID
		for _, toast := range []string{"", "a < b", strings.Repeat("long 😀 ", 500)} {
			click := c.sim.Click(User, card.Ref, card.Buttons[0].Action)
			e := c.next()
			if e.Click == nil {
				c.Fatalf("got %+v, want a click", e)
			}
			want(c, "conversation", e.Conversation, in)
			want(c, "direct", e.Direct, in == c.dm)
			want(c, "clicker", e.From.ID, c.sim.UserID(User))
			want(c, "message", e.Click.Message, card.Ref.ID)
			want(c, "action", e.Click.Action, action)
			want(c, "ID is that of the last click", e.ID == last, false)
			last = e.ID

			c.check(c.adapter.Toast(c.Context(), in, *e.Click, toast))
			got, answered := c.seen.Chat(in).Toasts[click]
			if !answered || !strings.HasPrefix(got, toast[:min(len(toast), 50)]) {
				c.Errorf("toast = %q (answered: %t), want %.50q", got, answered, toast)
			}
		}
	}
}

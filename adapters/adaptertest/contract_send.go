package adaptertest

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/acpbot/acpbot/chat"
)

func messageIsSentEditedAndDeleted(c *trial) {
	ctx := c.Context()
	m := c.send(c.dm, c.part("**May** I?",
		chat.Button{Label: "Allow <all>", Action: "yes", Style: chat.Primary},
		chat.Button{Label: "Deny", Action: "no", Style: chat.Danger},
		chat.Button{Label: strings.Repeat("a long label ", 50), Action: "more"},
	))
	want(c, "text", m.Text, "May I?")
	if len(m.Buttons) != 3 {
		c.Fatalf("buttons = %v, want 3", m.Buttons)
	}
	want(c, "first label", m.Buttons[0].Label, "Allow <all>")
	want(c, "second label", m.Buttons[1].Label, "Deny")

	decided := c.part("Allowed")
	c.check(c.adapter.Edit(ctx, m.Ref, decided))
	c.check(c.adapter.Edit(ctx, m.Ref, decided))
	want(c, "edited text", c.now(m.Ref).Text, "Allowed")
	want(c, "buttons left", len(c.now(m.Ref).Buttons), 0)

	c.check(c.adapter.Delete(ctx, m.Ref))
	c.check(c.adapter.Delete(ctx, m.Ref))
	want(c, "deleted", c.now(m.Ref).Deleted, true)
	c.wantError(c.adapter.Edit(ctx, m.Ref, c.part("late")), chat.ErrMessageGone)
}

func anyLabelsFitBesideAFullText(c *trial) {
	to := c.sim.Thread(c.sim.Forum())
	for _, label := range []string{strings.Repeat("选", 200), strings.Repeat(`"`, 200), " "} {
		part := chat.Part{Key: c.key(), Text: c.adapter.Render(strings.Repeat("问", 3*c.adapter.Limits().Text))[0], Notify: c.sim.UserID(User)}
		for i := range 25 {
			part.Buttons = append(part.Buttons, chat.Button{Label: label, Action: chat.Action(fmt.Sprintf("%0*d", chat.MaxAction, i))})
		}
		m := c.send(to, part)
		want(c, "buttons", len(m.Buttons), 25)
		c.check(c.adapter.Edit(c.Context(), m.Ref, part))
	}
}

func (c *trial) wantError(got, want error) {
	c.Helper()
	if !errors.Is(got, want) {
		c.Errorf("error = %v, want %v", got, want)
	}
}

func partsReachTheirConversation(c *trial) {
	file := chat.File{Name: "变更 1.diff", Data: []byte("-a\r\n+b\x00\xff")}
	forum := c.sim.Forum()
	for _, to := range []chat.Conversation{c.dm, c.sim.Group(), forum, c.sim.Thread(forum)} {
		want(c, "text", c.send(to, c.part("here")).Text, "here")
		got := c.send(to, chat.Part{Key: c.key(), File: &file}).File
		if got == nil || got.Name != file.Name || !slices.Equal(got.Data, file.Data) {
			c.Errorf("file in %s = %v, want %v", to, got, file)
		}
	}
}

func replyIsBestEffort(c *trial) {
	question := c.say(c.dm, "why?")
	reply := func() Message {
		part := c.part("because")
		part.ReplyTo = question.ID
		return c.send(c.dm, part)
	}
	if first := reply(); !c.traits.NoQuotes {
		want(c, "replied to", first.ReplyTo, question.ID)
	}
	c.sim.DeleteMessage(question)
	want(c, "reply to a deleted message", reply().Text, "because")
}

func onlyNotifyPings(c *trial) {
	c.requireGroups()
	group := c.sim.Group()
	// The ping must fit beside a piece that is already full.
	for _, markdown := range []string{"done", strings.Repeat("x", 3*c.adapter.Limits().Text)} {
		m := c.send(group, chat.Part{Key: c.key(), Text: c.adapter.Render(markdown)[0], Notify: c.sim.UserID(User)})
		want(c, "pings", strings.Join(m.Pings, " "), string(c.sim.UserID(User)))
		want(c, "quiet", m.Quiet, false)
	}
	part := c.part("working")
	part.Quiet = true
	m := c.send(group, part)
	want(c, "pings", len(m.Pings), 0)
	want(c, "quiet", m.Quiet, !c.traits.NoQuiet)
}

func reactionShows(c *trial) {
	ref := c.say(c.sim.Thread(c.sim.Forum()), "hello")
	c.check(c.adapter.React(c.Context(), ref))
	want(c, "reactions", len(c.now(ref).Reactions), 1)
}

func threadsOpenWhereTheyCan(c *trial) {
	threader := capability[chat.Threader](c)
	c.run(c.store)
	forum := c.sim.Forum()
	for _, title := range []string{"fix <login>", strings.Repeat("长😀", 300)} {
		thread, err := threader.OpenThread(c.Context(), c.say(forum, "spawn"), title)
		c.check(err)
		want(c, "parent", thread.Parent(), forum)
		want(c, "opened", slices.Contains(c.seen.Chat(forum).Threads, thread), true)
		c.send(thread, c.part("ready"))

		c.say(thread, "go on")
		want(c, "text", c.nextMessage().Message.Text, "spawn")
		e := c.nextMessage()
		want(c, "conversation", e.Conversation, thread)
		want(c, "mentioned, only for being in the bot's thread", e.Message.Mentioned, false)
	}
	if c.traits.ThreadsEverywhere {
		return
	}
	_, err := threader.OpenThread(c.Context(), c.say(c.sim.Group(), "spawn"), "title")
	if none, ok := errors.AsType[*chat.NoThreadsError](err); !ok || none.Reason == nil {
		c.Errorf("error = %v, want a NoThreadsError with a reason", err)
	}
}

func threadOpensWithoutAMessage(c *trial) {
	stop := c.run(c.store)
	forum := c.sim.Forum()
	thread, err := capability[chat.Threader](c).OpenThread(c.Context(), chat.MessageRef{Conversation: forum}, "@everyone <!channel> @admin")
	c.check(err)
	want(c, "parent", thread.Parent(), forum)
	want(c, "opened", slices.Contains(c.seen.Chat(forum).Threads, thread), true)
	for _, m := range c.seen.Chat(forum).Answers() {
		want(c, "pings by the title", len(m.Pings), 0)
	}
	c.restart(stop)
	c.send(thread, c.part("ready"))
	c.say(thread, "go on")
	want(c, "conversation", c.nextMessage().Conversation, thread)
}

func retriedSendShowsOnce(c *trial) {
	if c.traits.RepeatsSends {
		c.Skip("the platform takes no idempotency key")
	}
	for _, to := range []chat.Conversation{c.dm, c.sim.Thread(c.sim.Forum())} {
		part := c.part("once")
		if c.traits.BuiltIn {
			c.send(to, part) // Only a crash can lose the result.
		} else {
			c.seen.Inject(Fault{Failure: LostReply, Call: CallSend, Times: 1})
			_, err := c.adapter.Send(c.Context(), to, part)
			c.wantRetry(err)
		}
		c.reopen()
		part.Text, part.Repeat = c.part("once, and grown since").Text, true
		m := c.send(to, part)
		want(c, "messages after a retry", len(c.seen.Chat(to).Answers()), 1)
		want(c, "text after a retry", c.now(m.Ref).Text, "once, and grown since")
		c.check(c.adapter.Edit(c.Context(), m.Ref, c.part("edited")))
		want(c, "edited text", c.now(m.Ref).Text, "edited")
		c.send(to, c.part("once"))
		want(c, "messages after another part with that text", len(c.seen.Chat(to).Answers()), 2)
	}
}

func (c *trial) streamingPlaces() []chat.Conversation {
	streamer := capability[chat.Streamer](c)
	places := []chat.Conversation{c.dm, c.sim.Group(), c.sim.Thread(c.sim.Forum())}
	places = slices.DeleteFunc(places, func(to chat.Conversation) bool { return !streamer.CanStream(to) })
	want(c, "streams somewhere", len(places) > 0, true)
	return places
}

// endStream makes a part last, and checks that it is all that the stream left.
func (c *trial) endStream(to chat.Conversation, id chat.MessageID, part chat.Part, text string) {
	c.Helper()
	if id == "" {
		c.send(to, part)
	} else {
		c.check(c.adapter.Edit(c.Context(), chat.MessageRef{Conversation: to, ID: id}, part))
	}
	if answers := c.seen.Chat(to).Answers(); len(answers) != 1 || answers[0].Text != text {
		c.Errorf("the stream left %v, want only %q", answers, text)
	}
}

func streamEndsAfterARestart(c *trial) {
	for _, to := range c.streamingPlaces() {
		part := c.part("half")
		id, err := capability[chat.Streamer](c).Stream(c.Context(), to, "", part)
		c.check(err)
		c.reopen()
		part.Text = c.part("half and half").Text
		c.endStream(to, id, part, "half and half")
	}
}

func streamEndsAsOneMessage(c *trial) {
	streamer := capability[chat.Streamer](c)
	for _, to := range c.streamingPlaces() {
		var id chat.MessageID
		part := chat.Part{Key: c.key()}
		for _, text := range []string{"a <", "a < b", "a < b & c"} {
			var err error
			part.Text = c.part(text).Text
			id, err = streamer.Stream(c.Context(), to, id, part)
			c.check(err)
			if id != "" {
				want(c, "streamed text", c.now(chat.MessageRef{Conversation: to, ID: id}).Text, text)
			} else if drafts := c.seen.Chat(to).Drafts; len(drafts) == 0 {
				c.Fatal("neither a message nor a draft shows")
			} else {
				want(c, "draft", drafts[len(drafts)-1].Text, text)
				want(c, "draft's ID", drafts[len(drafts)-1].ID, drafts[0].ID)
				want(c, "drafts have a lifetime", c.adapter.Limits().Draft > 0, true)
			}
		}
		c.endStream(to, id, part, "a < b & c")
	}
}

func typingShows(c *trial) {
	typer := capability[chat.Typer](c)
	want(c, "typing has a lifetime", c.adapter.Limits().Typing > 0, true)
	for _, in := range []chat.Conversation{c.dm, c.sim.Thread(c.sim.Forum())} {
		c.check(typer.Typing(c.Context(), in))
		want(c, "typing in "+in.String(), len(c.seen.Chat(in).Typing), 1)
	}
}

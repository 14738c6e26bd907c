package rig

import (
	"slices"
	"strings"

	"github.com/acpbot/acpbot/adapters/adaptertest"
	"github.com/acpbot/acpbot/chat"
)

// A Chat is a conversation, with the person who speaks and clicks in it.
type Chat struct {
	Bot          *Bot
	Conversation chat.Conversation
	Person       Person

	// host is who asks in Sync: in a DM its person, elsewhere the admin.
	host Person
}

// DM returns a person's private chat with the bot.
func (b *Bot) DM(p Person) Chat { return Chat{b, b.Sim.DM(p), p, p} }

// Group makes a group in which there can be no threads, unless the platform has them everywhere.
func (b *Bot) Group(p Person) Chat { return Chat{b, b.Sim.Group(), p, Admin} }

// Forum makes a group in which there can be threads.
func (b *Bot) Forum(p Person) Chat { return Chat{b, b.Sim.Forum(), p, Admin} }

// Topic has a person open a thread in a forum.
func (c Chat) Topic() Chat { return c.In(c.Bot.Sim.Thread(c.Conversation)) }

// In returns another conversation with the same speaker, such as a group under its new ID.
func (c Chat) In(other chat.Conversation) Chat { return Chat{c.Bot, other, c.Person, c.host} }

// As returns the same conversation with another speaker.
func (c Chat) As(p Person) Chat { return Chat{c.Bot, c.Conversation, p, c.host} }

// Delete deletes a thread, or shuts the bot out of a chat.
func (c Chat) Delete() { c.Bot.Sim.DeleteConversation(c.Conversation) }

// Say posts a message.
func (c Chat) Say(text string) Said { return c.Post(adaptertest.Post{Text: text}) }

// Mention posts a message that opens by naming the bot.
func (c Chat) Mention(text string) Said {
	return c.Post(adaptertest.Post{Text: text, Mention: adaptertest.Bot})
}

// Slash enters a command through the client's own menu, where it has one.
func (c Chat) Slash(command string) Said { return c.Post(adaptertest.Post{Text: command, Slash: true}) }

// Send posts files, with a caption that may be empty.
func (c Chat) Send(caption string, files ...adaptertest.Upload) Said {
	return c.Post(adaptertest.Post{Text: caption, Files: files})
}

// Post posts a message of any kind, filling in its sender and conversation.
func (c Chat) Post(post adaptertest.Post) Said {
	post.From, post.In = c.Person, c.Conversation
	c.Bot.WaitConnected()
	from := c.Now()
	return Said{from, c.Bot.Sim.Say(post)}
}

// Spawn binds a new session here and waits until it is ready. args follow "/acp spawn", and hold no prompt.
func (c Chat) Spawn(args ...string) Chat {
	c.Bot.tb.Helper()
	c.Say(strings.Join(slices.Concat([]string{"/acp spawn"}, args, []string{"--bind here"}), " ")).Want("is ready")
	return c
}

// Sync returns once the bot has handled all that was said and clicked here, and sent its own
// replies: it keeps each conversation in order, so the answer to a new command comes after
// them. That proves nothing about a harness that is still at work; wait for its turn to end.
// It needs an answer, which a stranger's DM does not give.
func (c Chat) Sync() {
	c.Bot.tb.Helper()
	reply := c.As(c.host).Say("/acp whoami").Want(string(c.Bot.ID(c.host)))
	c.Bot.barriers.Store(reply.Ref, true)
}

// Seen returns what the conversation shows now.
func (c Chat) Seen() adaptertest.Chat { return c.Bot.Sim.Observed().Chat(c.Conversation) }

// Wait waits for a condition of the test's own. done must not call the rig or the simulator.
func (c Chat) Wait(what string, done func(adaptertest.Chat) bool) {
	c.Bot.tb.Helper()
	if err := c.Bot.Sim.Observed().Await(c.Bot.ctx, c.Conversation, done); err != nil {
		c.Bot.tb.Fatalf("waiting for %s: %v", what, err)
	}
}

// All returns the whole conversation as a span.
func (c Chat) All() Span { return Span{Chat: c} }

// Now returns the span that begins at this moment.
func (c Chat) Now() Span {
	s := Span{Chat: c}
	c.Wait("nothing", func(seen adaptertest.Chat) bool {
		s.messages, s.drafts, s.threads = len(seen.Messages), len(seen.Drafts), len(seen.Threads)
		return true
	})
	return s
}

// Said is a person's message, and the span that follows it.
type Said struct {
	Span
	Ref chat.MessageRef
}

// WantReaction waits until the bot has marked the message as received.
func (s Said) WantReaction() {
	s.Chat.Bot.tb.Helper()
	s.Chat.Wait("a reaction", func(seen adaptertest.Chat) bool {
		return slices.ContainsFunc(seen.Messages[s.messages:], func(m adaptertest.Message) bool {
			return m.Ref == s.Ref && len(m.Reactions) > 0
		})
	})
}

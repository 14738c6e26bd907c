package adaptertest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/acpbot/acpbot/chat"
)

var contract = map[string]func(*trial){
	"Health":                   healthNamesTheBot,
	"RevokedCredentials":       revokedCredentialsFail,
	"Budgets":                  budgetsAreUsable,
	"Message":                  messageSaysWhoWhereAndWhen,
	"TextAsTyped":              textArrivesAsTyped,
	"Mentions":                 mentionsAreMarked,
	"Reply":                    replyCarriesQuote,
	"BotsAreDropped":           botsAreDropped,
	"OrderAndIdentity":         eventsKeepOrderAndIdentity,
	"FailedPut":                failedPutLosesNothing,
	"ShutdownDuringPut":        shutdownDuringPutLosesNothing,
	"Reconnect":                runReconnects,
	"Click":                    clickIsAnswered,
	"SendEditDelete":           messageIsSentEditedAndDeleted,
	"Destinations":             partsReachTheirConversation,
	"ReplyTo":                  replyIsBestEffort,
	"NotifyAndQuiet":           onlyNotifyPings,
	"React":                    reactionShows,
	"ConversationGone":         goneConversationIsReported,
	"RateLimit":                rateLimitIsReported,
	"PassingFailures":          passingFailuresAreLeftToTheCaller,
	"Threads":                  threadsOpenWhereTheyCan,
	"Streaming":                streamEndsAsOneMessage,
	"Typing":                   typingShows,
	"RenderBlank":              blankRendersNothing,
	"RenderKeepsText":          textStaysText,
	"RenderIsInert":            renderedTextIsInert,
	"RenderLong":               longTextArrivesWhole,
	"RenderLimit":              statedLimitFits,
	"RenderAnythingIsAccepted": anyMarkdownIsAccepted,
}

// Run holds an adapter to the contract of package chat, each case against a new simulator.
// Every case also fails if the adapter breaks a rule of the platform or logs its credentials.
func Run[S Simulator](t *testing.T, simulate func(testing.TB) S, open func(S, *slog.Logger) (chat.Adapter, error)) {
	for _, name := range slices.Sorted(maps.Keys(contract)) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			sim := simulate(t)
			var log bytes.Buffer
			logger := slog.New(slog.NewTextHandler(&log, &slog.HandlerOptions{Level: slog.LevelDebug}))
			c := &trial{T: t, sim: sim, seen: sim.Observed(), dm: sim.DM(User), events: make(chan chat.Event, 1000)}
			c.reopen = func() {
				var err error
				c.adapter, err = open(sim, logger)
				c.check(err)
			}
			t.Cleanup(func() { c.review(log.String()) })
			c.reopen()
			contract[name](c)
		})
	}
}

// A trial is one case's adapter and platform.
type trial struct {
	*testing.T
	sim     Simulator
	seen    *Record
	dm      chat.Conversation
	adapter chat.Adapter
	// reopen replaces the adapter, as a restart does.
	reopen func()
	events chan chat.Event
	parts  int
}

func (c *trial) review(log string) {
	for _, violation := range c.seen.TakeViolations() {
		c.Errorf("the adapter broke a rule of the platform: %s", violation)
	}
	c.wantNoSecrets(log)
	if c.Failed() {
		c.Logf("%s\n%s", c.seen.Dump(), log)
	}
}

func (c *trial) wantNoSecrets(text string) {
	c.Helper()
	for _, secret := range c.sim.Secrets() {
		if strings.Contains(text, secret) {
			c.Errorf("a credential shows in %q", text)
		}
	}
}

func (c *trial) check(err error) {
	c.Helper()
	if err != nil {
		c.Fatal(err)
	}
}

func want[T comparable](c *trial, what string, got, want T) {
	c.Helper()
	if got != want {
		c.Errorf("%s = %#v, want %#v", what, got, want)
	}
}

func receive[T any](c *trial, what string, from <-chan T) T {
	c.Helper()
	select {
	case v := <-from:
		return v
	case <-time.After(Patience):
		c.Fatalf("waiting for %s: still not so after %s", what, Patience)
		panic("unreachable")
	}
}

type inboxFunc func(context.Context, []chat.Event) error

func (f inboxFunc) Put(ctx context.Context, events ...chat.Event) error {
	if len(events) == 0 {
		return nil
	}
	return f(ctx, events)
}

func (c *trial) store(_ context.Context, events []chat.Event) error {
	for _, e := range events {
		c.events <- e
	}
	return nil
}

// run runs the adapter until stop is called or the case ends.
func (c *trial) run(inbox inboxFunc) (stop func()) {
	ctx, cancel := context.WithCancel(c.Context())
	adapter, ended := c.adapter, make(chan struct{})
	go func() {
		defer close(ended)
		if err := adapter.Run(ctx, inbox); ctx.Err() == nil || err != nil && !errors.Is(err, context.Canceled) {
			c.Errorf("Run returned %v, with its context's error %v", err, ctx.Err())
		}
	}()
	stop = func() {
		cancel()
		receive(c, "Run to return", ended)
	}
	c.Cleanup(stop)
	return stop
}

func (c *trial) next() chat.Event {
	c.Helper()
	return receive(c, "an event", c.events)
}

func (c *trial) nextMessage() chat.Event {
	c.Helper()
	e := c.next()
	if e.Message == nil {
		c.Fatalf("got %+v, want a message", e)
	}
	return e
}

func (c *trial) say(in chat.Conversation, text string) chat.MessageRef {
	return c.sim.Say(Post{From: User, In: in, Text: text})
}

// part renders Markdown that fits one message.
func (c *trial) part(markdown string, buttons ...chat.Button) chat.Part {
	c.Helper()
	pieces := c.adapter.Render(markdown)
	if len(pieces) != 1 {
		c.Fatalf("%.40q renders as %d pieces, want 1", markdown, len(pieces))
	}
	return chat.Part{Key: c.key(), Text: pieces[0], Buttons: buttons}
}

func (c *trial) key() string {
	c.parts++
	return fmt.Sprint("part/", c.parts)
}

// send returns the message as people see it.
func (c *trial) send(to chat.Conversation, part chat.Part) Message {
	c.Helper()
	id, err := c.adapter.Send(c.Context(), to, part)
	c.check(err)
	for _, m := range c.seen.Chat(to).Answers() {
		if m.Ref.ID == id {
			return m
		}
	}
	c.Fatalf("message %q is not in %s", id, to)
	panic("unreachable")
}

func (c *trial) now(ref chat.MessageRef) Message {
	m, _ := c.seen.Message(ref)
	return m
}

func (inboxFunc) Missed(context.Context, chat.Platform) error { return nil }

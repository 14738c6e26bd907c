package adaptertest

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/acpbot/acpbot/chat"
)

// A trial is one case's adapter and platform.
type trial struct {
	*testing.T
	sim     Simulator
	seen    *Record
	dm      chat.Conversation
	adapter chat.Adapter
	// reopen replaces the adapter, as a restart does.
	reopen func()
	traits Traits
	events chan chat.Event
	// gaps receives each call of Missed. failMissed, if set, makes the next one fail.
	gaps       chan struct{}
	failMissed atomic.Bool
	parts      int
}

func (c *trial) review(log string) {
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

type putFunc func(context.Context, []chat.Event) error

// An inbox serves one run of the adapter.
type inbox struct {
	c        *trial
	put      putFunc
	gapKnown atomic.Bool
}

func (in *inbox) Put(ctx context.Context, events ...chat.Event) error {
	if len(events) == 0 {
		return nil
	}
	if !in.c.traits.NoHistory && !in.gapKnown.Load() {
		in.c.Error("Put came before a successful call of Missed")
	}
	return in.put(ctx, events)
}

func (in *inbox) Missed(_ context.Context, platform chat.Platform) error {
	want(in.c, "platform that missed events", platform, in.c.sim.Platform())
	if in.c.failMissed.Swap(false) {
		return errDiskFull
	}
	in.gapKnown.Store(true)
	in.c.gaps <- struct{}{}
	return nil
}

var errDiskFull = errors.New("the disk is full")

func (c *trial) store(_ context.Context, events []chat.Event) error {
	for _, e := range events {
		c.events <- e
	}
	return nil
}

// run runs the adapter until stop is called or the case ends. It returns once what people say will reach it.
func (c *trial) run(put putFunc) (stop func()) {
	c.Helper()
	for len(c.gaps) > 0 {
		<-c.gaps
	}
	ctx, cancel := context.WithCancel(c.Context())
	adapter, ended := c.adapter, make(chan struct{})
	go func() {
		defer close(ended)
		if err := adapter.Run(ctx, &inbox{c: c, put: put}); ctx.Err() == nil || err != nil && !errors.Is(err, context.Canceled) {
			c.Errorf("Run returned %v, with its context's error %v", err, ctx.Err())
		}
	}()
	stop = func() {
		cancel()
		receive(c, "Run to return", ended)
	}
	c.Cleanup(stop)
	c.awaitConnection()
	return stop
}

// awaitConnection waits for a connection that resumes none, where messages do not wait for one.
func (c *trial) awaitConnection() {
	c.Helper()
	if !c.traits.NoHistory {
		receive(c, "a new connection to call Missed", c.gaps)
	}
}

// restart ends a run, and starts a new adapter that knows nothing of it.
func (c *trial) restart(stop func()) {
	c.Helper()
	stop()
	c.reopen()
	c.run(c.store)
}

// capability skips the case if the adapter is no T.
func capability[T any](c *trial) T {
	c.Helper()
	v, ok := c.adapter.(T)
	if !ok {
		c.Skipf("the adapter is no %s", reflect.TypeFor[T]())
	}
	return v
}

func (c *trial) direct(in chat.Conversation) bool { return in == c.dm || c.traits.OnlyDirect }

func (c *trial) requireGroups() {
	c.Helper()
	if c.traits.OnlyDirect {
		c.Skip("the platform has no groups")
	}
}

func (c *trial) requireConnection() {
	c.Helper()
	if c.traits.BuiltIn {
		c.Skip("the platform is part of the bot")
	}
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

func (c *trial) nextClick() chat.Event {
	c.Helper()
	e := c.next()
	if e.Click == nil || e.Message != nil {
		c.Fatalf("got %+v, want a click", e)
	}
	return e
}

// wantNoMoreEvents relies on a conversation's events keeping their order.
func (c *trial) wantNoMoreEvents(in chat.Conversation) {
	c.Helper()
	c.say(in, "that is all")
	want(c, "next message", c.nextMessage().Message.Text, "that is all")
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

package adaptertest

import (
	"errors"
	"time"

	"github.com/acpbot/acpbot/chat"
)

func healthNamesTheBot(c *trial) {
	want(c, "platform", c.adapter.Platform(), c.sim.Platform())
	health := c.adapter.Check(c.Context())
	if health.Identity == "" || len(health.Failures)+len(health.Warnings) > 0 {
		c.Errorf("health = %+v, want an identity and no complaint", health)
	}
}

func revokedCredentialsFail(c *trial) {
	c.requireConnection()
	c.sim.Revoke()
	failures := errors.Join(c.adapter.Check(c.Context()).Failures...)
	if failures == nil {
		c.Fatal("Check found no failure")
	}
	c.wantNoSecrets(failures.Error())
	// The reply must wait for new credentials, not be thrown away.
	_, err := c.adapter.Send(c.Context(), c.dm, c.part("hello"))
	c.wantRetry(err)
}

func (c *trial) wantRetry(err error) {
	c.Helper()
	if err == nil || chat.IsFinal(err) {
		c.Fatalf("error = %v, want one that is retried", err)
	}
	c.wantNoSecrets(err.Error())
}

func budgetsAreUsable(c *trial) {
	byKey := map[string]chat.Budget{}
	for _, to := range []chat.Conversation{c.dm, c.sim.Group(), c.sim.Thread(c.sim.Forum())} {
		for call := chat.CallSend; call <= chat.CallHistory; call++ {
			for _, b := range c.adapter.Budgets(to, call) {
				if b.Key == "" || b.Every <= 0 || b.Burst < 1 {
					c.Errorf("budget %+v allows nothing, or everything", b)
				}
				if other, ok := byKey[b.Key]; ok {
					want(c, "budget under a shared key", b, other)
				}
				byKey[b.Key] = b
			}
		}
	}
}

func goneConversationIsReported(c *trial) {
	forum := c.sim.Forum()
	for _, gone := range []chat.Conversation{c.dm, c.sim.Group(), c.sim.Thread(forum)} {
		c.sim.DeleteConversation(gone)
		_, err := c.adapter.Send(c.Context(), gone, c.part("late"))
		c.wantError(err, chat.ErrConversationGone)
	}
	want(c, "messages in the thread's parent", len(c.seen.Chat(forum).Answers()), 0)
}

// failEach makes each kind of call fail once. An adapter that tried again would succeed, and return no error.
func (c *trial) failEach(f Fault, check func(error)) {
	ctx, asked, m, spare := c.Context(), c.say(c.dm, "hello"), c.send(c.dm, c.part("first")), c.send(c.dm, c.part("spare"))
	send := func(part chat.Part) error {
		_, err := c.adapter.Send(ctx, c.dm, part)
		return err
	}
	for call, try := range map[Call]func() error{
		CallSend:   func() error { return send(c.part("second")) },
		CallUpload: func() error { return send(chat.Part{Key: c.key(), File: &chat.File{Name: "a", Data: []byte("a")}}) },
		CallEdit:   func() error { return c.adapter.Edit(ctx, m.Ref, c.part("edited")) },
		CallDelete: func() error { return c.adapter.Delete(ctx, spare.Ref) },
		CallReact:  func() error { return c.adapter.React(ctx, asked) },
	} {
		c.Logf("%s on %s", f.Failure, call)
		f.Call, f.Times = call, 1
		c.seen.Inject(f)
		check(try())
	}
}

func rateLimitIsReported(c *trial) {
	c.requireConnection()
	const wait = 35 * time.Second
	c.failEach(Fault{Failure: RateLimit, RetryAfter: wait}, func(err error) {
		if limit, ok := errors.AsType[*chat.RateLimitError](err); !ok || limit.RetryAfter != wait {
			c.Errorf("error = %v, want a rate limit of %s", err, wait)
		}
	})
}

func passingFailuresAreLeftToTheCaller(c *trial) {
	c.requireConnection()
	for _, failure := range []Failure{ServerError, Outage, LostReply} {
		c.failEach(Fault{Failure: failure}, c.wantRetry)
	}
}

package discord

import (
	"context"
	"errors"
	"time"

	"github.com/bwmarrin/discordgo"
	"github.com/gorilla/websocket"

	"github.com/acpbot/acpbot/adapters/transport"
	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/internal/locale"
)

// Close codes of the Gateway.
const (
	closeResumable       = 4000
	closeBadToken        = 4004
	closeBadSequence     = 4007
	closeSessionTimedOut = 4009
	closeBadShard        = 4010
	closeNeedsShards     = 4011
	closeBadVersion      = 4012
	closeBadIntents      = 4013
	closeIntentOff       = 4014
)

const (
	maxResumes = 3
	// fatalPause follows a refusal that only a person can cure.
	fatalPause = 5 * time.Minute
)

// A session is what a connection can resume. The zero value is none.
type session struct {
	ID      string `json:"session_id"`
	Address string `json:"resume_gateway_url"`
	// sequence is the number of the last event that is on disk or in the batch, or that needed no storing.
	sequence int64
	attempts int
}

// A gateway is the state of one Run.
type gateway struct {
	*adapter
	inbox      *batch
	session    session
	registered bool
	// served holds the IDs of the latest interactions.
	served []string
}

func (a *adapter) Run(ctx context.Context, inbox chat.Inbox) error {
	defer a.client.CloseIdleConnections()
	defer a.answers.Wait()
	g := &gateway{adapter: a, inbox: &batch{Inbox: a.link.Inbox(inbox, locale.DiscordNotStored)}}
	a.link.Keep(ctx, a.log, diagnose, func() error {
		err := g.connect(ctx)
		switch {
		case closedWith(err, closeBadToken, closeBadShard, closeNeedsShards, closeBadVersion, closeBadIntents, closeIntentOff):
			g.session = session{}
			return errors.Join(diagnose(err), &chat.RateLimitError{RetryAfter: fatalPause})
		case closedWith(err, closeBadSequence, closeSessionTimedOut), g.session.attempts >= maxResumes:
			g.session = session{}
		}
		return err
	})
	return nil
}

func closedWith(err error, codes ...int) bool {
	closed, ok := errors.AsType[*websocket.CloseError](err)
	return ok && websocket.IsCloseError(closed, codes...)
}

// connect serves one connection, and returns nil if Discord asks for a new one.
func (g *gateway) connect(ctx context.Context) error {
	if g.session.ID != "" {
		g.session.attempts++
	} else if err := g.prepareSession(ctx); err != nil {
		return err
	}
	conn, _, err := g.client.Dial(ctx, g.session.Address+"?encoding=json&v="+discordgo.APIVersion)
	if err != nil {
		return err
	}
	return (&socket{gateway: g, conn: conn}).serve(ctx)
}

// prepareSession returns once the bot can afford to identify.
func (g *gateway) prepareSession(ctx context.Context) error {
	entry, err := g.entrance(ctx)
	if err != nil {
		return err
	}
	if !g.registered {
		err := g.register(ctx)
		if g.registered = err == nil; err != nil {
			g.log.Warn("the slash command is not registered; /acp still works as text", "error", err)
		}
	}
	if wait := entry.Allowance.wait(); wait > 0 {
		g.log.Warn(entry.Allowance.warning().Error())
		if !transport.Pause(ctx, wait) {
			return ctx.Err()
		}
	}
	g.session.Address = entry.Address
	return nil
}

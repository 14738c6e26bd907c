package api

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"time"

	"github.com/acpbot/acpbot/internal/event"
)

// ErrDiscarded means that a prompt was taken out of the queue, or lost with a spawn that failed.
var ErrDiscarded = errors.New("the prompt was discarded before its turn")

var errTurnOver = errors.New("the turn is over")

// turnPatience is how long [Client.Turn] waits for a daemon to come back.
const turnPatience = time.Minute

// Turn submits a prompt, has visit see the events of its own turn from first to last, and returns how that ended.
func (c *Client) Turn(ctx context.Context, target string, p Prompt, visit func(Update) error) (end event.TurnEnded, err error) {
	p.Ref = cmp.Or(p.Ref, rand.Text())
	accepted, err := c.Submit(ctx, target, p)
	if err != nil {
		return end, err
	}
	own := Own{Ref: p.Ref}
	err = c.Follow(ctx, Following{Session: accepted.Session, From: accepted.From, Patience: turnPatience, Visit: func(u Update) error {
		if u.Record == nil {
			return nil
		}
		within, err := own.Track(u.Record.Event)
		if within {
			err = visit(u)
		}
		if err == nil && own.End != nil {
			return errTurnOver
		}
		return err
	}})
	if errors.Is(err, errTurnOver) {
		return *own.End, nil
	}
	return end, cmp.Or(err, ErrDiscarded)
}

// Own picks the turn of one prompt out of a session's events.
type Own struct {
	Ref string
	// Started is set once the turn has begun, and End once it is over.
	Started bool
	End     *event.TurnEnded
	// reviewed is the turn's end while the summary of its changes has yet to come.
	reviewed *event.TurnEnded
}

// Track takes the next event, and reports whether it belongs to the turn. Its only error is [ErrDiscarded].
func (o *Own) Track(e event.Event) (within bool, err error) {
	if o.End != nil {
		return false, nil
	}
	switch e := e.(type) {
	case event.TurnStarted:
		o.Started = e.Prompt.Origin.Ref == o.Ref
	case event.TurnEnded:
		if o.Started && e.Review {
			o.reviewed = &e
		} else if o.Started {
			o.End = &e
		}
	case event.Changed:
		o.End = o.reviewed
	case event.Discarded:
		if slices.ContainsFunc(e.Origins, func(origin event.Origin) bool { return origin.Ref == o.Ref }) {
			return false, ErrDiscarded
		}
	case event.SpawnFailed, event.Closed:
		if o.End = o.reviewed; o.End == nil {
			return false, ErrDiscarded
		}
	}
	return o.Started, nil
}

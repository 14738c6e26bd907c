package mcpserver

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/acpbot/acpbot/acpclient"
	"github.com/acpbot/acpbot/internal/event"
	"github.com/acpbot/acpbot/internal/gateway/api"
)

// A bookmark names a prompt's turn, and the last event of it that the caller knows of.
// The caller keeps it, so that a wait can go on after either process has restarted.
type bookmark struct {
	ref        string
	from, seen event.Seq
	session    event.SessionID
}

func (b bookmark) String() string {
	return fmt.Sprintf("%s/%d/%d/%s", b.ref, b.from, b.seen, b.session)
}

func parseBookmark(text string) (b bookmark, err error) {
	if _, err := fmt.Sscan(strings.ReplaceAll(text, "/", " "), &b.ref, &b.from, &b.seen, &b.session); err != nil {
		return b, errors.New("turn must be the value that prompt_session or wait_for_answer returned")
	}
	return b, nil
}

type prompting struct {
	target
	Text string `json:"text" jsonschema:"the prompt"`
	patience
}

type waiting struct {
	Turn string `json:"turn" jsonschema:"the turn of the latest result"`
	patience
}

type outcome struct {
	Status   string    `json:"status" jsonschema:"over: done, stopped or failed; not over: queued, running or asking"`
	Reason   string    `json:"reason,omitempty" jsonschema:"why it stopped or failed"`
	Answer   excerpt   `json:"answer" jsonschema:"all that the agent has said in this turn so far"`
	Requests []request `json:"requests,omitempty" jsonschema:"what the session waits to have decided"`
	Turn     string    `json:"turn,omitempty" jsonschema:"set if the turn is not over; pass it to wait_for_answer"`
	Next     string    `json:"next,omitempty" jsonschema:"how to go on"`
}

func (s server) promptSession(ctx context.Context, in prompting) (outcome, error) {
	found, err := s.resolve(ctx, in.target)
	if err != nil {
		return outcome{}, err
	}
	ref := rand.Text()
	accepted, err := s.client.Submit(ctx, string(found.ID), api.Prompt{Text: in.Text, Ref: ref})
	if err != nil {
		return outcome{}, err
	}
	mark := bookmark{ref: ref, from: accepted.From, session: accepted.Session}
	out, err := s.await(ctx, mark, in.patience)
	if err != nil && !errors.Is(err, api.ErrDiscarded) {
		err = fmt.Errorf("the prompt was accepted, so do not send it again, but call wait_for_answer with the turn %q: %w", mark, api.Explain(err))
	}
	return out, err
}

func (s server) waitForAnswer(ctx context.Context, in waiting) (outcome, error) {
	mark, err := parseBookmark(in.Turn)
	if err == nil {
		_, err = s.client.Session(ctx, string(mark.session)) // following would wait for a daemon that is not there
	}
	if err != nil {
		return outcome{}, err
	}
	return s.await(ctx, mark, in.patience)
}

func (s server) await(ctx context.Context, mark bookmark, p patience) (outcome, error) {
	t := turn{own: api.Own{Ref: mark.ref}, known: mark.seen, open: map[event.RequestID]event.Seq{}}
	limited, cancel := context.WithTimeout(ctx, p.wait())
	defer cancel()
	err := s.client.Follow(limited, api.Following{Session: mark.session, From: mark.from, Visit: t.visit})
	out := outcome{Answer: excerptOf(t.answer.String())}
	if t.own.End != nil {
		out.Status, out.Reason = ending(*t.own.End)
		return out, nil
	}
	if !errors.Is(err, errEnough) && limited.Err() == nil {
		return out, cmp.Or(err, api.ErrDiscarded)
	}

	approvals, err := s.client.Approvals(ctx)
	out.Requests = requestsOf(slices.DeleteFunc(approvals, func(a api.Approval) bool { return a.Session.ID != mark.session }))
	mark.seen = max(mark.seen, t.last)
	out.Turn, out.Status, out.Next = mark.String(), "running", "Call wait_for_answer with this turn, or cancel_turn to stop it."
	switch {
	case !t.own.Started:
		out.Status, out.Next = "queued", "The prompt waits for its turn. Call wait_for_answer with this turn."
	case len(out.Requests) > 0 && s.allowApprovals:
		out.Status, out.Next = "asking", "Decide each request with answer_approval, or leave it to a person. Then call wait_for_answer with this turn."
	case len(out.Requests) > 0:
		out.Status, out.Next = "asking", "A person must decide each request, in the session's chat or on acpbot's web page. "+
			"Tell your user, and then call wait_for_answer with this turn."
	}
	return out, err
}

func ending(e event.TurnEnded) (status, reason string) {
	switch {
	case e.Failure != nil:
		return "failed", e.Failure.Error()
	case e.Stop == "" && e.Reason == acpclient.EndTurn:
		return "done", ""
	default:
		return "stopped", cmp.Or(string(e.Stop), string(e.Reason))
	}
}

// A turn gathers one prompt's turn from a session's updates.
type turn struct {
	own    api.Own
	answer strings.Builder
	open   map[event.RequestID]event.Seq
	// known is the last event of the previous wait, and last that of this one.
	known, last event.Seq
	// current is set once the stored events, whose requests may since have been decided, are through.
	current bool
}

var errEnough = errors.New("there is something to report")

func (t *turn) visit(u api.Update) error {
	t.current = t.current || u.Session != nil
	if u.Record != nil {
		t.last = u.Record.Seq
		within, err := t.own.Track(u.Record.Event)
		if err != nil {
			return err
		}
		if within {
			t.take(*u.Record)
		}
	}
	for _, asked := range t.open {
		if t.current && asked > t.known {
			return errEnough
		}
	}
	if t.own.End != nil {
		return errEnough
	}
	return nil
}

func (t *turn) take(r event.Record) {
	switch e := r.Event.(type) {
	case event.Text:
		t.answer.WriteString(e.Text)
	case event.Asked:
		t.open[e.ID] = r.Seq
	case event.Questioned:
		t.open[e.ID] = r.Seq
	case event.Decided:
		delete(t.open, e.ID)
	}
}

package gateway

import (
	"cmp"
	"context"

	"github.com/acpbot/acpbot/internal/event"
	"github.com/acpbot/acpbot/internal/gateway/api"
	"github.com/acpbot/acpbot/internal/present"
	"github.com/acpbot/acpbot/internal/secret"
	"github.com/acpbot/acpbot/internal/session"
)

// lookBack is how many earlier events are read for the beginning of a secret that streams on.
const lookBack = 256

func (r *request) events() error {
	s, err := r.target()
	from, badFrom := r.count("from")
	turn, badTurn := r.count("turn")
	if err := cmp.Or(err, badFrom, badTurn); err != nil {
		return err
	}
	masker := r.presenter.Masker
	t := &teller{request: r, mirror: r.mirrorOf(&s), from: event.Seq(from), text: secret.Stream{Masker: masker}, thought: secret.Stream{Masker: masker}}
	// A notice can only be told from the start of its turn.
	start := min(max(0, t.from-lookBack), cmp.Or(event.Seq(turn), t.from), cmp.Or(s.LiveFrom, t.from))

	return stream(r, func(ctx context.Context, send func([]api.Update) error) error {
		return r.Sessions.Follow(ctx, s.ID, start, func(news session.News) error {
			t.updates = t.updates[:0]
			for _, record := range news.Records {
				t.tell(record)
			}
			if news.Changed {
				now, err := r.describe(s.ID)
				if err != nil {
					return err
				}
				t.updates = append(t.updates, api.Update{Session: &now})
			}
			if len(t.updates) == 0 {
				return nil
			}
			return send(t.updates)
		})
	})
}

// A teller turns a session's events into updates, from some number on.
type teller struct {
	*request
	mirror        mirror
	from          event.Seq
	text, thought secret.Stream
	updates       []api.Update
}

func (t *teller) tell(r event.Record) {
	var messages []api.Message
	for _, shown := range t.mirror.reflect(r) {
		if r.Seq >= t.from && (shown.Kind == present.Card || shown.Kind == present.Notice) {
			messages = append(messages, t.message(&entry{Reflection: shown, at: r.At}))
		}
	}
	var held []event.Event
	switch e := r.Event.(type) {
	case event.Text:
		r.Event = event.Text{Text: t.text.Add(e.Text)}
	case event.Thought:
		r.Event = event.Thought{Text: t.thought.Add(e.Text)}
	case event.Tool, event.Asked, event.Questioned, event.TurnEnded:
		if text := t.thought.Flush(); text != "" {
			held = append(held, event.Thought{Text: text})
		}
		if text := t.text.Flush(); text != "" {
			held = append(held, event.Text{Text: text})
		}
	}
	if r.Seq < t.from {
		return
	}
	for _, e := range held { // it counts as the end of the event before
		t.updates = append(t.updates, api.Update{Record: &event.Record{Seq: r.Seq - 1, At: r.At, Event: e}})
	}
	t.updates = append(t.updates, api.Update{Record: &r, Messages: messages})
}

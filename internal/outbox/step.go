package outbox

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/internal/store"
)

// A step is one call to the platform.
type step struct {
	call chat.Call
	do   func(context.Context) error
	// file is set if the call uploads one.
	file *chat.File
}

// nextStep returns the call that brings the platform closer to e's layout, or false if it is there.
func (l *lane) nextStep(e *entry) (step, bool) {
	want := e.layout
	streamer, _ := l.platform.Adapter.(chat.Streamer)
	for i, part := range want.text {
		streams := want.growing && i == len(want.text)-1 && streamer != nil && streamer.CanStream(l.conversation)
		if i >= len(e.shown.Text) {
			switch {
			case streams && e.draft.sum != want.sums[i]:
				return l.stream(streamer, e, i), true
			case streams && time.Now().Before(l.draftEnd(e)):
				return step{}, false
			}
			// This also catches a draft that stopped growing, before it vanishes.
			return l.send(e, i), true
		}
		shown := e.shown.Text[i]
		switch changed := shown.Sum != want.sums[i]; {
		case shown.ID == "":
			return l.send(e, i), true
		case shown.Streaming && streams && changed:
			return l.stream(streamer, e, i), true
		case shown.Streaming && !streams, changed:
			return l.edit(e, i, part), true
		}
	}
	if e.shown.Files < len(want.files) {
		return l.upload(e), true
	}
	if len(e.shown.Text) > len(want.text) && !want.growing {
		return l.deleteLast(e), true
	}
	return step{}, false
}

// draftEnd is when e's draft must become a message.
func (l *lane) draftEnd(e *entry) time.Time { return e.draft.at.Add(l.platform.limits.Draft * 2 / 3) }

func (l *lane) send(e *entry, i int) step {
	return step{call: chat.CallSend, do: func(ctx context.Context) error {
		id, err := l.platform.Send(ctx, l.conversation, e.part(i))
		if e.noteAttempt(err); err == nil {
			e.show(i, store.ShownPart{ID: id, Sum: e.layout.sums[i]})
		}
		return err
	}}
}

// noteAttempt takes the result of a call that adds a message. A rate limit leaves the doubt as it was.
func (e *entry) noteAttempt(err error) {
	if _, limited := errors.AsType[*chat.RateLimitError](err); !limited {
		e.unsure = err != nil
	}
}

func (l *lane) upload(e *entry) step {
	part := e.layout.files[e.shown.Files]
	return step{call: chat.CallSend, file: part.File, do: func(ctx context.Context) error {
		_, err := l.platform.Send(ctx, l.conversation, part)
		if err == nil {
			e.shown.Files++
		}
		return err
	}}
}

func (l *lane) edit(e *entry, i int, part chat.Part) step {
	return step{call: chat.CallEdit, do: func(ctx context.Context) error {
		id := e.shown.Text[i].ID
		err := l.platform.Edit(ctx, chat.MessageRef{Conversation: l.conversation, ID: id}, part)
		if err == nil {
			e.show(i, store.ShownPart{ID: id, Sum: e.layout.sums[i]})
		}
		return e.forgetIfGone(i, err)
	}}
}

func (l *lane) stream(streamer chat.Streamer, e *entry, i int) step {
	return step{call: chat.CallStream, do: func(ctx context.Context) error {
		var id chat.MessageID
		if i < len(e.shown.Text) {
			id = e.shown.Text[i].ID
		}
		id, err := streamer.Stream(ctx, l.conversation, id, e.part(i))
		switch e.noteAttempt(err); {
		case err != nil:
			return e.forgetIfGone(i, err)
		case id == "":
			e.draft = draft{e.layout.sums[i], time.Now()}
		default:
			e.show(i, store.ShownPart{ID: id, Sum: e.layout.sums[i], Streaming: true})
		}
		return nil
	}}
}

func (l *lane) deleteLast(e *entry) step {
	return step{call: chat.CallDelete, do: func(ctx context.Context) error {
		last := len(e.shown.Text) - 1
		if id := e.shown.Text[last].ID; id != "" {
			err := l.platform.Delete(ctx, chat.MessageRef{Conversation: l.conversation, ID: id})
			if err != nil && !errors.Is(err, chat.ErrRejected) && !errors.Is(err, chat.ErrMessageGone) {
				return err
			}
		}
		e.shown.Text = e.shown.Text[:last]
		return nil
	}}
}

// part returns what to send as the i-th message. One that stands in for a deleted
// message needs a key of its own, or the platform would take it for a repeat.
func (e *entry) part(i int) chat.Part {
	part := e.layout.text[i]
	part.Repeat = part.Repeat || e.unsure
	if i < len(e.shown.Text) {
		part.Key += e.shown.Text[i].Instead
	}
	return part
}

func (e *entry) show(i int, part store.ShownPart) {
	if i == len(e.shown.Text) {
		e.shown.Text = slices.Insert(e.shown.Text, i, part)
		e.draft = draft{}
	}
	e.shown.Text[i] = part
}

func (e *entry) forgetIfGone(i int, err error) error {
	if !errors.Is(err, chat.ErrMessageGone) || i >= len(e.shown.Text) {
		return err
	}
	e.shown.Text[i] = store.ShownPart{Instead: string(e.shown.Text[i].ID)}
	return nil
}

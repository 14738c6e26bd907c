package router

import (
	"slices"
	"strings"
	"time"

	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/commands"
	"github.com/acpbot/acpbot/internal/store"
)

// partWait is how long the next part of an album or a split paste may take.
const partWait = time.Second

// join adds to first's message the parts that follow it.
func (l *lane) join(b *store.Batch, first chat.Event) {
	m := first.Message
	texts := []string{m.Text}
	for last := first; last.Message.Partial; {
		in, ok := l.awaitPart(last)
		if !ok {
			break
		}
		last = in.Event
		b.Handled(in.ID)
		if text := last.Message.Text; text != "" {
			texts = append(texts, text)
		}
		for _, a := range last.Message.Attachments {
			if !slices.Contains(m.Attachments, a) { // Each part of a reply brings the quoted file.
				m.Attachments = append(m.Attachments, a)
			}
		}
		m.Mentioned = m.Mentioned || last.Message.Mentioned
	}
	m.Text = strings.TrimPrefix(strings.Join(texts, "\n"), "\n")
}

// awaitPart takes the sender's next message if it continues last. Others may have spoken in between.
func (l *lane) awaitPart(last chat.Event) (entry, bool) {
	r := l.router
	timeout := time.After(partWait)
	for {
		r.mu.Lock()
		i := slices.IndexFunc(l.waiting, func(in entry) bool { return in.Event.From.Person == last.From.Person })
		if i >= 0 {
			defer r.mu.Unlock()
			if !continues(last, l.waiting[i].Event) {
				return entry{}, false
			}
			return l.take(i), true
		}
		r.mu.Unlock()
		select {
		case <-l.grown:
		case <-timeout:
			return entry{}, false
		case <-r.ctx.Done():
			return entry{}, false
		}
	}
}

func continues(last, next chat.Event) bool {
	// The times count too, since after an outage everything arrives at once.
	if next.Message == nil || next.Message.ForOther || next.At.Sub(last.At) > 3*partWait {
		return false
	}
	_, isCommand := commands.Recognise(next.Message)
	return !isCommand
}

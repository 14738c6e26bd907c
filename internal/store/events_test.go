package store

import (
	"testing"

	"github.com/acpbot/acpbot/internal/event"
)

func TestLongTranscriptIsReadWholeAndOnce(t *testing.T) {
	const last = 4 * eventPage
	with(t, t.TempDir(), func(s *Store) {
		var b Batch
		b.SaveSession(&Session{ID: "s"})
		for seq := event.Seq(1); seq < last; seq += 2 {
			b.AppendEvents("s", []event.Record{{Seq: seq, Event: event.Text{}}, {Seq: seq + 1, Event: event.Text{}}})
		}
		check(t, s.Commit(&b))
		for _, from := range []event.Seq{1, 2, 3, last, last + 1} {
			next := from
			check(t, s.EachEvent("s", from, func(r event.Record) {
				if r.Seq != next {
					t.Fatalf("from %d: got event %d, want %d", from, r.Seq, next)
				}
				next++
			}))
			if next != last+1 {
				t.Errorf("from %d: the events end before %d", from, next)
			}
		}
	})
}

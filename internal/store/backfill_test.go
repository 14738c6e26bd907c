package store

import (
	"testing"
	"time"

	"github.com/acpbot/acpbot/chat"
)

func TestGapStaysOpenUntilItIsFilled(t *testing.T) {
	channel := chat.Conversation{Platform: "p", Chat: "c"}
	event := func(id chat.EventID) []chat.Event { return []chat.Event{{ID: id, Conversation: channel}} }
	with(t, t.TempDir(), func(s *Store) {
		since := func() time.Time {
			gaps, err := s.OpenGap("p")
			check(t, err)
			return gaps[0].Since
		}
		lastWeek := time.Now().Add(-7 * day).Truncate(time.Millisecond)
		var b Batch
		b.Listen(chat.Place{Conversation: channel}, lastWeek.Add(-day))
		b.exec(markSeen, "p", "old", lastWeek.UnixMilli())
		check(t, s.Commit(&b))

		want := lastWeek.Add(-gapMargin)
		since()
		receive(t, s, event("live"))
		if got := since(); !got.Equal(want) {
			t.Errorf("a live event moved the open gap to %v, want %v", got, want)
		}

		check(t, s.Prune(time.Now()))
		if again := receive(t, s, event("old")); len(again) > 0 {
			t.Error("an event within the gap was forgotten, and would run again")
		}

		b.CloseGap("p", time.Now())
		check(t, s.Commit(&b))
		if got := since(); time.Since(got) > 2*gapMargin {
			t.Errorf("the next gap begins at %v", got)
		}

		bound := time.Now().Truncate(time.Millisecond)
		b.ListenFrom(chat.Place{Conversation: channel}, bound)
		check(t, s.Commit(&b))
		if got := since(); !got.Equal(bound) {
			t.Errorf("the gap begins at %v, before the binding at %v", got, bound)
		}
	})
}

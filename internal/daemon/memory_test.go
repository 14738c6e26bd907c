package daemon

import (
	"slices"
	"testing"
	"testing/synctest"
	"time"
)

func TestEachLullCountsOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start, events, lulls := time.Now(), make(chan struct{}, 1), make(chan time.Duration, 10)
		go inLulls(t.Context(), func() <-chan struct{} { return events }, func() { lulls <- time.Since(start) })
		time.Sleep(time.Hour)
		events <- struct{}{}
		time.Sleep(lull / 2)
		events <- struct{}{}
		time.Sleep(time.Hour)

		got, want := []time.Duration{<-lulls, <-lulls}, []time.Duration{lull, time.Hour + 2*lull}
		if !slices.Equal(got, want) || len(lulls) > 0 {
			t.Errorf("lulls at %v and %d more, want %v", got, len(lulls), want)
		}
	})
}

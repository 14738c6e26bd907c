package transport_test

import (
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/acpbot/acpbot/adapters/transport"
)

func TestClickIsAcknowledgedAtMostOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var clicks transport.Clicks[string]
		acks := make(chan string, 10)
		hold := func(ref string) func() {
			return clicks.Hold(t.Context(), ref, time.Second, func(toast string) error {
				acks <- ref + ":" + toast
				return nil
			})
		}
		hold("answered")
		hold("forgotten")
		hold("dropped")()
		if held, err := clicks.Answer("answered", "done"); !held || err != nil {
			t.Errorf("Answer = %t, %v, want a held click", held, err)
		}
		time.Sleep(time.Second)
		synctest.Wait()
		for _, ref := range []string{"answered", "forgotten", "dropped"} {
			if held, _ := clicks.Answer(ref, "late"); held {
				t.Errorf("%s is still held", ref)
			}
		}
		if got, want := []string{<-acks, <-acks}, []string{"answered:done", "forgotten:"}; !slices.Equal(got, want) || len(acks) > 0 {
			t.Errorf("acknowledged %q and %d more, want %q", got, len(acks), want)
		}
	})
}

package transport_test

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/acpbot/acpbot/adapters/transport"
)

func TestLongestHoldOfAScopeIsWaitedOut(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var holds transport.Holds
		began := time.Now()
		holds.Begin("edit", time.Minute)
		holds.Begin("edit", time.Second)
		if err := holds.Check("send"); err != nil {
			t.Errorf("another scope gives %v", err)
		}
		if err := transport.Outwait(t.Context(), func() error { return holds.Check("edit") }); err != nil || time.Since(began) != time.Minute {
			t.Errorf("got %v after %s, want nothing after a minute", err, time.Since(began))
		}
	})
}

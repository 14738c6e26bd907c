package gateway

import (
	"net/http/httptest"
	"testing"
	"testing/synctest"
	"time"

	"github.com/acpbot/acpbot/commands"
	"github.com/acpbot/acpbot/internal/session"
)

// The stories in e2e cover the rest, but cannot skip a minute.
func TestWaitForChangesIsAMinuteAtMost(t *testing.T) {
	for wait, want := range map[string]time.Duration{"": 0, "59999": 59999 * time.Millisecond, "9223372036854775807": time.Minute} {
		synctest.Test(t, func(t *testing.T) {
			g := &Gateway{Env: &commands.Env{Sessions: &session.Manager{}}, run: "run"}
			r := &request{Gateway: g, ctx: t.Context(), http: httptest.NewRequest("GET", "/api/changes?after=run-0&wait="+wait, nil)}
			start := time.Now()
			if got, err := r.changes(); err != nil || got.Cursor != "run-0" || got.Missed || time.Since(start) != want {
				t.Errorf("wait=%s: got %+v and %v after %v", wait, got, err, time.Since(start))
			}
		})
	}
}

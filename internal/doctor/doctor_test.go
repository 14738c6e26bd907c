package doctor

import (
	"context"
	"testing"
	"testing/synctest"
	"time"
)

func TestAskerWhoLeavesSpoilsNobodysReport(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var d Doctor
		slow := []check{func(ctx context.Context) Report {
			select {
			case <-time.After(time.Minute):
				return Report{{Grade: OK}}
			case <-ctx.Done():
				return Report{{Grade: Failure}}
			}
		}}
		hasty, leave := context.WithTimeout(t.Context(), time.Second)
		defer leave()
		go d.share(hasty, slow)
		synctest.Wait()
		if report := d.share(t.Context(), slow); len(report) != 1 || !report.Healthy() {
			t.Errorf("got %+v", report)
		}
	})
}

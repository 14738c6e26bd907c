package gateway

import (
	"fmt"
	"net/http"

	"github.com/VictoriaMetrics/metrics"

	"github.com/acpbot/acpbot/internal/session"
)

// metrics reads every figure when it is scraped, and keeps none.
func (g *Gateway) metrics(w http.ResponseWriter, _ *http.Request) {
	set := metrics.NewSet()
	sessions := func(state session.State) *metrics.Gauge {
		return set.GetOrCreateGauge(fmt.Sprintf("acpbot_sessions{state=%q}", state), nil)
	}
	for _, state := range []session.State{session.Starting, session.Running, session.Asking, session.Idle} {
		sessions(state).Set(0)
	}
	for _, state := range g.Sessions.Active() {
		if state != session.Suspended {
			sessions(state).Inc()
		}
	}
	for kind, n := range g.Sessions.Journal.Counts() {
		set.NewCounter(fmt.Sprintf("acpbot_events_total{kind=%q}", kind)).Add(n)
	}
	set.NewGauge("acpbot_outbox_messages", nil).Set(float64(g.Outbox.Backlog()))

	w.Header().Set("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
	metrics.ExposeMetadata(true)
	set.WritePrometheus(w)
	metrics.WriteGoMetrics(w)
	metrics.WriteProcMetrics(w)
	metrics.WriteFDMetrics(w)
}

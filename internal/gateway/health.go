package gateway

import (
	"fmt"
	"net/http"

	"github.com/acpbot/acpbot/internal/doctor"
	"github.com/acpbot/acpbot/internal/gateway/api"
	"github.com/acpbot/acpbot/internal/locale"
)

// health needs no token, and so says nothing of why, and writes nothing.
func (g *Gateway) health(w http.ResponseWriter, _ *http.Request) {
	if g.Store.Stalled() != nil {
		http.Error(w, "the database cannot be written", http.StatusServiceUnavailable)
		return
	}
	fmt.Fprintln(w, "ok")
}

func (r *request) doctor() (api.Report, error) {
	return ReportOf(r.Doctor.Examine(r.ctx), r.lang), r.ctx.Err()
}

// ReportOf returns the doctor's findings in their wire format.
func ReportOf(report doctor.Report, lang locale.Language) api.Report {
	out := api.Report{Healthy: report.Healthy()}
	for _, f := range report {
		out.Checks = append(out.Checks, api.Check{Subject: f.Subject, Result: string(f.Grade), Detail: f.Detail.Plain(lang)})
	}
	return out
}

package cli

import (
	"github.com/acpbot/acpbot/internal/doctor"
	"github.com/acpbot/acpbot/internal/gateway/api"
	"github.com/acpbot/acpbot/internal/locale"
)

// Report prints the doctor's findings, and fails unless they are healthy.
func (c *Console) Report(r api.Report) error {
	var findings doctor.Report
	for _, check := range r.Checks {
		findings = append(findings, doctor.Finding{Subject: check.Subject, Grade: doctor.Grade(check.Result), Detail: locale.Verbatim.With(check.Detail)})
	}
	if err := c.Print(r, locale.PlainLines(c.Language, findings.Lines()...)); err != nil || r.Healthy {
		return err
	}
	return Failed
}

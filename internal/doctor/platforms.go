package doctor

import (
	"context"
	"time"

	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/internal/locale"
)

const platformTimeout = 10 * time.Second

func (d *Doctor) platformChecks() (checks []check) {
	if len(d.Adapters) == 0 {
		return []check{found("platforms", Warning, locale.DoctorNoPlatform)}
	}
	for _, adapter := range d.Adapters {
		checks = append(checks, func(ctx context.Context) Report { return d.platform(ctx, adapter) })
	}
	return checks
}

func (d *Doctor) platform(ctx context.Context, adapter chat.Adapter) (report Report) {
	ctx, cancel := context.WithTimeout(ctx, platformTimeout)
	defer cancel()
	name := string(adapter.Platform())
	report = HealthReport(name, adapter.Check(ctx))
	if !d.Roster.HasAdmin(adapter.Platform()) {
		report = append(report, Finding{name, Warning, locale.DoctorNoAdmin})
	}
	return report
}

// HealthReport grades what a platform's check found.
func HealthReport(name string, health chat.Health) (report Report) {
	if len(health.Failures) == 0 {
		report = append(report, Finding{name, OK, locale.DoctorSignedIn.With(health.Identity)})
	}
	for _, err := range health.Failures {
		report = append(report, Finding{name, Failure, locale.Of(err)})
	}
	for _, err := range health.Warnings {
		report = append(report, Finding{name, Warning, locale.Of(err)})
	}
	return report
}

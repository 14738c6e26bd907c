package e2e

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/acpbot/acpbot/adapters/telegram/telegramtest"
	"github.com/acpbot/acpbot/e2e/rig"
)

func TestDoctorWorksWithAndWithoutADaemon(t *testing.T) {
	t.Parallel()
	bot := rig.New(t)
	wantHealthy := func() {
		t.Helper()
		if got := bot.Run("doctor"); got.Code != 0 || !strings.HasSuffix(got.Stdout, "healthy: yes\n") {
			t.Fatalf("doctor: %+v", got)
		}
	}
	wantHealthy()
	bot.Start()
	dm := bot.DM(rig.User)
	card := dm.Say("edit a.txt").Card()
	wantHealthy()
	dm.Say("/acp doctor").Want("signed in", "opened a session", "isolation", "database", "disk", "healthy: yes")
	card.Click("Allow").Want("allowed yes")
}

func TestDoctorReportsFailuresAsJSON(t *testing.T) {
	t.Parallel()
	bot := rig.New(t, rig.AgentFlags("-signed-out=login"))
	bot.Sim.Revoke()
	failures := doctorsFailures(t, bot)
	if len(failures) != 2 || !strings.Contains(failures[rig.Scripted], "sign in") || failures[string(bot.Sim.Platform())] == "" {
		t.Errorf("failures: %q", failures)
	}
}

// doctorsFailures runs a doctor that must find something wrong, and returns the detail for each subject.
func doctorsFailures(t *testing.T, bot *rig.Bot) map[string]string {
	t.Helper()
	got := bot.Run("doctor", "--json")
	var report struct {
		Healthy bool
		Checks  []struct{ Subject, Result, Detail string }
	}
	if err := json.Unmarshal([]byte(got.Stdout), &report); err != nil || got.Code == 0 || report.Healthy {
		t.Fatalf("want a report of failure, got %+v (error: %v)", got, err)
	}
	failures := map[string]string{}
	for _, c := range report.Checks {
		if c.Result == "failure" {
			failures[c.Subject] = c.Detail
		}
	}
	return failures
}

func TestTelegramRivalIsReportedAndOutlasted(t *testing.T) {
	t.Parallel()
	sim := telegramtest.New(t)
	sim.SetRival(true)
	bot := rig.Start(t, rig.On(sim))
	bot.WantOutput("second instance")
	sim.SetRival(false)
	bot.DM(rig.User).Say("hello").Want("echo: hello")
}

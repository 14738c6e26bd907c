package slack

import (
	"errors"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/goccy/go-yaml"

	"github.com/acpbot/acpbot/adapters/adaptertest"
)

func wantComplaint(t *testing.T, complaints []error, text string) {
	t.Helper()
	if err := errors.Join(complaints...); err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("complaints = %v, want %q in them", err, text)
	}
}

func TestManifestHasExactlyTheScopesThatCheckDemands(t *testing.T) {
	var manifest struct {
		OAuth struct{ Scopes struct{ Bot []string } } `yaml:"oauth_config"`
	}
	data, err := os.ReadFile("manifest.yaml")
	check(t, err)
	check(t, yaml.Unmarshal(data, &manifest))
	listed := manifest.OAuth.Scopes.Bot
	a, sim := simulated(t)
	sim.SetScopes(listed...)
	check(t, errors.Join(a.Check(t.Context()).Failures...))
	page, err := os.ReadFile("../../docs/slack.md")
	check(t, err)
	for i, scope := range listed {
		sim.SetScopes(slices.Delete(slices.Clone(listed), i, i+1)...)
		wantComplaint(t, a.Check(t.Context()).Failures, `"`+scope+`"`)
		if !strings.Contains(string(page), "`"+scope+"`") {
			t.Errorf("the manual leaves out %s", scope)
		}
	}
}

func TestTheWrongTokenIsNamed(t *testing.T) {
	_, err := (&Config{BotToken: "xapp-1", AppToken: "xoxb-1"}).Open(nil)
	wantComplaint(t, []error{err}, "xoxb-")
	a, sim := simulated(t)
	sim.AppToken = "xapp-2"
	wantComplaint(t, a.Check(t.Context()).Failures, "SLACK_APP_TOKEN")
}

func TestRivalIsReportedAfterARefresh(t *testing.T) {
	a, sim := simulated(t)
	in := adaptertest.Connect(t, a)
	sim.AddRival()
	sim.AskToReconnect("refresh_requested")
	adaptertest.Next(t, in.Gaps)
	wantComplaint(t, a.Check(t.Context()).Warnings, "2 connections")
}

func TestOutageIsReported(t *testing.T) {
	a, sim := simulated(t)
	adaptertest.Connect(t, a)
	sim.Inject(adaptertest.Fault{Failure: adaptertest.ServerError, Call: adaptertest.CallReceive})
	sim.Disconnect()
	sim.WaitTraffic(t, "an attempt to reconnect", func(seen adaptertest.Traffic) bool { return len(seen.Of(adaptertest.CallReceive)) > 1 })
	wantComplaint(t, a.Check(t.Context()).Failures, "cannot be reached")
}

package telegramtest

import (
	"os"
	"strings"
	"testing"
)

func TestRequestsAreHeldToTheSchema(t *testing.T) {
	c := newClient(t)
	if c.spec == nil {
		if os.Getenv("CI") == "true" {
			t.Fatal("ACPBOT_SPECS must be set when CI=true")
		}
		t.Skip("ACPBOT_SPECS is unset")
	}
	for problem, fields := range map[string][]string{
		"unknown field colour":         {"colour", "red"},
		"disable_notification is no":   {"disable_notification", "1"},
		"field reply_parameters is no": {"reply_parameters", `{"allow_sending_without_reply":true}`},
		"link_preview_options is no":   {"link_preview_options", `{"disabled":true}`},
	} {
		c.send(fields...)
		if got := strings.Join(c.TakeViolations(), "\n"); !strings.Contains(got, problem) {
			t.Errorf("%q left the violations %q, want %q", fields, got, problem)
		}
	}
}

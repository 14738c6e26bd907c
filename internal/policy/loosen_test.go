package policy

import (
	"strings"
	"testing"

	"github.com/acpbot/acpbot/acpclient"
	"github.com/acpbot/acpbot/internal/config"
)

func TestLoosensHarness(t *testing.T) {
	for prompt, want := range map[string]bool{
		"/permissions": true, " \n/Approval-Mode yolo": true, "/config a=b": true, "/plan exit": true, "$extensions install a": true,
		"/compact": false, "/model opus": false, "/plan a release": false, "/config/app.yaml is wrong": false, "fix /permissions": false,
	} {
		if LoosensHarness(prompt) != want {
			t.Errorf("%q: want %t", prompt, want)
		}
	}
}

func TestWhatAUserMayChange(t *testing.T) {
	h := acpclient.Harness{SafeModes: []string{"plan"}, SafeOptions: []string{"fast", "style"}}
	if !MayUseMode(h, "auto", "plan") || !MayUseMode(h, "auto", "auto") || MayUseMode(h, "plan", "auto") {
		t.Error("the wrong modes are open to a user")
	}
	for _, c := range []struct {
		id, category string
		want         bool
	}{{"fast", "", true}, {"llm", "model", true}, {"style", "mode", false}, {"sandbox", "", false}} {
		if MaySetOption(h, acpclient.Option{ID: c.id, Category: c.category}) != c.want {
			t.Errorf("%+v", c)
		}
	}
	if !Looser(config.Ask, config.DenyAll) || Looser(config.Ask, config.Ask) || Looser(config.ApproveReads, config.ApproveAll) {
		t.Error("the modes are out of order")
	}
}

func TestStopsAsking(t *testing.T) {
	for setting, want := range map[string]bool{
		"allow_all=on": true, "autoApprove=true": true, "YOLO=True": true, "approval-policy=never": true,
		"allow_all=off": false, "auto_approve=never": false, "approval_policy=always": false, "fast=true": false,
	} {
		id, value, _ := strings.Cut(setting, "=")
		if got := StopsAsking(acpclient.Option{ID: id, Value: value}); got != want {
			t.Errorf("%s: got %t", setting, got)
		}
	}
}

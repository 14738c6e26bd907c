package session_test

import (
	"testing"
	"time"

	"github.com/acpbot/acpbot/acpclient"
)

func TestRequestWaitsAMomentForItsArguments(t *testing.T) {
	bare := acpclient.ToolCall{ID: "c", Title: "till_total", Kind: acpclient.ToolOther, Status: acpclient.Pending, Input: "{}"}
	full := bare
	full.Status, full.Input = acpclient.InProgress, `{"count":"spoons"}`
	for name, tt := range map[string]struct {
		then          acpclient.Update
		asks, informs bool
	}{
		"they follow":    {full, true, true},
		"there are none": {acpclient.Thought{Text: "hm"}, true, false},
		"withdrawn":      {acpclient.Withdrawn{ID: 1}, false, false},
		"the turn ends":  {acpclient.TurnEnded{Reason: acpclient.EndTurn}, false, false},
	} {
		t.Run(name, func(t *testing.T) {
			run(t, nil, func(t *testing.T, f *fixture) {
				f.report(bare, 0)
				f.report(acpclient.Permission{ID: 1, Call: bare}, 0)
				f.report(tt.then, 2*time.Second)
				_, asks := f.find("wants to")
				if _, informs := f.find("spoons"); asks != tt.asks || informs != tt.informs {
					t.Errorf("got %v", f.chat.Shown())
				}
			})
		})
	}
}

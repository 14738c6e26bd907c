package rig

import (
	"os"
	"strings"

	"github.com/acpbot/acpbot/acpclient/acptest"
)

// review makes the checks that hold for every story.
func (b *Bot) review() {
	if !b.peer {
		b.checkConduct()
	}
	if b.tb.Failed() {
		const tail = 16 << 10
		output := b.Output()
		for _, sim := range b.sims {
			b.tb.Logf("what %s saw:\n%s", sim.Platform(), sim.Observed().Dump())
		}
		b.tb.Logf("the bot's output:\n%s", output[max(0, len(output)-tail):])
	}
}

func (b *Bot) checkConduct() {
	for _, sim := range b.sims {
		for _, violation := range sim.Observed().TakeViolations() {
			b.tb.Errorf("the bot broke a rule of %s: %s", sim.Platform(), violation)
		}
	}
	b.wantNoSecrets(b.Output())
	if strings.Contains(b.Output(), "DATA RACE") {
		b.tb.Error("the race detector found a fault in the bot")
	}
	if trace, err := os.Stat(b.TraceFile); err == nil && trace.Size() > 0 {
		acptest.ValidateTrace(b.tb, b.TraceFile)
	}
}

func (b *Bot) wantNoSecrets(output string) {
	b.tb.Helper()
	for _, sim := range b.sims {
		for _, secret := range sim.Secrets() {
			if strings.Contains(output, secret) {
				b.tb.Errorf("the bot printed its credential %q", secret)
			}
		}
	}
}

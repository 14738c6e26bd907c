//go:build e2e && linux

package e2e

import (
	"testing"
	"time"

	"github.com/acpbot/acpbot/e2e/modeltest"
	"github.com/acpbot/acpbot/e2e/rig"
)

// BenchmarkToolsInANewConversation is the workload of [BenchmarkNewConversation] without tools and with the default ones.
// Two processes of one harness differ by as much as the tools cost, so each iteration starts new ones: run ten or more.
func BenchmarkToolsInANewConversation(b *testing.B) {
	b.Run("codex", func(b *testing.B) { benchmarkTools(b, modeltest.Codex) })
	b.Run("claude", func(b *testing.B) { benchmarkTools(b, modeltest.Claude) })
	b.Run("gemini", func(b *testing.B) { benchmarkTools(b, modeltest.Gemini) })
	b.Run("gemini-trusted", func(b *testing.B) { benchmarkTools(b, modeltest.Gemini, trustingGemini()) })
}

func benchmarkTools(b *testing.B, recipe modeltest.Recipe, options ...rig.Option) {
	const conversations = 10
	start := func(groups string) realSession {
		s := setUpReal(b, recipe, append(options, rig.Config("tools: "+groups), rig.Config("default_agent: "+recipe.Harness))...)
		s.Bot.Start()
		return s
	}
	var without, with []time.Duration
	for b.Loop() {
		bare, equipped := start("[]"), start("[chat]")
		// They take turns, so that whatever else the machine does slows them alike.
		for n := range conversations {
			without = append(without, bare.timeFirstAnswer(b, n))
			settle(b, bare.Bot, 50*time.Millisecond)
			with = append(with, equipped.timeFirstAnswer(b, n))
			settle(b, equipped.Bot, 50*time.Millisecond)
		}
		bare.Bot.Stop()
		equipped.Bot.Stop()
	}
	b.ReportMetric(milliseconds(median(without)), "without-ms")
	b.ReportMetric(milliseconds(median(with)), "with-ms")
	b.ReportMetric(100*(float64(median(with))/float64(median(without))-1), "added-%")
	b.ReportMetric(0, "ns/op")
}

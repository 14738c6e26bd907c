package e2e

import (
	"testing"
	"time"

	"github.com/acpbot/acpbot/e2e/rig"
)

// BenchmarkIdle reports what a bot on every platform costs while nothing happens: when new, and once
// its only session is suspended. A peer is on Telegram alone, and is measured only when new.
func BenchmarkIdle(b *testing.B) {
	rig.Uncache(b, rig.Binary(b))
	b.Run("new/bot=acpbot", func(b *testing.B) { reportIdle(b, startEverywhere(b)) })
	if rig.HasPeer() {
		b.Run("new/bot=peer", func(b *testing.B) {
			reportIdle(b, startMeasured(b, rig.Peer(), rig.On(rig.Simulate(b, "telegram"))))
		})
	}
	b.Run("suspended/bot=acpbot", func(b *testing.B) {
		bot := startEverywhere(b, rig.Config("idle_timeout: 1s"))
		opened(bot.DM(rig.Admin))
		rig.Eventually(b, "the harness to end", func() bool { return len(bot.Descendants()) == 0 })
		reportIdle(b, bot)
	})
}

// startEverywhere returns once the bot has answered on every platform.
func startEverywhere(b *testing.B, options ...rig.Option) *rig.Bot {
	bot := startMeasured(b, append(options, rig.OnAll(b))...)
	for _, side := range bot.Sides() {
		side.DM(rig.Admin).Sync()
	}
	return bot
}

func reportIdle(b *testing.B, bot *rig.Bot) {
	settle(b, bot, 4*time.Second) // past the return of free memory
	before := bot.Process()
	wakeups := before.Wakeups()
	for b.Loop() {
		time.Sleep(5 * time.Second) // The passing of time is the workload.
	}
	after, seconds := bot.Process(), b.Elapsed().Seconds()
	b.ReportMetric(float64(after.Memory)/mebibyte, "resident-MiB")
	b.ReportMetric(float64(len(bot.Descendants())), "harness-processes")
	b.ReportMetric(milliseconds(after.CPU-before.CPU)/seconds, "cpu-ms/s")
	b.ReportMetric(float64(after.Wakeups()-wakeups)/seconds, "wakeups/s")
	b.ReportMetric(0, "ns/op")
}

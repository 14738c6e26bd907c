package e2e

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/acpbot/acpbot/e2e/rig"
)

// BenchmarkStreaming reports how old each chunk is when it first shows in a DM, at ten chunks a second under rate limits.
func BenchmarkStreaming(b *testing.B) { eachBot(b, rig.DefaultPlatform(), benchmarkStreaming) }

func benchmarkStreaming(b *testing.B, options ...rig.Option) {
	// A rest of refill outlasts a chat's limit, and so any wait that a 429 asks for.
	const chunks, refill = 90, 1200 * time.Millisecond
	word := func(i int) string { return fmt.Sprintf("w%02d", i) }
	var script strings.Builder
	for i := range chunks {
		fmt.Fprintf(&script, `sleep 100ms;mark;say "%s ";`, word(i))
	}

	bot := startMeasured(b, append(options, rig.Paced())...)
	dm := opened(bot.DM(rig.Admin))
	settle(b, bot, refill)
	bot.Sim.EnforceRateLimits()
	// There is no b.Loop: the answer's length sets the time.
	answer := dm.Say(script.String() + "touch done")
	rig.Eventually(b, "the last chunk", func() bool {
		_, err := os.Stat(bot.Path("done"))
		return err == nil
	})
	settle(b, bot, refill)

	refused := 0
	for _, request := range bot.Sim.Observed().Traffic().Requests {
		if request.RateLimited {
			refused++
		}
	}
	// A bot may drop what the platform refuses, so some chunks may have no age.
	var ages []time.Duration
	for i, written := range marks(b, dm, chunks) {
		if answer.WasShown(word(i)) {
			ages = append(ages, answer.WantShown(word(i)).Sub(written))
		}
	}
	if len(ages) == 0 {
		b.Fatal("no chunk was shown")
	}
	b.ReportMetric(milliseconds(median(ages)), "median-age-ms")
	b.ReportMetric(milliseconds(p99(ages)), "p99-age-ms")
	b.ReportMetric(float64(refused), "429s")
	b.ReportMetric(float64(chunks-len(ages)), "lost-chunks")
}

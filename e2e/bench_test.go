package e2e

import (
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/acpbot/acpbot/adapters/adaptertest"
	"github.com/acpbot/acpbot/e2e/rig"
)

// These benchmarks watch the built program from outside, with its default durability and isolation:
//
//	go test ./e2e -run '^$' -bench 'Relay|Load|Idle'
//
// Load runs on Telegram. The flag -platform confines all three to another.

const mebibyte = 1 << 20

func startMeasured(b *testing.B, options ...rig.Option) *rig.Bot {
	if !rig.CanIsolate() {
		b.Log("this host has no namespaces, so harnesses are not isolated")
	}
	return rig.Start(b, append(options, rig.Agent(rig.Scripted, "share: true"))...)
}

// BenchmarkRelay reports the median time that each kind of thing takes to pass through the bot, one turn at a time.
func BenchmarkRelay(b *testing.B) { rig.EachPlatform(b, benchmarkRelay) }

func benchmarkRelay(b *testing.B, sim adaptertest.Simulator) {
	dm := startMeasured(b, rig.On(sim)).DM(rig.Admin).Spawn()
	legs := []string{"message-to-prompt", "chunk-to-visible", "end-to-final", "request-to-card", "click-to-outcome"}
	samples := make([][]time.Duration, len(legs))
	for round := 0; b.Loop(); round++ {
		for i, took := range relayRound(b, dm, round) {
			samples[i] = append(samples[i], took)
		}
	}
	var sum time.Duration
	for i, leg := range legs {
		b.ReportMetric(milliseconds(median(samples[i])), leg+"-ms")
		sum += median(samples[i])
	}
	b.ReportMetric(milliseconds(sum), "sum-ms")
	b.ReportMetric(0, "ns/op")
}

// relayRound times each leg once. The agent marks its own end of each, on the same clock.
func relayRound(b *testing.B, dm rig.Chat, round int) []time.Duration {
	settle := func() time.Time {
		dm.Sync()
		dm.Bot.WaitStored()
		return time.Now()
	}
	gate := fmt.Sprint("gate", round)

	said := settle()
	answer := dm.Say("mark; say Hello; wait " + gate + `; mark; say " there"`)
	visible := answer.WantShown("Hello")
	dm.Bot.WriteFile(gate, "")
	whole := answer.Want("Hello there")

	settle()
	request := dm.Say("mark; run ls; mark")
	card := request.Card()
	clicked := settle()
	card.Click("Allow")
	request.Want("allowed yes")

	var marks []time.Time
	for field := range strings.FieldsSeq(strings.TrimPrefix(dm.Say("marks").Want("marks:").Text, "marks:")) {
		nanoseconds, err := strconv.ParseInt(field, 10, 64)
		if err != nil {
			b.Fatal(err)
		}
		marks = append(marks, time.Unix(0, nanoseconds))
	}
	prompted, ended, asked, answered := marks[0], marks[1], marks[2], marks[3]
	// The last word came as the turn ended. Later turns have run, so the message has had its last change.
	final := whole.Now().At
	return []time.Duration{prompted.Sub(said), visible.Sub(prompted), final.Sub(ended), card.History[0].At.Sub(asked), answered.Sub(clicked)}
}

// BenchmarkLoad has many bound groups each send a new prompt as soon as the last is answered.
func BenchmarkLoad(b *testing.B) {
	const groups, turnsEach = 200, 15
	bot := startMeasured(b)
	chats := make([]rig.Chat, groups)
	for i := range chats {
		chats[i] = bot.Group(rig.Admin).Spawn()
	}
	before, turns := bot.Process(), 0
	for b.Loop() {
		// The rig's waits end the test when they fail, which only its own goroutine may do.
		g, ctx := errgroup.WithContext(b.Context())
		for _, c := range chats {
			g.Go(func() error {
				for i := range turnsEach {
					prompt := fmt.Sprint("turn ", turns+i)
					c.Say(prompt)
					if err := bot.Sim.Observed().Await(ctx, c.Conversation, endsWith("echo: "+prompt)); err != nil {
						return fmt.Errorf("waiting for the answer to %q: %w", prompt, err)
					}
				}
				return nil
			})
		}
		if err := g.Wait(); err != nil {
			b.Fatal(err)
		}
		turns += groups * turnsEach
	}
	after := bot.Process()
	b.ReportMetric(float64(turns)/b.Elapsed().Seconds(), "turns/s")
	b.ReportMetric(milliseconds(after.CPU-before.CPU)/float64(turns), "cpu-ms/turn")
	b.ReportMetric(float64(after.PeakMemory)/mebibyte, "peak-MiB")
	b.ReportMetric(0, "ns/op")
}

func endsWith(answer string) func(adaptertest.Chat) bool {
	return func(seen adaptertest.Chat) bool {
		last := seen.Messages[len(seen.Messages)-1]
		return last.IsAnswer() && last.Text == answer
	}
}

// BenchmarkIdle reports what a bot on every platform costs while nothing happens: when new, and once its only session is suspended.
func BenchmarkIdle(b *testing.B) {
	b.Run("new", func(b *testing.B) { reportIdle(b, startMeasured(b, rig.OnAll(b))) })
	b.Run("suspended", func(b *testing.B) {
		bot := startMeasured(b, rig.OnAll(b), rig.Config("idle_timeout: 1s"))
		bot.DM(rig.Admin).Spawn().Say("hello").Want("echo: hello")
		rig.Eventually(b, "the harness to end", func() bool { return len(bot.Descendants()) == 0 })
		reportIdle(b, bot)
	})
}

func reportIdle(b *testing.B, bot *rig.Bot) {
	for _, side := range bot.Sides() {
		side.DM(rig.Admin).Sync()
	}
	before := bot.Process()
	wakeups := before.Wakeups()
	for b.Loop() {
		time.Sleep(5 * time.Second) // The passing of time is the workload.
	}
	after, seconds := bot.Process(), b.Elapsed().Seconds()
	b.ReportMetric(float64(after.Memory)/mebibyte, "MiB")
	b.ReportMetric(float64(len(bot.Descendants())), "processes")
	b.ReportMetric(milliseconds(after.CPU-before.CPU)/seconds, "cpu-ms/s")
	b.ReportMetric(float64(after.Wakeups()-wakeups)/seconds, "wakeups/s")
	b.ReportMetric(0, "ns/op")
}

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }

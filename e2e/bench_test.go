package e2e

import (
	"regexp"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/acpbot/acpbot/adapters/adaptertest"
	"github.com/acpbot/acpbot/e2e/rig"
)

// The benchmarks watch the built program from outside, with its default durability and isolation.
// scripts/benchmark runs those that can drive another bot too, and prints a table.

const mebibyte = 1 << 20

func startMeasured(b *testing.B, options ...rig.Option) *rig.Bot {
	if !rig.CanIsolate() {
		b.Log("this host has no namespaces, so harnesses are not isolated")
	}
	return rig.Start(b, append(options, rig.Agent(rig.Scripted, "share: true"))...)
}

// eachBot runs a workload on acpbot and then, on Telegram, on the peer if there is one.
func eachBot(b *testing.B, platform string, workload func(*testing.B, ...rig.Option)) {
	run := func(name string, options ...rig.Option) {
		b.Run("bot="+name, func(b *testing.B) {
			workload(b, append(options, rig.On(rig.Simulate(b, platform)))...)
			b.ReportMetric(0, "ns/op")
		})
	}
	run("acpbot")
	if platform == "telegram" && rig.HasPeer() {
		run("peer", rig.Peer())
	}
}

// opened starts a session of the scripted agent, and waits for its first answer.
func opened(c rig.Chat) rig.Chat {
	c.Open("hello").Want("echo: hello")
	return c
}

// settle waits until the bot has made no request for a while, which is the only sign of rest that every bot gives.
func settle(b *testing.B, bot *rig.Bot, quiet time.Duration) {
	bot.WaitStored()
	for before, now := -1, 0; now != before; {
		time.Sleep(quiet)
		bot.Sim.Observed().WaitTraffic(b, "nothing", func(t adaptertest.Traffic) bool {
			before, now = now, len(t.Requests)
			return true
		})
	}
}

var unixNanoseconds = regexp.MustCompile(`\d{19}`)

// marks returns the n times that the scripted agent has marked, on the clock that the simulator reads too.
func marks(b *testing.B, c rig.Chat, n int) []time.Time {
	answer := c.Say("marks").Find(strconv.Itoa(n)+" marks", 1, func(m adaptertest.Message) bool {
		return len(unixNanoseconds.FindAllString(m.Text, -1)) == n
	})[0]
	var times []time.Time
	for _, field := range unixNanoseconds.FindAllString(answer.Text, -1) {
		nanoseconds, err := strconv.ParseInt(field, 10, 64)
		if err != nil {
			b.Fatal(err)
		}
		times = append(times, time.Unix(0, nanoseconds))
	}
	return times
}

// p99 returns the least sample that 99 in 100 do not exceed.
func p99(samples []time.Duration) time.Duration {
	return slices.Sorted(slices.Values(samples))[(len(samples)*99-1)/100]
}

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }

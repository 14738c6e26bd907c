package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/acpbot/acpbot/commands"
	"github.com/acpbot/acpbot/e2e/rig"
)

// commandArguments are what the commands take that need some. Those with none listed run bare.
var commandArguments = map[string]string{
	"status": "s1", "approve": "none", "deny": "none", "answer": "none yes", "get": "a.txt", "pair": "none",
	"steer": "", "spawn": "--bind here", "bind": "main", "install": "codex",
}

// BenchmarkCommands reports the median time from each command to its reply, with few and with many stored sessions.
func BenchmarkCommands(b *testing.B) {
	for _, sessions := range []int{10, 10_000} {
		b.Run(fmt.Sprint(sessions), func(b *testing.B) {
			bot := rig.New(b)
			seedSessions(b, bot, sessions)
			bot.WriteFile("a.txt", "text")
			bot.Start()
			dm := bot.DM(rig.Admin).Spawn("--label", "main")
			samples := map[string][]time.Duration{}
			for round := 0; b.Loop(); round++ {
				for _, c := range commands.All() {
					line := strings.TrimSpace("/acp " + c.Name + " " + commandArguments[c.Name])
					switch {
					case c.Name == "doctor", c.Name == "resume", c.Name == "pair" && round >= 5: // They start a harness, or are rationed.
						continue
					case c.Name == "close":
						line += fmt.Sprint(" s", 2+round)
					}
					dm.Sync()
					said := time.Now()
					samples[c.Name] = append(samples[c.Name], dm.Say(line).Want().History[0].At.Sub(said))
					if c.Name == "unbind" {
						dm.Say("/acp bind main").Want("Messages here go")
					}
				}
			}
			for name, times := range samples {
				b.ReportMetric(milliseconds(median(times)), name+"-ms")
			}
			b.ReportMetric(0, "ns/op")
		})
	}
}

func median(samples []time.Duration) time.Duration {
	return slices.Sorted(slices.Values(samples))[len(samples)/2]
}

package e2e

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/acpbot/acpbot/acpclient"
	"github.com/acpbot/acpbot/adapters/adaptertest"
	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/e2e/rig"
	"github.com/acpbot/acpbot/internal/event"
	"github.com/acpbot/acpbot/internal/store"
)

// These benchmarks run each large job at two sizes, a factor of ten apart, to show how its cost grows:
//
//	go test ./e2e -run '^$' -bench Wide -benchtime 1x

// atTwoSizes runs a benchmark at a tenth of a size, and at the whole.
func atTwoSizes(b *testing.B, size int, unit string, run func(b *testing.B, size int)) {
	for _, n := range []int{size / 10, size} {
		b.Run(fmt.Sprint(n, unit), func(b *testing.B) { run(b, n) })
	}
}

// A job is work whose cost is measured.
type job struct {
	// repeats makes up for the coarse steps in which the kernel counts CPU time.
	repeats int
	// prepare, if not nil, comes before each run and is not measured.
	prepare func()
	run     func()
}

// report reports the median time and the mean CPU time of a run, and the bot's peak memory.
func (j job) report(b *testing.B, bot *rig.Bot) {
	var times []time.Duration
	var cpu time.Duration
	var peak int64
	for b.Loop() {
		for range j.repeats {
			if j.prepare != nil {
				j.prepare()
			}
			before, began := bot.Process(), time.Now()
			j.run()
			times = append(times, time.Since(began))
			after := bot.Process()
			cpu, peak = cpu+after.CPU, max(peak, after.PeakMemory)
			if after.PID == before.PID {
				cpu -= before.CPU
			}
		}
	}
	b.ReportMetric(milliseconds(median(times)), "ms")
	b.ReportMetric(milliseconds(cpu)/float64(len(times)), "cpu-ms")
	b.ReportMetric(float64(peak)/mebibyte, "peak-MiB")
	b.ReportMetric(0, "ns/op")
}

// scriptLiteral quotes text for a script so that no chat client takes its backquotes for formatting.
func scriptLiteral(text string) string { return strings.ReplaceAll(strconv.Quote(text), "`", `\x60`) }

// shortTurns is a job of turns that do next to nothing.
func shortTurns(dm rig.Chat) job {
	return job{repeats: 200, run: func() { dm.Say("say done").Want("done") }}
}

// BenchmarkWideRendering has each platform show an answer that is dense with Markdown.
func BenchmarkWideRendering(b *testing.B) {
	const section = "## Step\n\nSome **bold**, _slanted_ and `coded` text, a [link](https://example.com/a_b), 1 < 2 & 中文.\n\n" +
		"- one\n  - two\n\n> A quote.\n\n```go\nfunc f() int { return 1 }\n```\n\n| a | b |\n|---|---|\n| 1 | 2 |\n\n"
	for _, platform := range rig.Platforms() {
		b.Run(platform, func(b *testing.B) {
			atTwoSizes(b, 30, "sections", func(b *testing.B, n int) {
				dm := startMeasured(b, rig.On(rig.Simulate(b, platform))).DM(rig.Admin).Spawn()
				script := fmt.Sprintf("repeat %d %s; say FIN", n, scriptLiteral(section))
				job{repeats: 50, run: func() { dm.Say(script).Want("FIN") }}.report(b, dm.Bot)
			})
		})
	}
}

// BenchmarkWideDiff asks to change every other line of a file, and is refused.
func BenchmarkWideDiff(b *testing.B) {
	atTwoSizes(b, 5000, "lines", func(b *testing.B, n int) {
		var before, after strings.Builder
		for i := range n {
			fmt.Fprintf(&before, "total += price(%d, 0)\n", i)
			fmt.Fprintf(&after, "total += price(%d, %d)\n", i, i%2)
		}
		dm := startMeasured(b).DM(rig.Admin).Spawn()
		dm.Bot.WriteFile("a.go", before.String())
		dm.Bot.WriteFile("new.go", after.String())
		job{repeats: 3, run: func() {
			said := dm.Say("rewrite a.go new.go")
			said.File()
			said.Card().Click("Deny")
			said.Want("denied no")
		}}.report(b, dm.Bot)
	})
}

// BenchmarkWideAnswer has the harness give an answer so long that it arrives as a file.
func BenchmarkWideAnswer(b *testing.B) {
	const chunk = "Some **bold** text, and `code`.\n"
	for _, way := range []struct{ name, step string }{{"streamed", "chunks"}, {"whole", "repeat"}} {
		b.Run(way.name, func(b *testing.B) {
			atTwoSizes(b, 1024, "KiB", func(b *testing.B, size int) {
				dm := startMeasured(b).DM(rig.Admin).Spawn()
				n := size << 10 / len(chunk)
				job{repeats: 3, run: func() {
					wantUpload(b, dm.Say(fmt.Sprintf("%s %d %s", way.step, n, scriptLiteral(chunk))), []byte(strings.Repeat(chunk, n)))
				}}.report(b, dm.Bot)
			})
		})
	}
}

// wantUpload waits until the files that the bot has sent add up to want.
func wantUpload(b *testing.B, said rig.Said, want []byte) {
	for n := 1; len(want) > 0; n++ {
		piece := said.Find("a file", n, func(m adaptertest.Message) bool { return m.File != nil })[n-1].File
		var matches bool
		if want, matches = bytes.CutPrefix(want, piece.Data); !matches {
			b.Fatalf("%s does not hold what was sent", piece.Name)
		}
	}
}

// BenchmarkWideReplay takes the first turn after a restart, for which the harness replays its history.
func BenchmarkWideReplay(b *testing.B) {
	atTwoSizes(b, 20_000, "updates", func(b *testing.B, n int) {
		dm := startMeasured(b, rig.AgentFlags("-load-only")).DM(rig.Admin).Spawn()
		history := filepath.Join(dm.Bot.Home, ".scriptedagent", dm.Say("session").Want().Text)
		dm.Bot.WantFile(history, "\"session\"\n")
		job{repeats: 3, prepare: func() {
			dm.Bot.Restart()
			dm.Bot.WriteFile(history, strings.Repeat("\"an earlier prompt\"\n", n/2)) // Each is replayed with its answer.
		}, run: func() { dm.Say("say done").Want("done") }}.report(b, dm.Bot)
	})
}

// BenchmarkWideFile passes a file to the harness and to the chat. Telegram hands a bot no file this large.
func BenchmarkWideFile(b *testing.B) {
	start := func(b *testing.B, size int) (rig.Chat, []byte) {
		data := make([]byte, size*mebibyte)
		_, _ = rand.NewChaCha8([32]byte{}).Read(data) // It cannot fail.
		return startMeasured(b, rig.On(rig.Simulate(b, "slack"))).DM(rig.Admin).Spawn(), data
	}
	b.Run("in", func(b *testing.B) {
		atTwoSizes(b, 50, "MiB", func(b *testing.B, size int) {
			dm, data := start(b, size)
			job{repeats: 1, run: func() {
				answer := dm.Send("look", adaptertest.Upload{Name: "a.bin", MIME: "application/octet-stream", Data: data}).Want()
				answer.Want("echo: look") // A notice that the file was left out would come first.
			}}.report(b, dm.Bot)
		})
	})
	b.Run("out", func(b *testing.B) {
		atTwoSizes(b, 50, "MiB", func(b *testing.B, size int) {
			dm, data := start(b, size)
			dm.Bot.WriteFile("a.bin", string(data))
			job{repeats: 1, run: func() {
				wantUpload(b, dm.Say("/acp get a.bin"), data)
				dm.Sync()
			}}.report(b, dm.Bot)
		})
	})
}

// BenchmarkWideHistory starts the bot, takes turns and exports, with a long transcript in the session in use.
func BenchmarkWideHistory(b *testing.B) {
	atTwoSizes(b, 1_000_000, "events", func(b *testing.B, n int) {
		dm := startMeasured(b).DM(rig.Admin).Spawn()
		dm.Bot.Stop()
		seedHistory(b, dm, n)
		dm.Bot.Start()
		reportStartAndTurn(b, dm)
		b.Run("export", func(b *testing.B) {
			job{repeats: 1, run: func() { dm.Say("/acp export").File() }}.report(b, dm.Bot)
		})
	})
}

// seedHistory gives the only session n events in turns of ten, each with the record of its message's receipt.
func seedHistory(b *testing.B, dm rig.Chat, n int) {
	turn := []event.Event{event.TurnStarted{Prompt: event.Prompt{Origin: event.Origin{Conversation: dm.Conversation}, Text: "go on"}}}
	for range 8 {
		turn = append(turn, event.Text{Text: "A few words of an answer. "})
	}
	turn = append(turn, event.TurnEnded{Reason: acpclient.EndTurn})
	seed(b, dm.Bot, func(db *store.Store, batch *store.Batch) {
		sessions, err := db.RecentSessions(1)
		if err != nil {
			b.Fatal(err)
		}
		seq, err := db.LastEvent(sessions[0].ID)
		if err != nil {
			b.Fatal(err)
		}
		messages := make([]chat.Event, n/len(turn))
		for i := range messages {
			records := make([]event.Record, len(turn))
			for j, e := range turn {
				seq++
				records[j] = event.Record{Seq: seq, At: time.Now(), Event: e}
			}
			batch.AppendEvents(sessions[0].ID, records)
			messages[i] = chat.Event{ID: chat.EventID(fmt.Sprint("past ", i)), Conversation: dm.Conversation}
		}
		err = db.Receive(messages, func(received []store.Incoming) {
			for _, in := range received {
				batch.Handled(in.ID)
			}
		})
		if err != nil {
			b.Fatal(err)
		}
	})
}

// BenchmarkWideSessions starts the bot, and takes turns, beside many suspended sessions.
func BenchmarkWideSessions(b *testing.B) {
	atTwoSizes(b, 10_000, "sessions", func(b *testing.B, n int) { reportStartAndTurn(b, besideSessions(b, n)) })
}

func besideSessions(b *testing.B, n int, options ...rig.Option) rig.Chat {
	bot := rig.New(b, options...)
	seedSessions(b, bot, n)
	bot.Start()
	return bot.DM(rig.Admin).Spawn()
}

func reportStartAndTurn(b *testing.B, dm rig.Chat) {
	b.Run("start", func(b *testing.B) {
		job{repeats: 5, run: func() { dm.Bot.Restart(); dm.Sync() }}.report(b, dm.Bot)
	})
	b.Run("turn", func(b *testing.B) {
		turns := shortTurns(dm)
		turns.run() // The first starts the harness.
		turns.report(b, dm.Bot)
	})
}

// BenchmarkWideSuspended reports what 10,000 suspended, bound sessions add to a bot, and fails if that is too much.
func BenchmarkWideSuspended(b *testing.B) {
	const sessions, memoryLimit, goroutineNoise = 10_000, 10 * mebibyte, 20
	for b.Loop() {
		memory := besideSessions(b, sessions).Bot.Process().PeakMemory - besideSessions(b, 0).Bot.Process().PeakMemory
		goroutines := goroutinesBeside(b, sessions) - goroutinesBeside(b, 0)
		if memory >= memoryLimit || goroutines > goroutineNoise {
			b.Errorf("%d sessions add %d bytes and %d goroutines", sessions, memory, goroutines)
		}
		b.ReportMetric(float64(memory)/mebibyte, "added-MiB")
		b.ReportMetric(float64(goroutines), "added-goroutines")
	}
	b.ReportMetric(0, "ns/op")
}

// goroutinesBeside counts the bot's goroutines in a report of the Go scheduler's.
func goroutinesBeside(b *testing.B, sessions int) int {
	bot := besideSessions(b, sessions, rig.Env("GODEBUG=schedtrace=100,scheddetail=1")).Bot
	from := len(bot.Output())
	var reports []string
	rig.Eventually(b, "a whole report of the scheduler's", func() bool {
		reports = strings.Split(bot.Output()[from:], "SCHED ")
		return len(reports) > 2
	})
	bot.Stop()
	// A goroutine that has ended is still listed, with the status 6.
	n := len(regexp.MustCompile(`G\d+: status=[^6]`).FindAllString(reports[1], -1))
	if n == 0 {
		b.Fatalf("no goroutine in %q", reports[1])
	}
	return n
}

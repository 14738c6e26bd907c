//go:build linux

package e2e

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/acpbot/acpbot/adapters/adaptertest"
	"github.com/acpbot/acpbot/e2e/faults"
	"github.com/acpbot/acpbot/e2e/rig"
)

// The defaults are the short round. scripts/fault-run sets those of the long one.
var (
	faultSeed          = flag.Uint64("fault.seed", 1, "the seed of the fault run's messages and faults")
	faultConversations = flag.Int("fault.conversations", 24, "its conversations")
	faultMessages      = flag.Int("fault.messages", 400, "its messages")
	faultKills         = flag.Int("fault.kills", 16, "its kills, of the bot or of a harness")
	faultBotEvery      = flag.Int("fault.bot-every", 4, "every so manyth kill is of the bot")
	faultLimit         = flag.Duration("fault.limit", 0, "if set, the time after which it is cut short, judged so far, and failed")
)

// A faultRun is the people and the mishaps of one run. The seed settles what they do, though not what the bot is doing then.
type faultRun struct {
	t      *testing.T
	bot    *rig.Bot
	random *rand.Rand
	sides  []*faultSide
	places []*faultPlace
	// verdicts holds the button that the asker presses, for each prompt that draws a card.
	verdicts map[faults.Number]string
	said     faults.Number
	retries  int
	// mends end the faults that last.
	mends     []func()
	counts    map[string]int
	processes map[int]rig.Process
	evidence  faults.Evidence
}

// A faultSide is one platform.
type faultSide struct {
	*rig.Bot
	line *rig.Line
}

func TestPlatformsKeepThePromisesUnderFaults(t *testing.T) {
	t.Parallel()
	r := startFaultRun(t)
	began := time.Now()
	for kill := 1; kill <= *faultKills; kill++ {
		if *faultLimit > 0 && time.Since(began) > *faultLimit {
			t.Errorf("cut short after %d kills of %d", kill-1, *faultKills)
			break
		}
		r.round(kill)
		if kill%100 == 0 {
			t.Logf("%d kills and %d messages after %s", kill, r.said, time.Since(began).Round(time.Second))
		}
	}
	r.drain()
	r.noteProcesses()
	r.bot.Stop()
	r.judge(time.Since(began))
}

func startFaultRun(t *testing.T) *faultRun {
	r := &faultRun{
		t: t, random: rand.New(rand.NewPCG(*faultSeed, 0)),
		verdicts: map[faults.Number]string{}, counts: map[string]int{}, processes: map[int]rig.Process{},
	}
	options := []rig.Option{rig.AgentFlags("-linger"), rig.Agent(rig.Scripted, "share: true"), rig.Config("{max_processes: 32, max_sessions: 1000}")}
	var sims []adaptertest.Simulator
	for _, name := range rig.Platforms() {
		sim := rig.Simulate(t, name)
		line, option := rig.NewLine(t, sim)
		sims, options, r.sides = append(sims, sim), append(options, option), append(r.sides, &faultSide{line: line})
		r.evidence.Secrets = append(r.evidence.Secrets, sim.Secrets()...)
	}
	r.bot = rig.Start(t, append(options, rig.On(sims...))...)
	for i, side := range r.bot.Sides() {
		r.sides[i].Bot = side
		r.openPlaces(side, *faultConversations/len(sims))
	}
	return r
}

// round is the traffic up to one kill. Half of it is said under a fault, and the kill comes amid the other half.
func (r *faultRun) round(kill int) {
	until := faults.Number(*faultMessages * kill / *faultKills)
	r.injectFault(kill)
	r.talk((r.said + until) / 2)
	r.tendFor(30 * time.Millisecond)
	for _, mend := range r.mends {
		mend()
	}
	r.mends = nil
	r.keepUp()
	r.talk(until - 5)
	r.tendFor(40 * time.Millisecond)
	if kill%*faultBotEvery == 0 || !r.killHarness() {
		r.killBot()
		r.talk(until)
		r.bot.Start()
	}
	r.talk(until)
}

func (r *faultRun) judge(took time.Duration) {
	r.gather()
	verdict := faults.Check(r.evidence)
	r.t.Logf("seed %d: %d messages in %d conversations, in %s", *faultSeed, r.said, len(r.places), took.Round(time.Second))
	for _, name := range slices.Sorted(maps.Keys(r.counts)) {
		r.t.Logf("%7d × %s", r.counts[name], name)
	}
	r.t.Logf("answered %d, reported %d; retries %d; actions %d, clicks on cards %d, late clicks %d; processes %d; repeated replies %d; violations %d",
		verdict.Answered, verdict.Reported, r.retries, len(r.evidence.Acted), len(r.evidence.Clicks), verdict.LateClicks, len(r.processes),
		verdict.Repeats, len(verdict.Violations))
	found := map[faults.Fault]int{}
	for _, v := range verdict.Violations {
		if found[v.Fault]++; found[v.Fault] <= 5 {
			r.t.Errorf("%s%s", v, r.surroundings(v))
		}
	}
	if len(found) > 0 {
		r.t.Errorf("violations: %v", found)
	}
	// A bot that only ever apologised would keep every promise.
	if verdict.Answered < int(r.said)/4 || len(r.evidence.Acted) == 0 || r.retries == 0 {
		r.t.Error("too little ran for the run to show anything")
	}
}

// surroundings shows the messages near a violation.
func (r *faultRun) surroundings(v faults.Violation) string {
	var text strings.Builder
	for _, c := range r.evidence.Conversations {
		if c.ID != v.In {
			continue
		}
		at := slices.IndexFunc(c.Seen.Messages, func(m adaptertest.Message) bool {
			return strings.Contains(m.Text, v.Prompt.Word()) || strings.HasSuffix(v.Detail, "#"+string(m.Ref.ID))
		})
		for _, m := range c.Seen.Messages[max(0, at-4):min(len(c.Seen.Messages), at+12)] {
			fmt.Fprintf(&text, "\n%.200s", m)
		}
	}
	return text.String()
}

// gather completes the evidence, once the bot has ended.
func (r *faultRun) gather() {
	e := &r.evidence
	for _, p := range r.places {
		p.Seen = p.chat.Seen()
		e.Conversations = append(e.Conversations, p.Conversation)
	}
	for line := range strings.Lines(r.bot.ReadFile(runLog)) {
		var nanos int64
		var n faults.Number
		if _, err := fmt.Sscan(line, &nanos, &n); err != nil {
			r.t.Fatalf("an agent logged %q: %v", line, err)
		}
		e.Runs = append(e.Runs, faults.Run{Prompt: n, At: time.Unix(0, nanos)})
	}
	for n := range r.verdicts {
		if _, err := os.Stat(filepath.Join(r.bot.Workspace, actionFile(n))); err == nil {
			e.Acted = append(e.Acted, n)
		}
	}
	e.Texts = append(e.Texts,
		faults.Text{Source: "the bot's output", Content: r.bot.Output()},
		faults.Text{Source: "the agents' input", Content: r.bot.ReadFile(r.bot.TraceFile)})
	for _, side := range r.sides {
		r.gatherTraffic(side)
	}
	deadline := time.Now().Add(adaptertest.Patience)
	for _, p := range r.processes {
		for tick := time.Tick(10 * time.Millisecond); p.Alive() && time.Now().Before(deadline); {
			<-tick
		}
		if p.Alive() {
			e.Survivors = append(e.Survivors, fmt.Sprintf("process %d %q", p.PID, p.Args))
		}
	}
}

func (r *faultRun) gatherTraffic(side *faultSide) {
	record := side.Sim.Observed()
	for _, request := range record.Traffic().Requests {
		if request.Refusal == string(adaptertest.LostReply) && (request.Call == adaptertest.CallSend || request.Call == adaptertest.CallStream) {
			r.noteBreak(side, request.At, faults.SendUnconfirmed)
		}
	}
	for _, violation := range record.TakeViolations() {
		r.evidence.Breaches = append(r.evidence.Breaches, faults.Text{Source: string(side.Sim.Platform()), Content: violation})
	}
}

func (r *faultRun) noteBreak(side *faultSide, at time.Time, kind faults.BreakKind) {
	r.evidence.Breaks = append(r.evidence.Breaks, faults.Break{Platform: side.Sim.Platform(), At: at, Kind: kind})
}

func drawOne[T any](random *rand.Rand, from []T) T { return from[random.IntN(len(from))] }

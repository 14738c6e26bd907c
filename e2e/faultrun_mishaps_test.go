//go:build linux

package e2e

import (
	"fmt"
	"os"
	"slices"
	"syscall"
	"time"

	"github.com/acpbot/acpbot/adapters/adaptertest"
	"github.com/acpbot/acpbot/adapters/discord/discordtest"
	"github.com/acpbot/acpbot/e2e/faults"
	"github.com/acpbot/acpbot/e2e/rig"
)

// A mishap is a fault other than a kill.
type mishap struct {
	name string
	// weight is its share of the draws. Those that hold everything up for long are rare.
	weight int
	inject func(*faultRun, *faultSide)
}

func mishaps() []mishap {
	return []mishap{
		{"redelivery", 8, (*faultRun).redeliver},
		{"reordering", 8, (*faultRun).reorder},
		{"clock jump", 8, (*faultRun).jumpClock},
		{"429", 4, refusing(adaptertest.RateLimit, "")},
		{"5xx", 8, refusing(adaptertest.ServerError, "")},
		{"request dropped", 4, refusing(adaptertest.Outage, "")},
		{"reply lost", 4, refusing(adaptertest.LostReply, adaptertest.CallEdit)},
		{"reply lost", 8, refusing(adaptertest.LostReply, adaptertest.CallSend)},
		{"connection ended by the platform", 1, func(_ *faultRun, side *faultSide) { side.Sim.Disconnect() }},
		{"history failing after a new connection", 2, (*faultRun).failHistory},
		{"sockets dropped", 2, (*faultRun).cut},
		{"sockets half open", 2, (*faultRun).freeze},
		{"disk full", 1, func(r *faultRun, _ *faultSide) { r.mends = append(r.mends, r.bot.FillDisk()) }},
	}
}

// injectFault goes through every kind in the first rounds, and then draws them.
func (r *faultRun) injectFault(round int) {
	all := mishaps()
	var lots []mishap
	for _, m := range all {
		lots = append(lots, slices.Repeat([]mishap{m}, m.weight)...)
	}
	m := drawOne(r.random, lots)
	if round <= len(all) {
		m = all[round-1]
	}
	r.counts[m.name]++
	m.inject(r, drawOne(r.random, r.sides))
}

// refusing returns a mishap that fails the next few calls of a kind, or of any.
func refusing(failure adaptertest.Failure, call adaptertest.Call) func(*faultRun, *faultSide) {
	return func(r *faultRun, side *faultSide) {
		side.Inject(adaptertest.Fault{Failure: failure, Call: call, RetryAfter: time.Second, Times: 1 + r.random.IntN(3)})
	}
}

func (r *faultRun) placeOn(side *faultSide) *faultPlace {
	return drawOne(r.random, slices.DeleteFunc(slices.Clone(r.places), func(p *faultPlace) bool { return p.chat.Bot != side.Bot }))
}

// redeliver repeats a message, and then whatever is the latest event, which may be a click.
func (r *faultRun) redeliver(side *faultSide) {
	r.say(r.placeOn(side), time.Time{})
	side.Sim.Redeliver()
	r.mends = append(r.mends, side.Sim.Redeliver)
}

func (r *faultRun) reorder(side *faultSide) {
	side = r.withHistory(side)
	p := r.placeOn(side)
	side.Sim.Observed().Reorder()
	r.say(p, time.Time{}).Displaced = true
	r.say(p, time.Time{})
}

// failHistory has a message missed, and hard to fetch when a newer one comes.
func (r *faultRun) failHistory(side *faultSide) {
	side = r.withHistory(side)
	p := r.placeOn(side)
	failure := drawOne(r.random, []adaptertest.Failure{adaptertest.RateLimit, adaptertest.ServerError, adaptertest.Outage})
	side.Inject(adaptertest.Fault{Failure: failure, Call: adaptertest.CallHistory, Chat: p.ID.Chat, RetryAfter: time.Second, Times: 2 + r.random.IntN(3)})
	record := side.Sim.Observed()
	before := len(record.Traffic().Requests)
	side.Sim.Disconnect()
	r.say(p, time.Time{})
	r.mends = append(r.mends, func() {
		record.WaitTraffic(r.t, "the bot to ask for a history", func(t adaptertest.Traffic) bool {
			return slices.ContainsFunc(t.Requests[before:], func(req adaptertest.Request) bool { return req.Call == adaptertest.CallHistory })
		})
		r.say(p, time.Time{})
	})
}

// withHistory returns side, or another if that is Telegram, whose queue keeps events and their order.
func (r *faultRun) withHistory(side *faultSide) *faultSide {
	for side.Traits().NoHistory && len(r.sides) > 1 {
		side = drawOne(r.random, r.sides)
	}
	return side
}

// jumpClock moves the platform's clock for one message. It goes back only where events wait
// for the bot, since a history is not searched for messages that claim to be older than the gap.
func (r *faultRun) jumpClock(side *faultSide) {
	jump := drawOne(r.random, []time.Duration{10 * time.Minute, 2 * time.Hour})
	if platform := side.Sim.Platform(); r.random.IntN(3) > 0 && (platform == "telegram" || platform == "feishu") {
		jump = -jump
	}
	r.say(r.placeOn(side), time.Now().Add(jump))
}

func (r *faultRun) cut(side *faultSide) {
	r.noteBreak(side, time.Now(), faults.Cut)
	side.line.Cut()
	r.noteBreak(side, time.Now(), faults.Cut)
}

// freeze ends in a reset, since the bot's own deadlines take from half a minute to four.
func (r *faultRun) freeze(side *faultSide) {
	r.noteBreak(side, time.Now(), faults.Cut)
	side.line.Freeze()
	r.mends = append(r.mends, func() { r.cut(side) })
}

func (r *faultRun) killBot() {
	r.noteProcesses()
	r.bot.Kill()
	r.counts["SIGKILL of the bot"]++
	for _, side := range r.sides {
		r.noteBreak(side, time.Now(), faults.Killed)
		if discord, ok := side.Sim.(*discordtest.Server); ok {
			discord.SetIdentifiesLeft(1000) // A run has more starts than Discord allows in a day.
		}
	}
}

// killHarness reports false if none is running.
func (r *faultRun) killHarness() bool {
	draw, agent := r.random.Uint32(), rig.ScriptedAgent(r.t)
	harnesses := slices.DeleteFunc(r.noteProcesses(), func(p rig.Process) bool {
		return p.Args[0] != agent || !slices.Contains(p.Args, r.bot.TraceFile)
	})
	if len(harnesses) == 0 || syscall.Kill(harnesses[int(draw)%len(harnesses)].PID, syscall.SIGKILL) != nil {
		return false
	}
	r.counts["SIGKILL of a harness"]++
	return true
}

// noteProcesses remembers and returns the processes below the bot, and takes their environments as evidence.
func (r *faultRun) noteProcesses() []rig.Process {
	processes := r.bot.Descendants()
	for _, p := range processes {
		if _, known := r.processes[p.PID]; !known && p.Args[0] == rig.ScriptedAgent(r.t) {
			environment, _ := os.ReadFile(fmt.Sprintf("/proc/%d/environ", p.PID)) // empty if it has ended
			r.evidence.Texts = append(r.evidence.Texts, faults.Text{Source: "a harness's environment", Content: string(environment)})
		}
		r.processes[p.PID] = p
	}
	return processes
}

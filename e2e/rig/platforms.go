package rig

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/acpbot/acpbot/adapters/adaptertest"
)

// Platforms names every platform, or only the one that the flag -platform gives.
func Platforms() []string {
	if *platform != "" {
		return []string{*platform}
	}
	return slices.Sorted(maps.Keys(simulators))
}

// DefaultPlatform names the platform that the flag -platform gives, or else Telegram.
func DefaultPlatform() string { return cmp.Or(*platform, "telegram") }

// Simulate starts a platform's simulator.
func Simulate(tb testing.TB, name string) adaptertest.Simulator {
	tb.Helper()
	simulate, ok := simulators[name]
	if !ok {
		tb.Fatalf("there is no simulator of %q", name)
	}
	return simulate(tb)
}

// A runner is a test or a benchmark.
type runner[T any] interface {
	testing.TB
	Run(name string, f func(T)) bool
}

// EachPlatform runs a story or benchmark on each of [Platforms], under its name.
func EachPlatform[T runner[T]](tb T, story func(T, adaptertest.Simulator)) {
	for _, name := range Platforms() {
		tb.Run(name, func(tb T) { story(tb, Simulate(tb, name)) })
	}
}

// OnAll puts one bot on all of [Platforms].
func OnAll(tb testing.TB) Option {
	tb.Helper()
	var sims []adaptertest.Simulator
	for _, name := range Platforms() {
		sims = append(sims, Simulate(tb, name))
	}
	return On(sims...)
}

// Sides returns the bot as each of its platforms sees it.
func (b *Bot) Sides() []*Bot {
	sides := make([]*Bot, len(b.sims))
	for i, sim := range b.sims {
		sides[i] = &Bot{sim, b.installation}
	}
	return sides
}

// Traits returns the ways in which the platform differs from others.
func (b *Bot) Traits() adaptertest.Traits { return b.Sim.Observed().Traits }

// WaitConnected waits until a running bot has first connected, where what people do sooner would be lost.
// Speaking and clicking call it; a story of what is said before then must use [Bot.Sim].
func (b *Bot) WaitConnected() {
	b.tb.Helper()
	if b.daemon == nil || b.Traits().NoHistory {
		return
	}
	line := "msg=connected platform=" + string(b.Sim.Platform())
	b.poll("the bot to connect", func() bool { return strings.Contains(b.Output()[b.daemon.outputFrom:], line) })
}

package e2e

import (
	"slices"
	"testing"

	"github.com/acpbot/acpbot/adapters/adaptertest"
	"github.com/acpbot/acpbot/e2e/rig"
)

// A simulator that enforces its rate limits fails the test at the first 429.
func startPaced(t *testing.T, sim adaptertest.Simulator) *rig.Bot {
	sim.EnforceRateLimits()
	return rig.Start(t, rig.On(sim), rig.Paced(), rig.Agent(rig.Scripted, "share: true"))
}

// The chats are too few to fill an overall limit, which calls that a loaded machine delays could overrun.
func TestPlatformsPaceStreamsAndShowACardAmongThem(t *testing.T) {
	t.Parallel()
	rig.EachPlatform(t, func(t *testing.T, sim adaptertest.Simulator) {
		t.Parallel()
		bot := startPaced(t, sim)
		asking := bot.Group(rig.Admin).Spawn().Say("say opening; wait go; say closing; edit a.txt")
		var streams []rig.Said
		for range 6 {
			streams = append(streams, bot.Group(rig.Admin).Spawn().Say(`chunks 100000 "word{n} " 100ms`))
		}
		for _, said := range streams {
			said.WantShown("word1 ")
		}
		passage := asking.Want("opening")
		bot.WriteFile("go", "")
		passage.After().Card()
		passage.Want("closing")
		for _, said := range streams {
			said.WantShown("word10 ")
		}
		bot.Kill()
	})
}

func TestPlatformsSendACardAheadOfOtherThreads(t *testing.T) {
	t.Parallel()
	rig.EachPlatform(t, func(t *testing.T, sim adaptertest.Simulator) {
		t.Parallel()
		if sim.Platform() == "discord" {
			t.Skip("each thread has a limit of its own")
		}
		bot := startPaced(t, sim)
		forum := bot.Forum(rig.Admin)
		asking := forum.Topic().Spawn().Say("wait go; edit a.txt")
		var others []rig.Said
		for range 49 {
			others = append(others, forum.Topic().Mention("/acp whoami"))
		}
		bot.WaitStored()
		bot.WriteFile("go", "")
		card := asking.Card()

		ahead := 0
		for _, said := range others {
			if replies := said.Messages(); len(replies) > 0 && replies[0].At.Before(card.History[0].At) {
				ahead++
			}
		}
		// Some went before the card was asked for. Without priority, all would.
		if ahead > len(others)*3/4 {
			t.Errorf("%d of %d replies went ahead of the card", ahead, len(others))
		}
		rig.Eventually(t, "the replies to go on", func() bool {
			return slices.ContainsFunc(others, func(said rig.Said) bool {
				replies := said.Messages()
				return len(replies) > 0 && replies[0].At.After(card.History[0].At)
			})
		})
		bot.Kill()
	})
}

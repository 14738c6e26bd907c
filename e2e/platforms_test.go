package e2e

import (
	"slices"
	"strings"
	"testing"

	"github.com/acpbot/acpbot/adapters/adaptertest"
	"github.com/acpbot/acpbot/e2e/rig"
)

// onEachPlatform is for the few stories that run everywhere without the flag -platform.
func onEachPlatform(t *testing.T, story func(*rig.Bot)) {
	rig.EachPlatform(t, func(t *testing.T, sim adaptertest.Simulator) {
		t.Parallel()
		story(rig.Start(t, rig.On(sim)))
	})
}

func TestPlatformsEachStreamAndCancel(t *testing.T) {
	t.Parallel()
	onEachPlatform(t, func(bot *rig.Bot) {
		for gate, c := range map[string]rig.Chat{"dm": bot.DM(rig.User), "thread": bot.Forum(rig.User).Topic()} {
			said := c.Spawn().Say(`say "Hel"; wait ` + gate + `; say "lo"`)
			said.WantShown("Hel")
			bot.WriteFile(gate, "")
			said.WantOnce("Hello")
			c.Say("tool a; wait").Progress().Click("Stop").Want("Cancelled by")
			c.Say("/acp close").Want("is closed")
		}
	})
}

func TestPlatformsEachAskInANewThread(t *testing.T) {
	t.Parallel()
	onEachPlatform(t, func(bot *rig.Bot) {
		bot.WriteFile("a.txt", "old\n")
		card := bot.Forum(rig.User).Mention(`edit a.txt "new\n"`).Thread().All().Card().Want("-old", "+new")
		card.As(rig.Stranger).Click("Allow").WantToast("not permitted")
		bot.WantFile("a.txt", "old\n")
		card.Click("Allow").Want("allowed yes")
		card.Want("Allowed by").WantClosed()
		bot.WantFile("a.txt", "new\n")
	})
}

func TestPlatformsEachRecoverFromAKill(t *testing.T) {
	t.Parallel()
	onEachPlatform(t, func(bot *rig.Bot) {
		dm := bot.DM(rig.User).Spawn()
		said := dm.Say("edit a.txt")
		card := said.Card().WantOpen()
		bot.Kill()
		dm.Say("while you were out")
		bot.Start()
		said.Want("interrupted")
		card.WantClosed().Click("Allow").WantToast("no longer open")
		said.WantOnce("echo: while you were out")
		bot.WantNoFile("a.txt")
	})
}

func TestPlatformsAllAtOnce(t *testing.T) {
	t.Parallel()
	bot := rig.Start(t, rig.OnAll(t))
	cards := map[string]rig.Message{}
	for _, side := range bot.Sides() {
		name := string(side.Sim.Platform())
		cards[name] = side.DM(rig.User).Spawn("--label", name).Say("edit " + name + ".txt").Card()
	}
	bot.DM(rig.Admin).Say("/acp sessions").Want(rig.Platforms()...)
	bot.DM(rig.Admin).Say("/acp doctor").Want(append(rig.Platforms(), "healthy: yes")...)
	for name, card := range cards {
		bot.WantNoFile(name + ".txt")
		card.Click("Allow").Want("allowed yes")
		bot.WantFile(name+".txt", "edited\n")
	}
	bot.Restart()
	for name, card := range cards {
		if history := card.Chat.Say("history").Want("history:", name+".txt"); strings.Count(history.Text, ".txt") != 1 {
			t.Errorf("the session on %s heard another's prompt: %s", name, history)
		}
	}
}

// withEachInTrouble sets up a bot on all platforms, once for each as the one that will fail.
func withEachInTrouble(t *testing.T, story func(t *testing.T, troubled *rig.Bot, others []*rig.Bot)) {
	if len(rig.Platforms()) == 1 {
		t.Skip("needs several platforms")
	}
	for i, name := range rig.Platforms() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			sides := rig.New(t, rig.OnAll(t)).Sides()
			troubled := sides[i]
			story(t, troubled, slices.Delete(sides, i, i+1))
		})
	}
}

func wantServed(sides []*rig.Bot) {
	for _, side := range sides {
		side.DM(rig.User).Say("run ls").Card().Click("Allow").Want("allowed yes")
	}
}

func TestPlatformsStartWithoutOneThatFails(t *testing.T) {
	t.Parallel()
	for trouble, begin := range map[string]func(*rig.Bot) (end func()){
		"down":          func(b *rig.Bot) func() { return b.Inject(adaptertest.Fault{Failure: adaptertest.Outage}) },
		"silent":        func(b *rig.Bot) func() { return b.Inject(adaptertest.Fault{Failure: adaptertest.Stall}) },
		"misconfigured": func(b *rig.Bot) func() { b.Sim.Revoke(); return nil },
	} {
		t.Run(trouble, func(t *testing.T) {
			t.Parallel()
			withEachInTrouble(t, func(t *testing.T, troubled *rig.Bot, others []*rig.Bot) {
				end := begin(troubled)
				troubled.Start()
				wantServed(others)

				name, report := string(troubled.Sim.Platform()), others[0].DM(rig.Admin).Say("/acp doctor")
				if failures := doctorsFailures(t, troubled); len(failures) != 1 || failures[name] == "" {
					t.Errorf("want only %s to fail, got %q", name, failures)
				}
				report.Want("healthy: no")
				if end != nil {
					end()
					wantServed([]*rig.Bot{troubled})
				}
			})
		})
	}
}

func TestPlatformsDoNotWaitForASlowOne(t *testing.T) {
	t.Parallel()
	withEachInTrouble(t, func(t *testing.T, slow *rig.Bot, others []*rig.Bot) {
		slow.Start()
		lift := slow.Inject(adaptertest.Fault{Failure: adaptertest.Stall, Call: adaptertest.CallSend})
		said := slow.DM(rig.User).Say("hello")
		slow.Sim.Observed().WaitTraffic(t, "a send to hang", func(seen adaptertest.Traffic) bool { return len(seen.Of(adaptertest.CallSend)) > 0 })
		wantServed(others)
		if early := said.Messages(); len(early) > 0 {
			t.Errorf("the platform was not slow: %v", early)
		}
		lift()
		said.WantOnce("echo: hello")
	})
}

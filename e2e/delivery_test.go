package e2e

import (
	"strings"
	"testing"
	"time"

	"github.com/acpbot/acpbot/adapters/adaptertest"
	"github.com/acpbot/acpbot/adapters/telegram/telegramtest"
	"github.com/acpbot/acpbot/e2e/rig"
)

func TestAnswersOutlastPlatformFaultsInOrder(t *testing.T) {
	t.Parallel()
	for _, failure := range []adaptertest.Failure{adaptertest.RateLimit, adaptertest.ServerError, adaptertest.Outage} {
		t.Run(string(failure), func(t *testing.T) {
			t.Parallel()
			bot := rig.Start(t)
			dm := bot.DM(rig.Admin).Spawn()
			bot.Inject(adaptertest.Fault{Failure: failure, RetryAfter: time.Second, Call: adaptertest.CallSend, Times: 2})
			said := dm.Say("one")
			dm.Say("two")
			said.Want("echo: one").After().Want("echo: two")
			said.WantOnce("echo: one")
		})
	}
}

func TestDeletedPreviewIsSentAnew(t *testing.T) {
	t.Parallel()
	bot := rig.Start(t)
	said := bot.Group(rig.Admin).Spawn().Say(`say "Hel"; wait go; say "lo"`)
	said.Want("Hel").Delete()
	bot.WriteFile("go", "")
	said.WantOnce("Hello")
}

func TestRedeliveryRunsNothingButRepetitionDoes(t *testing.T) {
	t.Parallel()
	bot := rig.Start(t)
	dm := bot.DM(rig.Admin)
	dm.Say("yes").Want("echo: yes")
	dm.Say("yes").Want("echo: yes")
	bot.Restart()
	bot.WaitConnected()
	bot.Sim.Redeliver()
	if history := dm.Say("history").Want("history:"); strings.Count(history.Text, "yes") != 2 {
		t.Errorf("want two prompts, got %s", history)
	}
}

func TestAnotherBotIsNoPrompt(t *testing.T) {
	t.Parallel()
	group := rig.Start(t).Group(rig.Admin).Spawn()
	said := group.As(adaptertest.OtherBot).Say("beep")
	group.Say("hello").Want("echo: hello")
	said.WantNo("beep")
}

func TestTelegramStreamsADraftInADM(t *testing.T) {
	t.Parallel()
	bot := rig.Start(t, rig.On(telegramtest.New(t)))
	said := bot.DM(rig.Admin).Spawn().Say(`say "Hel"; wait go; say "lo"`)
	said.WantShown("Hel")
	if messages := said.Messages(); len(messages) > 0 {
		t.Errorf("want only a draft, got %v", messages)
	}
	bot.WriteFile("go", "")
	said.WantOnce("Hello")
}

func TestPacingDrawsNo429(t *testing.T) {
	t.Parallel()
	bot := rig.Start(t, rig.Paced())
	bot.Sim.EnforceRateLimits()
	const script = `tools 20 20ms; chunks 100 "w{n} " 20ms`
	for _, said := range []rig.Said{bot.DM(rig.Admin).Say(script), bot.Forum(rig.Admin).Topic().Mention(script)} {
		said.Want("w1 ", "w100")
		said.Want("Worked for")
	}
	for _, request := range bot.Sim.Observed().Traffic().Requests {
		if request.RateLimited {
			t.Errorf("%s was refused: %s", request.Method, request.Refusal)
		}
	}
}

func TestTelegramPasteIsOnePromptUpToTheLimit(t *testing.T) {
	t.Parallel()
	dm := rig.Start(t, rig.On(telegramtest.New(t))).DM(rig.Admin).Spawn()
	said := dm.Say(strings.Repeat("x", 9000) + " end")
	said.Want(" end")
	said.WantOnce("echo:")
	said = dm.Say(strings.Repeat("x", 1<<20+1000))
	said.Want("limit of 1 MiB")
	said.WantNo("echo:")
}

package e2e

import (
	"strings"
	"testing"

	"github.com/acpbot/acpbot/adapters/telegram/telegramtest"
	"github.com/acpbot/acpbot/e2e/rig"
)

func TestDeletedThreadStaysUnboundAndItsOutputGoesNowhere(t *testing.T) {
	t.Parallel()
	bot := rig.Start(t)
	forum := bot.Forum(rig.User)
	thread := forum.Topic().Spawn("--label", "doomed")
	thread.Say("say early; wait go; say late; edit a.txt").WantShown("early")
	thread.Delete()
	bot.WaitStored()
	bot.WriteFile("go", "")

	dm := bot.DM(rig.User)
	rig.Eventually(t, "the binding to go", func() bool {
		status := dm.Say("/acp status doomed").Want("Key:").Text
		return strings.Contains(status, "Bound: nowhere") && strings.Contains(status, "idle")
	})
	bot.Restart()
	dm.Say("/acp status doomed").Want("Bound: nowhere")
	forum.All().WantSilence()
	bot.WantNoFile("a.txt")
}

func TestUnboundThreadTalksToItsChannelExceptOnTelegram(t *testing.T) {
	t.Parallel()
	channel := rig.Start(t).Forum(rig.User).Spawn()
	channel.Say("in the channel").Want("echo: in the channel")
	before, thread := channel.Now(), channel.Topic()
	if said := thread.Say("history"); channel.Conversation.Platform == "telegram" {
		said.WantSilence()
	} else {
		said.Want("history:", "in the channel")
	}
	before.WantSilence()
}

func TestFileGoesToTheThreadOfItsTurn(t *testing.T) {
	t.Parallel()
	forum := rig.Start(t).Forum(rig.User)
	forum.Topic().Spawn().Say(`repeat 20000 "a few words. "`).File()
	forum.All().WantSilence()
}

func TestTelegramReplyOutsideATopicReachesTheChatsSession(t *testing.T) {
	t.Parallel()
	group := rig.Start(t, rig.On(telegramtest.New(t))).Group(rig.User).Spawn("--bind", "here")
	group.Say("first").Want("echo: first").Reply("second").Want("echo: > echo: first", "second")
	group.Say("/acp@" + telegramtest.BotName + " status").Want("Bound: here")
}

func TestTelegramGroupKeepsItsSessionWhenItIsUpgraded(t *testing.T) {
	t.Parallel()
	sim := telegramtest.New(t)
	group := rig.Start(t, rig.On(sim)).DM(rig.User).In(sim.BasicGroup()).Spawn("--bind", "here")
	group.Say("before").Want("echo: before")
	upgraded := group.In(sim.Migrate(group.Conversation))
	upgraded.Say("history").Want("before")
}

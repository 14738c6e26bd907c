package e2e

import (
	"strings"
	"testing"

	"github.com/acpbot/acpbot/e2e/rig"
)

func TestEveryAnswerAppearsOnceInItsThread(t *testing.T) {
	t.Parallel()
	forum := rig.Start(t).Forum(rig.Admin)
	thread := forum.Say("/acp spawn").Thread()
	thread.All().Want("is ready")
	for _, word := range []string{"one", "two", "three"} {
		thread.Say(word).WantOnce("echo: " + word)
	}
	thread.Say(`say "Hel"; say "lo"`).WantOnce("Hello")
	forum.All().WantNo("echo:")
}

func TestTextAfterTheTurnIsPostedByItself(t *testing.T) {
	t.Parallel()
	bot := rig.Start(t)
	dm := bot.DM(rig.Admin)
	said := dm.Say("say soon; stop; wait go; say build passed")
	said.Want("soon")
	bot.WriteFile("go", "")
	said.Want("build passed")
	dm.Say("next").WantNo("build passed")
}

func TestEachEndingWithoutAnAnswerHasItsNotice(t *testing.T) {
	t.Parallel()
	dm := rig.Start(t).DM(rig.Admin)
	for reason, notice := range map[string]string{
		"end_turn":          "finished without an answer",
		"refusal":           "refused to go on",
		"max_tokens":        "token limit",
		"max_turn_requests": "limit of model requests",
		"cancelled":         "Cancelled.",
	} {
		dm.Say("stop " + reason).WantOnce(notice)
	}
}

func TestProgressIsOneMessageThatShrinks(t *testing.T) {
	t.Parallel()
	bot := rig.Start(t)
	said := bot.DM(rig.Admin).Say("plan +read >write; tools 80; wait go; say done")
	progress := said.Progress().Want("✅ read", "write", "step 80")
	bot.WriteFile("go", "")
	said.Want("done")
	progress.Want("tool calls: 80").WantClosed()
	said.WantOnce("Worked for")
}

func TestFullProgressShowsReasoningAndOutput(t *testing.T) {
	t.Parallel()
	dm := rig.Start(t, rig.Config("progress: full")).DM(rig.Admin)
	dm.Say("think pondering; tool build compiled; wait").Progress().Want("pondering", "compiled")
}

func TestHiddenProgressStillShowsErrors(t *testing.T) {
	t.Parallel()
	said := rig.Start(t, rig.Config(`progress: "off"`)).DM(rig.Admin).Say("think pondering; tool build; fail -32603 broken")
	said.Want("broken")
	said.WantNo("pondering")
	said.WantNo("Work")
}

func TestStopEndsOnlyItsOwnTurn(t *testing.T) {
	t.Parallel()
	dm := rig.Start(t).DM(rig.Admin)
	first := dm.Say("say partial; tool a; wait")
	progress := first.Progress()
	progress.Click("Stop")
	first.Want("Cancelled by").WantClosed()
	if text := first.Messages(); !strings.Contains(text[len(text)-1].Text, "Cancelled by") {
		t.Errorf("the notice is not below the partial answer: %v", text)
	}
	first.Want("partial")
	dm.Say("tool b; wait").Progress()
	progress.Click("Stop").WantToast("That turn is over")
}

func TestOneshotClosesAfterItsTurn(t *testing.T) {
	t.Parallel()
	bot := rig.Start(t)
	dm := bot.DM(rig.Admin).Spawn("--mode", "oneshot")
	processes := bot.Descendants()
	dm.Say("hello").Want("echo: hello")
	bot.WantGone(processes)
	dm.Say("/acp sessions").Want("No sessions")
}

func TestNoticesComeInChinese(t *testing.T) {
	t.Parallel()
	dm := rig.Start(t, rig.Config("language: zh-CN")).DM(rig.Admin)
	dm.Say("stop").Want("没有给出回答")
	said := dm.Say("tool a; wait")
	said.WithButton("停止").Click("停止")
	said.Want("已由", "取消")
}

func TestDemoAgentShowsAPlanAndACard(t *testing.T) {
	t.Parallel()
	said := rig.Start(t).DM(rig.Admin).Spawn("demo").Say("good morning")
	said.Want("demo agent")
	said.Progress().Want("scratch file")
	said.Card().Want("good morning").Click("Allow")
	said.Want("The edit was allowed")
}

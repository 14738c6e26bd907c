package e2e

import (
	"os"
	"testing"
	"time"

	"github.com/acpbot/acpbot/adapters/adaptertest"
	"github.com/acpbot/acpbot/adapters/telegram/telegramtest"
	"github.com/acpbot/acpbot/e2e/rig"
)

func TestInterruptedTurnWaitsForRetryWhileTheQueueRuns(t *testing.T) {
	t.Parallel()
	for name, end := range map[string]func(*rig.Bot){"killed": (*rig.Bot).Kill, "stopped": (*rig.Bot).Stop} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			bot := rig.Start(t)
			dm := bot.DM(rig.Admin).Spawn()
			said := dm.Say("tool a; wait go; say finished")
			progress := said.Progress()
			dm.Say("history").WantReaction()
			end(bot)
			bot.WriteFile("go", "")
			bot.Start()
			notice := said.Want("interrupted").WantReplyTo(said)
			said.Want("history:", "tool a")
			progress.WantClosed()
			notice.Click("Retry").Want("finished")
			notice.Click("Retry").WantToast("no longer open")
		})
	}
}

func TestUndeliveredAnswerSurvivesAKill(t *testing.T) {
	t.Parallel()
	bot := rig.Start(t)
	dm := bot.DM(rig.Admin).Spawn()
	lift := bot.Inject(adaptertest.Fault{Failure: adaptertest.ServerError, Call: adaptertest.CallSend})
	said := dm.Say("precious")
	dm.Say("touch next; wait")
	rig.Eventually(t, "the next turn", func() bool {
		_, err := os.Stat(bot.Path("next"))
		return err == nil
	})
	bot.Kill()
	lift()
	bot.Start()
	said.WantOnce("echo: precious")
}

// Elsewhere messages come from the history, which is not read back to before the binding.
func TestTelegramMessagesFromDowntimeRunUnlessStale(t *testing.T) {
	t.Parallel()
	bot := rig.Start(t, rig.On(telegramtest.New(t)))
	dm := bot.DM(rig.Admin).Spawn()
	bot.Stop()
	said := dm.Post(adaptertest.Post{Text: "old", At: time.Now().Add(-2 * time.Hour)})
	dm.Post(adaptertest.Post{Text: "/acp close", At: time.Now().Add(-6 * time.Minute)})
	dm.Say("fresh")
	bot.Start()
	said.Want("command was not run")
	said.Want("echo: fresh")
	said.WantNo("echo: old")
	said.WithButton("Run").Click("Run").Want("echo: old")
}

func TestResumeKeepsContextAndPostsNoReplay(t *testing.T) {
	t.Parallel()
	for _, flag := range []string{"-load-only", "-replay-late"} {
		t.Run(flag, func(t *testing.T) {
			t.Parallel()
			bot := rig.Start(t, rig.AgentFlags(flag))
			dm := bot.DM(rig.Admin)
			dm.Say("earlier").Want("echo: earlier")
			bot.Restart()
			said := dm.Say("history; cwd")
			said.Want("history:", "earlier", bot.Workspace)
			said.WantNo("echo: earlier")
		})
	}
}

func TestLostContextIsAnnouncedBeforeTheAnswer(t *testing.T) {
	t.Parallel()
	for _, flag := range []string{"-no-load", "-unknown-session=-32002", "-unknown-session=-32603"} {
		t.Run(flag, func(t *testing.T) {
			t.Parallel()
			bot := rig.Start(t, rig.AgentFlags(flag))
			dm := bot.DM(rig.Admin)
			dm.Say("earlier").Want("echo: earlier")
			bot.Restart()
			dm.Say("later").Want("starts afresh").After().Want("echo: later")
		})
	}
}

func TestResumeThatTimesOutKeepsTheContext(t *testing.T) {
	t.Parallel()
	gate := t.TempDir() + "/gate"
	bot := rig.Start(t, rig.AgentFlags("-wait", "session/resume="+gate), rig.Agent(rig.Scripted, "start_timeout: 3s"))
	dm := bot.DM(rig.Admin)
	dm.Say("earlier").Want("echo: earlier")
	bot.Restart()
	said := dm.Say("history")
	notice := said.Want("did not answer")
	said.WantNo("history:")
	bot.WriteFile(gate, "")
	notice.Click("Retry").Want("history:", "earlier")
}

func TestIdleSessionIsSuspendedWithItsTreeAndResumes(t *testing.T) {
	t.Parallel()
	bot := rig.Start(t, rig.Config("idle_timeout: 1s"))
	dm := bot.DM(rig.Admin)
	dm.Say("grandchild; tool a; wait go").Progress()
	processes := bot.Descendants()
	bot.WriteFile("go", "")
	bot.WantGone(processes)
	dm.Say("history").Want("history:", "grandchild")
}

func TestNoHarnessProcessIsLeftBehind(t *testing.T) {
	t.Parallel()
	for name, end := range map[string]func(*rig.Bot){
		"close":    func(bot *rig.Bot) { bot.DM(rig.Admin).Say("/acp close") },
		"shutdown": (*rig.Bot).Stop,
		"kill":     (*rig.Bot).Kill,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			bot := rig.Start(t, rig.AgentFlags("-linger"))
			bot.DM(rig.Admin).Say("grandchild; tool a; wait").Progress()
			processes := bot.Descendants()
			end(bot)
			bot.WantGone(processes)
		})
	}
}

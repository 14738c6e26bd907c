package e2e

import (
	"testing"

	"github.com/acpbot/acpbot/e2e/rig"
)

func TestWorkerShowsDiffsAndServesTools(t *testing.T) {
	t.Parallel()
	bot := startFleet(t, approveAll, rig.WithWorker("alpha", rig.WithGit(t), rig.AgentFlags("-mcp-http")))
	w := bot.Worker("alpha")
	w.WriteFile("a.txt", "old\n")
	w.Commit(".")
	dm := bot.DM(rig.User).Spawn("--host alpha")
	changeFile(dm, "a.txt", "new\n").Click("Diff").Want("-old\n+new")
	if file := dm.Say(sendFileStep("a.txt")).File().File; string(file.Data) != "new\n" {
		t.Errorf("the chat got %q", file.Data)
	}
	dm.Say(`edit .env "KEY=hunter2"; `+sendFileStep(".env")).Want("error:", "context.exclude")
	dm.Say("/acp diff").Want(".env", "withheld")
	dm.All().WantNo("hunter2")
}

func TestWorkerKeepsToItsOwnLimitOfSessions(t *testing.T) {
	t.Parallel()
	bot, _ := startWithWorker(t, rig.Config("max_sessions: 1"))
	busy := bot.DM(rig.User).Spawn("--host alpha")
	busy.Say("say busy; wait").WantShown("busy")
	waiting := bot.DM(rig.SecondUser).Say("/acp spawn --host alpha")
	waiting.WantShown("busy")
	bot.DM(rig.Admin).Spawn("--host local")
	waiting.WantNo("is ready")
	busy.Say("/acp cancel")
	waiting.Want("is ready")
}

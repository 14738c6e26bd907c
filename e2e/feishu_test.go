package e2e

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/acpbot/acpbot/adapters/feishu/feishutest"
	"github.com/acpbot/acpbot/e2e/rig"
)

func TestFeishuAnswerOutlivesItsStreamAndItsToken(t *testing.T) {
	t.Parallel()
	sim := feishutest.New(t)
	bot := rig.Start(t, rig.On(sim))
	said := bot.DM(rig.Admin).Spawn().Say(`say "first "; wait go; say "second"; wait`)
	first := said.Want("first")
	if sim.Streaming() != 1 {
		t.Fatal("the answer does not stream")
	}
	sim.ExpireStreams()
	sim.ExpireToken()
	if err := os.WriteFile(filepath.Join(bot.Workspace, "go"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	if said.Want("first second").Ref == first.Ref {
		t.Error("the expired card was updated")
	}
	said.WantOnce("first")
}

func TestFeishuMessageRedeliveredAfterARestartIsOnePrompt(t *testing.T) {
	t.Parallel()
	sim := feishutest.New(t)
	bot := rig.Start(t, rig.On(sim))
	dm := bot.DM(rig.Admin).Spawn()
	said := dm.Say(`say "only once"`)
	said.Want("only once")
	bot.Restart()
	sim.Redeliver()
	dm.Say(`say "later"`).Want("later")
	said.WantOnce("only once")
}

func TestFeishuMessageThatIsNeverDeliveredComesFromTheHistory(t *testing.T) {
	t.Parallel()
	sim := feishutest.New(t)
	bot := rig.Start(t, rig.On(sim))
	topic := bot.Forum(rig.Admin).Topic().Spawn()
	bot.Stop()
	said := topic.Say(`say "caught up"`)
	sim.DropPending()
	bot.Start()
	said.Want("caught up")
}

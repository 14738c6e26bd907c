package e2e

import (
	"testing"

	"github.com/acpbot/acpbot/adapters/adaptertest"
	"github.com/acpbot/acpbot/e2e/rig"
)

func TestSlackSessionFromASlashCommandIsControlledByMention(t *testing.T) {
	t.Parallel()
	bot := rig.Start(t, rig.On(rig.Simulate(t, "slack")))
	thread := bot.Forum(rig.User).Post(adaptertest.Post{Text: "/acp spawn", Slash: true}).Thread()
	thread.All().Want("is ready")
	thread.Mention("hello").WantOnce("echo: hello")
	thread.Mention("acp status").Want("Key:")
}

func TestSlackShowsNothingOfAStrangersSlashCommand(t *testing.T) {
	t.Parallel()
	forum := rig.Start(t, rig.On(rig.Simulate(t, "slack"))).Forum(rig.Stranger)
	for _, line := range []string{"/acp spawn", "/acp doctor"} {
		forum.Post(adaptertest.Post{Text: line, Slash: true}).WantSilence()
	}
}

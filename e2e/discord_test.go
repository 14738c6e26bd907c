package e2e

import (
	"strings"
	"testing"
	"time"

	"github.com/acpbot/acpbot/adapters/adaptertest"
	"github.com/acpbot/acpbot/adapters/discord/discordtest"
	"github.com/acpbot/acpbot/e2e/rig"
)

func TestDiscordSessionIsControlledBySlashCommands(t *testing.T) {
	t.Parallel()
	bot := rig.Start(t, rig.On(discordtest.New(t)))
	thread := bot.Forum(rig.User).Slash("/acp spawn").Thread()
	thread.All().Want("is ready")
	thread.Say("hello").WantOnce("echo: hello")
	thread.Slash("/acp status").Want("Key:")
}

func TestDiscordShowsNothingOfAStrangersSlashCommand(t *testing.T) {
	t.Parallel()
	rig.Start(t, rig.On(discordtest.New(t))).Forum(rig.Stranger).Slash("/acp spawn").WantSilence()
}

func TestDiscordBindsADirectMessageItself(t *testing.T) {
	t.Parallel()
	dm := rig.Start(t, rig.On(discordtest.New(t))).DM(rig.User)
	dm.Slash("/acp spawn").Want("is ready")
	dm.Say("hello").WantOnce("echo: hello")
}

func TestDiscordCompletesAnAgentsName(t *testing.T) {
	t.Parallel()
	sim := discordtest.New(t)
	bot := rig.Start(t, rig.On(sim))
	bot.WaitConnected()
	dm := bot.DM(rig.User)
	typed := sim.Complete(rig.User, dm.Conversation, "/acp spawn "+rig.Scripted[:2])
	dm.Wait("the agent's name", func(seen adaptertest.Chat) bool { return strings.Contains(seen.Toasts[typed], rig.Scripted) })
}

func TestDiscordAnswersInAForumsPost(t *testing.T) {
	t.Parallel()
	sim := discordtest.New(t)
	post := rig.Start(t, rig.On(sim)).Forum(rig.User).In(sim.ForumChannel()).Topic()
	post.Slash("/acp spawn").Want("is ready")
	post.Say("hello").WantOnce("echo: hello")
}

func TestDiscordClosesACardInAnArchivedThread(t *testing.T) {
	t.Parallel()
	sim := discordtest.New(t)
	thread := rig.Start(t, rig.On(sim)).Forum(rig.User).Topic().Spawn()
	card := thread.Say("edit a.txt").Card()
	sim.Archive(thread.Conversation, false)
	card.Click("Allow").Want("allowed yes")
	card.WantClosed()
}

func TestDiscordResumesWithoutIdentifying(t *testing.T) {
	t.Parallel()
	sim := discordtest.New(t)
	dm := rig.Start(t, rig.On(sim)).DM(rig.User).Spawn()
	for name, interrupt := range map[string]func(){"dropped": sim.Drop, "asked": sim.AskToReconnect} {
		before := sim.Counts().Resumes
		interrupt()
		dm.Say(name).WantOnce("echo: " + name)
		rig.Eventually(t, "a resume", func() bool { return sim.Counts().Resumes > before })
	}
	if got := sim.Counts().Identifies; got != 1 {
		t.Errorf("the bot identified %d times, want once", got)
	}
}

func TestDiscordLosesNothingToARefusedResume(t *testing.T) {
	t.Parallel()
	sim := discordtest.New(t)
	dm := rig.Start(t, rig.On(sim)).DM(rig.User).Spawn()
	sim.RefuseResumes()
	sim.Drop()
	dm.Say("meanwhile").WantOnce("echo: meanwhile")
}

func TestDiscordLeavesAConnectionThatAnswersNoHeartbeat(t *testing.T) {
	t.Parallel()
	sim := discordtest.New(t)
	sim.SetHeartbeat(500 * time.Millisecond)
	dm := rig.Start(t, rig.On(sim)).DM(rig.User).Spawn()
	before := sim.Counts().Resumes
	sim.IgnoreHeartbeats(true)
	rig.Eventually(t, "a resume", func() bool { return sim.Counts().Resumes > before })
	sim.IgnoreHeartbeats(false)
	dm.Say("hello").WantOnce("echo: hello")
}

func TestDiscordDoctorNamesTheMissingIntent(t *testing.T) {
	t.Parallel()
	sim := discordtest.New(t)
	sim.DisableContentIntent()
	if got := doctorsFailures(t, rig.New(t, rig.On(sim)))["discord"]; !strings.Contains(strings.ToLower(got), "message content") {
		t.Errorf("the doctor says %q, want the intent's name", got)
	}
}

func TestDiscordRoleMakesAUserAlsoInTheHistory(t *testing.T) {
	t.Parallel()
	sim := discordtest.New(t)
	bot := rig.Start(t, rig.On(sim), rig.Section("roles: ['"+sim.Role("developers", "member")+"']"))
	thread := bot.Forum("member").Topic().Spawn()
	thread.As(rig.Stranger).Say("no role").WantSilence()
	bot.Stop()
	missed := thread.Say("meanwhile")
	bot.Start()
	missed.WantOnce("echo: meanwhile")
}

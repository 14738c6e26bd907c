package e2e

import (
	"os"
	"testing"
	"time"

	"github.com/acpbot/acpbot/adapters/adaptertest"
	"github.com/acpbot/acpbot/adapters/slack/slacktest"
	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/e2e/rig"
)

// stallDownload sends a file, and returns once the bot waits for its content.
func stallDownload(c rig.Chat) (said rig.Said, lift func()) {
	lift = c.Bot.Inject(adaptertest.Fault{Failure: adaptertest.Stall, Call: adaptertest.CallDownload})
	said = c.Send("see this", notesUpload)
	c.Bot.WaitStored()
	return said, lift
}

func TestUrgentCommandsPassADownloadAndPromptsDoNot(t *testing.T) {
	t.Parallel()
	dm := rig.Start(t).DM(rig.User).Spawn()
	question := dm.Say("choose Which? this that; run ls; wait").WithButton("this")
	said, lift := stallDownload(dm)
	dm.Say("/acp status").Want("Queue: 0")
	dm.Say("later")
	card := dm.Say("/acp answer " + requestOn(question) + " this").Card()
	dm.Say("/acp approve " + requestOn(card)).Want("Allowed.")
	dm.Say("/acp cancel").Want("Cancelled by")
	lift()
	said.Want("echo: see this").After().Want("echo: later")
}

func TestMessageOutlivesAStopDuringItsDownload(t *testing.T) {
	t.Parallel()
	bot := rig.Start(t)
	dm := bot.DM(rig.User).Spawn()
	said, lift := stallDownload(dm)
	dm.Say("/acp status").Want("Queue: 0")
	bot.Stop()
	lift()
	bot.Start()
	wantLinked(t, onlyPrompt(t, dm, "text", "resource_link")[1], notesUpload.Data)
	said.WantNo("not passed on")
}

func TestSteerThatWasNotTakenStaysOutOfAFreshContext(t *testing.T) {
	t.Parallel()
	dm := rig.Start(t, rig.AgentFlags("-steering", "-hang", "_session/steering")).DM(rig.User).Spawn()
	occupy(t, dm, "wait")
	steer := dm.Say("/acp steer go left")
	steer.Want("Passed on")
	dm.Say("/acp new").Want("fresh context")
	steer.Want("discarded").WantReplyTo(steer)
	dm.Say("history").Want("history:")
	steer.WantNo("go left")
}

func TestSlackStalePromptOffersToReplaceWhatItsThreadHasGot(t *testing.T) {
	t.Parallel()
	forum := rig.Start(t, rig.On(slacktest.New(t))).Forum(rig.User)
	stale := forum.Post(adaptertest.Post{Text: "hello", Mention: adaptertest.Bot, At: time.Now().Add(-2 * time.Hour)})
	offer := stale.WithButton("Run")
	where := forum.Conversation
	where.Thread = chat.ThreadID(stale.Ref.ID)
	thread := forum.In(where).Spawn()
	offer.Click("Run").WithButton("Replace").Click("Replace")
	thread.All().Want("echo: hello")
}

func TestCardIsRetiredWhenItsHarnessDies(t *testing.T) {
	t.Parallel()
	bot := rig.Start(t)
	said := bot.DM(rig.User).Say("edit a.txt")
	card, processes := said.Card(), bot.Descendants()
	harness, err := os.FindProcess(processes[len(processes)-1].PID)
	if err != nil || harness.Kill() != nil {
		t.Fatalf("the harness was not killed (error: %v)", err)
	}
	card.WantClosed().Click("Allow").WantToast("no longer open")
	said.WithButton("Retry")
	said.Chat.Say("/acp status").Want("Last error")
}

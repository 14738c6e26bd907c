package e2e

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/acpbot/acpbot/acpclient/acptest"
	"github.com/acpbot/acpbot/e2e/rig"
)

// sayVerdict answers "verdict", without that word showing where the task is quoted.
const sayVerdict = "say ver; say dict"

type spawnArgs struct {
	Task    string `json:"task"`
	Agent   string `json:"agentId,omitempty"`
	Mode    string `json:"mode,omitempty"`
	Thread  bool   `json:"thread,omitempty"`
	Dir     string `json:"cwd,omitempty"`
	Label   string `json:"label,omitempty"`
	Model   string `json:"model,omitempty"`
	Resume  string `json:"resumeSessionId,omitempty"`
	Runtime string `json:"runtime,omitempty"`
}

func (a spawnArgs) step() string { return toolStep("sessions_spawn", a) }

func sendStep(session, message string) string {
	return toolStep("sessions_send", map[string]string{"session": session, "message": message})
}

func cancelStep(session string) string {
	return toolStep("sessions_cancel", map[string]string{"session": session})
}

// scriptedAs adds a scripted agent under another name.
func scriptedAs(t *testing.T, name string, flags ...string) rig.Option {
	t.Helper()
	return rig.Agent(name, fmt.Sprintf("command: [%q, %s]", rig.ScriptedAgent(t), strings.Join(append(flags, "-mcp-http"), ", ")))
}

// startDelegating starts a bot whose agents, scripted and other, have the tools for tasks.
func startDelegating(t *testing.T, options ...rig.Option) *rig.Bot {
	t.Helper()
	base := []rig.Option{rig.AgentFlags("-mcp-http"), rig.Config("tools: [chat, sessions]"), scriptedAs(t, "other")}
	return rig.Start(t, append(base, options...)...)
}

// handedOn waits for the notice of a task, and returns its ID.
func handedOn(in rig.Span) string {
	return regexp.MustCompile(`Task (\w+) for`).FindStringSubmatch(in.Want("🧵 Task").Text)[1]
}

// wantToldOnce lets a parent's queue drain, and checks that the agent scripted was prompted with a text once.
func wantToldOnce(t *testing.T, parent rig.Chat, text string) {
	t.Helper()
	parent.Say("still there?").Want("still there?")
	wantPromptedOnce(t, parent.Bot, text)
}

func promptsOf(t *testing.T, traceFile string) (prompts [][]promptBlock) {
	t.Helper()
	for _, m := range acptest.ReadTrace(t, traceFile) {
		var params struct{ Prompt []promptBlock }
		if m.Method == "session/prompt" && json.Unmarshal(m.Params, &params) == nil {
			prompts = append(prompts, params.Prompt)
		}
	}
	return prompts
}

func wantPromptedOnce(t *testing.T, bot *rig.Bot, text string) {
	t.Helper()
	n := 0
	for _, blocks := range promptsOf(t, bot.TraceFile) {
		n += strings.Count(blocks[0].Text, text)
	}
	if n != 1 {
		t.Errorf("the agent was told %q %d times, want once", text, n)
	}
}

func TestTaskAsksAndReportsInItsParentsConversation(t *testing.T) {
	t.Parallel()
	const task = "edit a.txt; " + sayVerdict
	for name, ask := range map[string]string{"by hand": "/acp task other " + task, "by tool": spawnArgs{Task: task, Agent: "other"}.step()} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dm := startDelegating(t).DM(rig.User).Spawn()
			said := dm.Say(ask)
			card := said.Card().Want("other", "a.txt")
			dm.Say("meanwhile").Want("echo: meanwhile")
			card.Click("Allow")
			said.Want("other is done", "verdict")
			said.Want("echo:", "task-result", "verdict")
			wantToldOnce(t, dm, "verdict")
			said.WantOnce("is done")
			said.Want("🧵 Task").WantClosed()
			dm.Bot.WantFile("a.txt", "edited\n")
		})
	}
}

func TestTaskNeedsNoParentAndBindsNothing(t *testing.T) {
	t.Parallel()
	group := rig.Start(t).Group(rig.User)
	group.Say("/acp tasks").Want("no tasks")
	group.Say("/acp task scripted --model large option model").Want("is done", "large")
	group.Say("/acp tasks").Want("is done", "option model")
	wantUnbound(group)

	notice := group.Say("/acp task scripted wait").WithButton("Cancel")
	notice.As(rig.SecondUser).Click("Cancel").WantToast("Only the session's owner")
	notice.As(rig.Admin).Click("Cancel").Want("was cancelled")
}

func TestTaskTakesAModelAndTheRuntimeACP(t *testing.T) {
	t.Parallel()
	startDelegating(t).DM(rig.User).Say(spawnArgs{Task: "option model", Model: "large", Runtime: "acp"}.step()).Want("is done", "large")
}

func TestTaskGoesOnAfterANote(t *testing.T) {
	t.Parallel()
	dm := startDelegating(t).DM(rig.User).Spawn()
	said := dm.Say("/acp task other edit a.txt")
	said.Card().Click(denyWithNote).Submit(sayVerdict)
	said.Want("is done", "verdict")
	said.Want("echo:", "verdict")
	wantToldOnce(t, dm, "<task-result")
	said.WantOnce("is done")
}

func TestTaskResultWaitsForABusyParent(t *testing.T) {
	t.Parallel()
	dm := startDelegating(t).DM(rig.User)
	said := dm.Say(spawnArgs{Task: sayVerdict}.step() + "wait go; say over")
	said.Want("is done", "verdict")
	said.WantNo("task-result")
	dm.Bot.WriteFile("go", "")
	said.Want("echo:", "verdict")
	wantToldOnce(t, dm, "verdict")
}

func TestTaskResultWakesASuspendedParent(t *testing.T) {
	t.Parallel()
	bot := startDelegating(t)
	dm := bot.DM(rig.User)
	dm.Say("earlier").Want("echo: earlier")
	bot.Restart()
	dm.Say("/acp task other "+sayVerdict).Want("echo:", "verdict")
	wantToldOnce(t, dm, "verdict")
	dm.Say("history").Want("history:", "earlier")
}

func TestTaskKeepsAOneshotParentOpen(t *testing.T) {
	t.Parallel()
	bot := startDelegating(t)
	dm := bot.DM(rig.User)
	said := dm.Say("/acp spawn --mode oneshot -- " + spawnArgs{Task: "wait go; " + sayVerdict}.step())
	said.Want("result: Task")
	bot.WriteFile("go", "")
	said.Want("echo:", "verdict")
	wantPromptedOnce(t, bot, "verdict")
}

func TestTasksAreCancelledByWhoeverCouldStopTheParent(t *testing.T) {
	t.Parallel()
	group := startDelegating(t).Group(rig.User).Spawn()
	for _, person := range []rig.Person{rig.User, rig.SecondUser} {
		said := group.Say("/acp task other wait")
		id := handedOn(said.Span)
		list := group.Say("/acp tasks").Want(id, "is running")
		list.As(rig.Stranger).Click("Cancel " + id).WantToast("not permitted")
		group.Bot.DM(rig.SecondUser).Say("/acp tasks --cancel " + id).Want("Only the session's owner")
		list.As(person).Click("Cancel "+id).Want(id, "was cancelled")
		list.Click("Cancel " + id).WantToast("has ended")
	}
	group.Say("/acp tasks --cancel nothing").Want("no task", "nothing")
	group.Say("next").Want("echo:", "cancelled", "next")
}

func TestTaskSessionTakesMoreWork(t *testing.T) {
	t.Parallel()
	dm := startDelegating(t).DM(rig.User)
	dm.Say(spawnArgs{Task: "remember tea", Mode: "session", Label: "aide"}.step()).Want("echo:", "task-result")
	dm.Say(sendStep("aide", "history")).Want("is done", "history:", "remember tea")
	dm.Say(sendStep("nobody", "hi")).Want("error:", "nobody")
	dm.Say("call sessions_list").Want("result:", "remember tea", "open as aide")
	dm.Say(spawnArgs{Task: "history", Resume: "aide"}.step()).Want("error:", "still open")

	said := dm.Say(sendStep("aide", "wait"))
	id := handedOn(said.Span)
	dm.Say(cancelStep(id)).Want(id, "was cancelled")
	dm.Say("flush").Want("echo:", "flush") // it carries the news of the cancel
	dm.Say(cancelStep("aide")).Want("result: Closed")
	dm.Say(sendStep("aide", "more")).Want("error:", "no further tasks")
	dm.Say(spawnArgs{Task: "history", Resume: "aide"}.step()).Want("is done", "history:", "remember tea")
}

func TestTaskSessionGetsAThread(t *testing.T) {
	t.Parallel()
	forum := startDelegating(t).Forum(rig.User).Spawn()
	said := forum.Say(spawnArgs{Task: "edit a.txt; " + sayVerdict, Mode: "session", Thread: true}.step())
	thread := said.Thread()
	thread.All().Card().Click("Allow")
	said.Want("is done", "verdict")
	said.Want("echo:", "verdict")
	thread.Say("history").Want("history:", "edit a.txt")
	wantToldOnce(t, forum, "verdict")
}

func TestTaskPostsToItsParentsConversation(t *testing.T) {
	t.Parallel()
	bot := startDelegating(t)
	bot.WriteFile("a.txt", "text")
	said := bot.DM(rig.User).Say(spawnArgs{Task: sendFileStep("a.txt")}.step())
	if name := said.File().File.Name; name != "a.txt" {
		t.Errorf("the chat got %s", name)
	}
}

func TestTaskFromTheCommandLine(t *testing.T) {
	t.Parallel()
	sh := shellWithSession(t)
	sh.script("task", "scripted", "--session", "work", "wait").exits(exitOK, "is running", "acpbot export")
	id := regexp.MustCompile(`Task \W?(\w+)`).FindStringSubmatch(sh.script("tasks", "work").exits(exitOK, "is running"))[1]
	sh.script("tasks", "--cancel", id).exits(exitOK, "was cancelled")

	sh.script("task", "scripted", "--session", "work", sayVerdict).exits(exitOK)
	rig.Eventually(t, "the parent to hear the result", func() bool {
		return strings.Contains(sh.script("export", "work").exits(exitOK), "verdict")
	})
	wantRefusal(t, sh.Run("task", "nobody", "hello"), "nobody")
}

func TestTaskCancelledDuringATurnIsStillToldOf(t *testing.T) {
	t.Parallel()
	dm := startDelegating(t, rig.AgentFlags("-delay", "session/prompt=1s")).DM(rig.User).Spawn()
	first := handedOn(dm.Say("/acp task other wait").Span)
	second := handedOn(dm.Say("/acp task other wait").Span)
	dm.Say("/acp tasks --cancel " + first).Want("was cancelled")
	said := dm.Say("slow")
	dm.Say("/acp tasks --cancel " + second).Want("was cancelled")
	said.Want("echo:", "slow")
	wantToldOnce(t, dm, first)
	wantPromptedOnce(t, dm.Bot, second)
}

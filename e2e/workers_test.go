package e2e

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/acpbot/acpbot/adapters/adaptertest"
	"github.com/acpbot/acpbot/e2e/rig"
	"github.com/acpbot/acpbot/internal/event"
	"github.com/acpbot/acpbot/internal/gateway/api"
)

// startWithWorker starts a bot, and the worker alpha with these options.
func startWithWorker(tb testing.TB, options ...rig.Option) (*rig.Bot, *rig.Worker) {
	tb.Helper()
	bot := startFleet(tb, rig.WithWorker("alpha", options...))
	return bot, bot.Worker("alpha")
}

// startFleet starts a bot and its workers.
func startFleet(tb testing.TB, options ...rig.Option) *rig.Bot {
	tb.Helper()
	bot := rig.Start(tb, options...)
	waitForWorkers(tb, bot)
	return bot
}

func waitForWorkers(tb testing.TB, bot *rig.Bot) {
	tb.Helper()
	rig.Eventually(tb, "the workers to be online", func() bool {
		return len(slices.DeleteFunc(listedWorkers(tb, bot), func(w api.Worker) bool { return !w.Online })) == len(bot.Workers())
	})
}

func listedWorkers(tb testing.TB, bot *rig.Bot) []api.Worker {
	tb.Helper()
	workers, err := bot.Client(event.Terminal).Workers(tb.Context())
	if err != nil {
		tb.Fatal(err)
	}
	return workers
}

// admitting makes a worker admit only one person.
func admitting(sim adaptertest.Simulator, p rig.Person) rig.Option {
	return rig.Config(fmt.Sprintf(`worker: {users: ["%s:%s"]}`, sim.Platform(), sim.UserID(p)))
}

// wantPlaced spawns in a new group, and checks which worker the session got.
func wantPlaced(bot *rig.Bot, p rig.Person, args string, w *rig.Worker) {
	group := bot.Group(p)
	group.Mention("/acp spawn --bind here "+args).Want("is ready", "runs on the worker", w.Name)
}

func TestWorkerRunsASessionInItsOwnWorkspace(t *testing.T) {
	t.Parallel()
	bot, w := startWithWorker(t)
	dm := bot.DM(rig.User).Spawn("--host", w.Name)
	dm.Say("cwd").Want(w.Workspace)
	dm.Say("/acp status").Want("runs on the worker", w.Name)

	turn := dm.Say("say Looking; wait go; edit a.txt")
	turn.WantShown("Looking")
	w.WriteFile("go", "")
	turn.Card().Want("a.txt").Click("Allow")
	turn.Want("allowed yes")
	w.WantFile("a.txt", "edited\n")
	bot.WantNoFile("a.txt")
	if harnesses := bot.Descendants(); len(harnesses) > 0 {
		t.Errorf("the bot's own machine runs %v", harnesses)
	}

	dm.Say("/acp close").Want("is closed")
	dm.Spawn("--host local").Say("cwd").Want(bot.Workspace)
	bot.DM(rig.Admin).Say("/acp spawn --host alhpa").Want("There is no worker", "any, local, alpha")
}

// largeUpload is text that no single message of NATS can hold.
func largeUpload() adaptertest.Upload {
	var text bytes.Buffer
	for n := 0; text.Len() < 3<<20; n++ {
		fmt.Fprintln(&text, "line", n)
	}
	return adaptertest.Upload{Name: "large.log", MIME: "text/plain", Data: text.Bytes()}
}

func TestWorkerTakesAndSendsLargeFiles(t *testing.T) {
	t.Parallel()
	bot, w := startWithWorker(t)
	dm, upload := bot.DM(rig.User).Spawn("--host", w.Name), largeUpload()
	dm.Send("keep this", upload).Want("echo: keep this")
	blocks := promptsOf(t, w.TraceFile)[0]
	if path := wantLinked(t, blocks[len(blocks)-1], upload.Data); !strings.HasPrefix(path, w.Home) {
		t.Errorf("%s is not on the worker", path)
	}

	w.WriteFile("out.log", string(upload.Data))
	if got := dm.Say("/acp get out.log").File().File; !bytes.Equal(got.Data, upload.Data) {
		t.Errorf("got %d bytes, want %d", len(got.Data), len(upload.Data))
	}
}

func TestWorkerIsNamedByAnAgentOrAStandingBinding(t *testing.T) {
	t.Parallel()
	bot := rig.New(t, rig.Config("agents: {Far: {host: alpha}}"), rig.WithWorker("alpha", scriptedAs(t, "Far")), rig.WithWorker("beta"))
	channel := bot.Forum(rig.User)
	standIn(channel, "host: beta, cwd: shop")
	alpha, beta := bot.Worker("alpha"), bot.Worker("beta")
	beta.WriteFile("shop/a.txt", "")
	alpha.Start()
	beta.Start()
	bot.Start()
	waitForWorkers(t, bot)

	bot.DM(rig.User).Spawn("far").Say("cwd").Want(alpha.Workspace)
	channel.Say("cwd").Want(beta.Path("shop"))
}

func TestWorkerAnyIsTheLeastLoadedThatFits(t *testing.T) {
	t.Parallel()
	sim := rig.Simulate(t, rig.DefaultPlatform())
	bot := startFleet(t, rig.On(sim),
		rig.WithWorker("alpha"),
		rig.WithWorker("beta", scriptedAs(t, "rare"), admitting(sim, rig.User)),
		rig.WithWorker("gamma", rig.Config("projects: {shop: ~/work}")))
	alpha, beta, gamma := bot.Worker("alpha"), bot.Worker("beta"), bot.Worker("gamma")

	for _, w := range []*rig.Worker{alpha, beta, gamma} {
		wantPlaced(bot, rig.User, "--host any", w)
	}
	wantPlaced(bot, rig.User, "--host any --cwd shop", gamma)
	wantPlaced(bot, rig.User, "--host any", alpha)
	wantPlaced(bot, rig.SecondUser, "--host any", alpha) // beta has the fewest, but is not theirs
	wantPlaced(bot, rig.User, "--host any", beta)
	wantPlaced(bot, rig.User, "rare --host any", beta)
	bot.DM(rig.User).Say("/acp spawn rare --host any --cwd shop").Want("No worker can take", "alpha", "beta", "gamma")
}

func TestWorkerKeepsToItsOwnUsersAgentsAndWorkspaces(t *testing.T) {
	t.Parallel()
	sim := rig.Simulate(t, rig.DefaultPlatform())
	bot := startFleet(t, rig.On(sim), scriptedAs(t, "homely"), rig.WithWorker("alpha", admitting(sim, rig.User)))
	w := bot.Worker("alpha")

	bot.DM(rig.Admin).Say("/acp spawn --host alpha").Want("does not list", "worker.users")
	dm := bot.DM(rig.User)
	dm.Say("/acp spawn homely --host alpha").Want("alpha", "no agent", "homely")
	dm.Say("/acp spawn --host alpha --cwd "+bot.Workspace).Want("alpha", "outside the workspaces")

	topic := bot.Forum(rig.User).Topic().Spawn("--host alpha")
	topic.Say("/acp cwd " + w.Home).Want("outside the workspaces")
	topic.As(rig.SecondUser).Say("touch intruder").Want("does not list")
	card := topic.Say("edit a.txt").Card()
	card.As(rig.Admin).Click("Allow").WantToast("does not list")
	card.Click("Deny").Want("denied no")
	w.WantNoFile("intruder")
	w.WantNoFile("a.txt")
}

func TestWorkerIsDrainedUntilResumed(t *testing.T) {
	t.Parallel()
	bot := startFleet(t, rig.WithWorker("alpha"), rig.WithWorker("beta"))
	alpha, beta := bot.Worker("alpha"), bot.Worker("beta")
	admin, dm := bot.DM(rig.Admin), bot.DM(rig.User).Spawn("--host alpha")
	dm.Say("/acp workers drain alpha").Want("admin")
	admin.Say("/acp workers drain").Want("/acp workers drain NAME")
	admin.Say("/acp workers drain delta").Want("There is no worker", "alpha, beta")
	admin.Say("/acp workers drain alpha").Want("takes no new sessions")
	bot.Restart()
	waitForWorkers(t, bot)

	dm.Say("/acp workers").Want("alpha", "drained", "beta", "online")
	dm.Say("cwd").Want(alpha.Workspace)
	admin.Say("/acp spawn --host alpha").Want("drained")
	for range 2 {
		wantPlaced(bot, rig.User, "--host any", beta)
	}
	admin.Say("/acp workers resume alpha").Want("new sessions again")
	wantPlaced(bot, rig.User, "--host any", alpha)
}

func TestWorkerShowsInDoctorAndTheAPI(t *testing.T) {
	t.Parallel()
	bot, w := startWithWorker(t, rig.Config("max_sessions: 7"))
	dm := bot.DM(rig.Admin).Spawn("--host", w.Name)
	dm.Say("/acp workers").Want("alpha", "online", "1 of 7", rig.Scripted)
	dm.Say("/acp doctor").Want("nats", "worker alpha", "online with acpbot")
	if got := listedWorkers(t, bot); len(got) != 1 || got[0].Name != w.Name || !got[0].Online || got[0].Sessions != 1 || got[0].MaxSessions != 7 {
		t.Errorf("got %+v", got)
	}

	w.Stop()
	rig.Eventually(t, "the worker to be missed", func() bool { return !listedWorkers(t, bot)[0].Online })
	dm.Say("/acp status").Want("alpha", "out of reach")
	dm.Say("/acp doctor").Want("worker alpha", "out of reach")
	bot.DM(rig.User).Say("/acp spawn --host alpha").Want("out of reach")
}

func TestWorkerRunsItsSessionsTasks(t *testing.T) {
	t.Parallel()
	bot := startFleet(t, rig.Config("tools: [chat, sessions]"),
		rig.WithWorker("alpha", rig.AgentFlags("-mcp-http"), scriptedAs(t, "other")), rig.WithWorker("beta"))
	alpha, beta := bot.Worker("alpha"), bot.Worker("beta")
	dm := bot.DM(rig.User).Spawn("--host alpha")

	said := dm.Say(spawnArgs{Task: "edit a.txt; " + sayVerdict, Agent: "other"}.step())
	said.Card().Want("other", "a.txt").Click("Allow")
	said.Want("echo:", "task-result", "verdict")
	alpha.WantFile("a.txt", "edited\n")

	dm.Say("/acp task other cwd").Want("is done", alpha.Workspace)
	dm.Say("/acp task scripted --host beta cwd").Want("is done", beta.Workspace)
}

func TestWorkerUndoesAndMergesInItsOwnRepository(t *testing.T) {
	t.Parallel()
	bot := startFleet(t, approveAll, rig.WithWorker("alpha", rig.WithGit(t)))
	w := bot.Worker("alpha")
	w.WriteFile("a.txt", "old\n")
	w.Commit(".")
	dm := bot.DM(rig.User).Spawn("--host alpha --worktree")

	changeFile(dm, "a.txt", "new\n")
	confirmUndo(changeFile(dm, "b.txt", "mistake\n").Click("Undo").Span)
	w.WantFile("a.txt", "old\n")
	dm.Say("/acp merge").Want("Merged")
	w.WantFile("a.txt", "new\n")
	w.WantNoFile("b.txt")
	dm.Say("/acp close").Want("is closed")
	rig.Eventually(t, "the worktree's branch to go", func() bool { return w.Git(".", "branch") == "* main" })
}

func TestWorkersAreAbsentWithoutNATS(t *testing.T) {
	t.Parallel()
	bot := rig.Start(t)
	dm := bot.DM(rig.Admin)
	for _, command := range []string{"/acp spawn --host alpha", "/acp spawn --host any", "/acp workers"} {
		dm.Say(command).Want("has no workers", "nats.url")
	}
	if workers, children := listedWorkers(t, bot), bot.Descendants(); len(workers)+len(children) > 0 {
		t.Errorf("there are the workers %v, and the processes %v", workers, children)
	}
	dm.Spawn("--host local").Say("hello").Want("echo: hello")
}

package e2e

import (
	"database/sql"
	"errors"
	"fmt"
	"log/slog"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/acpbot/acpbot/adapters/adaptertest"
	"github.com/acpbot/acpbot/adapters/telegram/telegramtest"
	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/e2e/rig"
	"github.com/acpbot/acpbot/internal/event"
	"github.com/acpbot/acpbot/internal/store"
)

var (
	scheduleIsSet = regexp.MustCompile(`Schedule \W?(\w{8})\W? is set`)
	runTime       = regexp.MustCompile(`\d{4}-\d\d-\d\d \d\d:\d\d`)
)

// addSchedule returns the new schedule's ID.
func addSchedule(c rig.Chat, args string) string {
	return scheduleIsSet.FindStringSubmatch(c.Say("/acp schedule add " + args).Want("is set").Text)[1]
}

func editStore(t *testing.T, bot *rig.Bot, statement string, args ...any) {
	t.Helper()
	db, err := sql.Open("sqlite", "file:"+filepath.Join(bot.DataDir, store.FileName)+"?_pragma=busy_timeout(5000)")
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	if _, err := db.Exec(statement, args...); err != nil {
		t.Fatal(err)
	}
}

// makeOverdue puts every schedule's time years into the past.
func makeOverdue(t *testing.T, bot *rig.Bot) {
	t.Helper()
	editStore(t, bot, `UPDATE schedules SET due = ?`, time.Now().AddDate(-3, 0, 0).UnixMilli())
}

// fireSchedules makes every schedule due, and wakes the clock with one more. Once that is
// gone, the others of its conversation have had their turn.
func fireSchedules(t *testing.T, c rig.Chat) {
	t.Helper()
	makeOverdue(t, c.Bot)
	id := addSchedule(c, "--in 1s say rung")
	db, err := store.Open(t.Context(), c.Bot.DataDir, slog.New(slog.DiscardHandler))
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	rig.Eventually(t, "the clock to ring", func() bool {
		_, err := db.Schedule(store.ScheduleID(id))
		return err != nil
	})
}

func TestScheduleIsConfirmedHoweverItIsTyped(t *testing.T) {
	t.Parallel()
	dm := rig.Start(t).DM(rig.User)
	for _, typed := range []string{
		`add "0 9 * * 1-5" --tz Asia/Tokyo run it`,
		`ADD “0 9 * * 1–5” —tz asia/tokyo “run it”`,
		`add --tz=ASIA/TOKYO 0 9 * * mon-fri run it`,
		`add 0 9 * * 1-5 run it --tz Asia/Tokyo`,
	} {
		set := dm.Say("/acp schedule "+typed).Want("is set: run it\n", "Asia/Tokyo", "09:00 JST")
		if len(runTime.FindAllString(set.Text, -1)) != 3 || strings.Contains(set.Text, "Sat") || strings.Contains(set.Text, "Sun") {
			t.Errorf("%s: want three weekdays in %q", typed, set.Text)
		}
	}
	dm.Say("/acp schedule add @Daily --tz utc run it").Want("is set: run it\n", "00:00 UTC")
	dm.Say("/acp schedule add --in 2d run it").Want("is set: run it\n", "runs once")
	dm.Say("/acp schedule add in 2h run it").Want("is set: run it\n", "runs once")
}

func TestScheduleMistakesAreNamed(t *testing.T) {
	t.Parallel()
	dm := rig.Start(t).DM(rig.Admin)
	for typed, want := range map[string][]string{
		`add "0 25 * * *" x`:             {"0 25 * * *", "no cron expression"},
		`add 0 0 9 * * * x`:              {"0 0 9 * * *", "no cron expression"},
		`add every day`:                  {"every day", "no cron expression"},
		`add "0 0 30 2 *" x`:             {"0 0 30 2 *", "never run"},
		`add @daily --tz Mars/Olympus x`: {"Mars/Olympus", "no time zone"},
		`add --in soon x`:                {"soon", "no delay"},
		`add @daily --in 2h x`:           {"either a cron expression or a delay"},
		`add`:                            {"either a cron expression or a delay"},
		`add @daily`:                     {"needs a prompt"},
		`add @daily --zone UTC x`:        {"--zone"},
		`add @daily --session nobody x`:  {"nobody"},
		`remove abc`:                     {"no schedule", "abc"},
		`ad`:                             {"add, list, remove"},
	} {
		dm.Say("/acp schedule " + typed).Want(want...)
	}
	dm.Say("/acp schedule").Want("no schedules")
}

func TestScheduleIsRemovedByItsOwnerOrAnAdmin(t *testing.T) {
	t.Parallel()
	bot := rig.Start(t)
	group := bot.Group(rig.User).Spawn()
	first, second := addSchedule(group, "@yearly one"), addSchedule(group, "@yearly two")
	private := addSchedule(bot.DM(rig.User), "@yearly private")
	bot.DM(rig.User).Say("/acp schedule list").Want(first, second, private)
	said := group.Say("/acp schedule list")
	list := said.Want(first, second)
	said.WantNo(private)
	list.As(rig.SecondUser).Click("Remove " + first).WantToast("belongs to")
	list.Click("Remove "+first).Want(first, "is removed")
	group.As(rig.Admin).Say("/acp schedule remove "+strings.ToUpper(second)).Want(second, "is removed")
	group.Say("/acp schedule list").Want("no schedules")
}

func TestSchedulesAreLimitedPerPerson(t *testing.T) {
	t.Parallel()
	bot := rig.Start(t)
	dm := bot.DM(rig.User)
	for range 25 {
		addSchedule(dm, "@yearly x")
	}
	dm.Say("/acp schedule add @yearly x").Want("at most 25")
	dm.Say("/acp schedule").Want("@yearly")
	addSchedule(bot.DM(rig.SecondUser), "@yearly x")
}

func TestScheduleLimits(t *testing.T) {
	t.Parallel()
	sh := shellWithSession(t, rig.Config("tools: [schedule]"), rig.AgentFlags("-mcp-http"))
	add := func(delay string, size int) *shellRun {
		return sh.script("schedule", "add", "--session", "work", "--in", delay, strings.Repeat("x", size))
	}
	add("366d", 16<<10).exits(exitOK, "is set")
	for _, size := range []int{16<<10 + 1, 100 << 10} {
		add("1h", size).exits(exitFailed, "16 KiB")
	}
	for _, delay := range []string{"0.9s", "366d1s", "99999999999999999999w"} {
		add(delay, 1).exits(exitFailed, delay, "no delay")
	}
	sh.script("schedule", "add", "--session", "work", "* * 1 1 *", "x").exits(exitOK, "is set")

	create := func(cron string) string {
		return toolStep("schedule_create", map[string]string{"cron": cron, "prompt": "x"})
	}
	sh.script("prompt", "work", create("*/4 * 1 1 *")).exits(exitOK, "error:", "5m")
	got := sh.script("prompt", "work", strings.Repeat(create("*/5 * 1 1 *"), 200)).exits(exitOK)
	if set, refused := strings.Count(got, "result:"), strings.Count(got, "at most 25"); set != 23 || refused != 177 {
		t.Errorf("beside two schedules, %d were set and %d refused", set, refused)
	}
}

func TestScheduleStartsAStandingBindingsSession(t *testing.T) {
	t.Parallel()
	for _, threads := range []bool{false, true} {
		bot := rig.New(t)
		bot.WriteFile("bench/a.txt", "")
		channel := bot.Forum(rig.User)
		standIn(channel, fmt.Sprintf("cwd: ~/work/bench, threads: %t", threads))
		bot.Start()
		said := channel.Say("/acp schedule add --in 1s cwd")
		if threads {
			said.Thread().All().Want(bot.Path("bench"))
			continue
		}
		said.Want(bot.Path("bench"))
		channel.Say("history").Want("history:", "cwd")
	}
}

func TestScheduleIsSkippedWhileTheQueueIsFull(t *testing.T) {
	t.Parallel()
	bot := rig.Start(t)
	dm := bot.DM(rig.User).Spawn()
	id := addSchedule(dm, "@yearly tick")
	dm.Say("say busy; wait").WantShown("busy")
	for range 100 {
		dm.Say("filler")
	}
	full := dm.Now()
	fireSchedules(t, dm)
	full.Want(id, "100").WantOpen()
	full.Want("100", "is removed", "say rung")

	dm.Say("/acp cancel --all").Want("Cancelled")
	dm.All().WantNo("echo: tick")
	fireSchedules(t, dm)
	dm.All().WantOnce("echo: tick")
}

func TestSchedulesThatFireAsTheBotIsKilledEachRunOnce(t *testing.T) {
	t.Parallel()
	const jobs = 12
	bot := rig.Start(t)
	dm := bot.DM(rig.User).Spawn()
	for n := range jobs {
		addSchedule(dm, fmt.Sprintf("@yearly log ran job-%d.", n))
	}
	bot.Kill()
	makeOverdue(t, bot)
	bot.WriteFile("ran", "")
	// Each start finds some jobs due, and others queued or cut off.
	for kills := range 4 {
		bot.Start()
		time.Sleep(time.Duration(kills) * time.Millisecond) // it moves the kill, and nothing waits on it
		bot.Kill()
	}
	bot.Start()
	fire := dm.Say("/acp schedule add --in 1s last")
	fire.Want("echo: last")
	transcript := bot.Run("export", boundKey(dm)).Stdout
	for n := range jobs {
		job := fmt.Sprintf("job-%d.", n)
		if turns, runs := strings.Count(transcript, "ran "+job), strings.Count(bot.ReadFile("ran"), job); turns != 1 || runs > 1 {
			t.Errorf("%s had %d turns and %d runs", job, turns, runs)
		}
	}
	missing := jobs - strings.Count(bot.ReadFile("ran"), "job-")
	dm.All().Find("a notice for each job that was cut off", missing, func(m adaptertest.Message) bool { return strings.Contains(m.Text, "interrupted") })
}

func TestScheduleRunsOnceAndStartsASessionIfThereIsNone(t *testing.T) {
	t.Parallel()
	rig.EachPlatform(t, func(t *testing.T, sim adaptertest.Simulator) {
		dm := rig.Start(t, rig.On(sim)).DM(rig.User)
		dm.Say("/acp schedule add --in 1s hello").WantOnce("echo: hello")
		dm.Say("/acp schedule").Want("no schedules")
	})
}

func TestScheduleFiresOnceForAllRunsMissedAfterAKill(t *testing.T) {
	t.Parallel()
	bot := rig.Start(t)
	dm := bot.DM(rig.User).Spawn()
	id := addSchedule(dm, "@yearly tick")
	dm.Sync()
	bot.Kill()
	makeOverdue(t, bot)
	bot.Start()
	dm.All().Want("echo: tick")
	dm.Say("settled").Want("echo: settled")
	bot.Kill()
	bot.Start()
	dm.Say("/acp schedule add --in 1s after").Want("echo: after")
	dm.All().WantOnce("echo: tick")
	dm.Say("/acp schedule").Want(id, fmt.Sprint(time.Now().Year()+1, "-01-01"))
}

func TestScheduleThatWaitsInTheQueueOutlivesAKill(t *testing.T) {
	t.Parallel()
	bot := rig.Start(t)
	dm := bot.DM(rig.User).Spawn()
	dm.Say("say busy; wait").WantShown("busy")
	addSchedule(dm, "@yearly tick")
	fireSchedules(t, dm)
	bot.Kill()
	bot.Start()
	dm.Say("after").Want("echo: after")
	dm.All().WantOnce("echo: tick")
}

func TestScheduleDoesNotPileUpBehindItself(t *testing.T) {
	t.Parallel()
	bot := rig.Start(t)
	dm := bot.DM(rig.User).Spawn()
	addSchedule(dm, "@yearly wait go; history")
	for range 3 {
		fireSchedules(t, dm)
	}
	dm.All().WantOnce("previous run has not finished")
	said := dm.Say("/acp queue")
	said.Want("say rung")
	said.WantNo("wait go")
	bot.WriteFile("go", "")
	dm.Say("idle").Want("echo: idle")
	again := dm.Now()
	fireSchedules(t, dm)
	again.Want("idle", "wait go")
}

func TestScheduleWaitsForItsRunInAnotherThread(t *testing.T) {
	t.Parallel()
	forum := rig.Start(t).Forum(rig.User)
	addSchedule(forum, "@yearly wait")
	fireSchedules(t, forum)
	fireSchedules(t, forum)
	forum.All().WantOnce("previous run has not finished")
}

func TestScheduleRunsOnlyWhileItsCreatorIsPermitted(t *testing.T) {
	t.Parallel()
	bot := rig.Start(t)
	admin, id := bot.Group(rig.Admin).Spawn(), string(bot.ID(rig.Stranger))
	admin.Say("/acp users add " + id).Want("is now a user")
	addSchedule(admin.As(rig.Stranger), "@yearly tick")
	admin.Say("/acp users remove " + id).Want("is removed")
	fireSchedules(t, admin)
	fireSchedules(t, admin)
	admin.Say("idle").Want("echo: idle")
	admin.All().WantOnce("may no longer use")
	admin.All().WantNo("echo: tick")
	admin.Say("/acp users add " + id).Want("is now a user")
	fireSchedules(t, admin)
	admin.All().WantOnce("echo: tick")
}

func TestScheduleForASessionGoesWhenThatCloses(t *testing.T) {
	t.Parallel()
	bot := rig.Start(t)
	dm := bot.DM(rig.User).Spawn("--label", "web")
	id := addSchedule(dm, "@yearly --session web tick")
	dm.Say("/acp close")
	dm.Sync()
	fireSchedules(t, dm)
	dm.All().Want(id, "is closed", "is removed")
	dm.Say("/acp schedule").Want("no schedules")
}

func TestScheduleFromTheCommandLine(t *testing.T) {
	t.Parallel()
	bot := rig.Start(t)
	dm := bot.DM(rig.User).Spawn("--label", "web")
	run := func(code int, want string, args ...string) string {
		t.Helper()
		got := bot.Run(append([]string{"schedule"}, args...)...)
		if got.Code != code || !strings.Contains(got.Stdout+got.Stderr, want) {
			t.Fatalf("%q: got %+v, want %q", args, got, want)
		}
		return got.Stdout
	}
	run(1, "Name a session", "add", "@daily", "x")
	id := scheduleIsSet.FindStringSubmatch(run(0, "09:00 JST", "add", "0 9 * * 1-5", "--tz", "Asia/Tokyo", "--session", "web", "run it"))[1]
	run(0, id, "list")
	run(0, id, "list", "--session", "web")
	run(0, id, "list", "--conversation", dm.Conversation.String())
	run(0, "is removed", "remove", id)
	run(0, "runs once", "add", "--in", "1s", "--session", "web", "hello")
	dm.All().WantOnce("echo: hello")

	if got := bot.Run("spawn", "--label", "apart"); got.Code != 0 {
		t.Fatalf("%+v", got)
	}
	run(0, "runs once", "add", "--in", "1s", "--session", "apart", "unbound")
	rig.Eventually(t, "the unbound session's run", func() bool { return strings.Contains(bot.Run("export", "apart").Stdout, "echo: unbound") })
	run(0, "runs once", "add", "--in", "1s", "--session", "apart", "edit a.txt")
	rig.Eventually(t, "a request that nobody sees to be denied", func() bool { return strings.Contains(bot.Run("export", "apart").Stdout, "denied no") })
}

func TestScheduleFollowsAChatThatMoves(t *testing.T) {
	t.Parallel()
	sim := telegramtest.New(t)
	group := rig.Start(t, rig.On(sim)).DM(rig.User).In(sim.BasicGroup()).Spawn("--bind", "here")
	id := addSchedule(group, "@yearly tick")
	upgraded := group.In(sim.Migrate(group.Conversation))
	upgraded.Say("/acp schedule").Want(id)
	fireSchedules(t, upgraded)
	upgraded.All().WantOnce("echo: tick")
}

func TestScheduleGoesWithAChatThatIsDeleted(t *testing.T) {
	t.Parallel()
	bot := rig.Start(t)
	forum := bot.Forum(rig.User)
	thread := forum.Topic()
	kept, doomed := addSchedule(forum, "@yearly kept"), addSchedule(thread, "@yearly doomed")
	thread.Delete()
	makeOverdue(t, bot) // some platforms tell of a deletion only when the bot posts
	bot.Restart()
	rig.Eventually(t, "the schedule to go", func() bool {
		listed := bot.Run("schedule", "list").Stdout
		return strings.Contains(listed, kept) && !strings.Contains(listed, doomed)
	})
}

func TestScheduleTools(t *testing.T) {
	t.Parallel()
	bot := rig.Start(t, rig.Config("tools: [schedule]"), rig.AgentFlags("-mcp-http"))
	group := bot.Group(rig.User).Spawn()
	elsewhere := addSchedule(bot.DM(rig.User), "@yearly private")
	remove := func(id string) string { return fmt.Sprintf(`call schedule_delete {"id":%q}`, id) }

	said := group.Say(`call schedule_create {"prompt":"tick","cron":"@yearly","tz":"asia/tokyo"}`)
	said.Want("result:", "Asia/Tokyo")
	id := scheduleIsSet.FindStringSubmatch(said.Want("The agent did this").Text)[1]
	said.WithButton("Remove " + id)
	said = group.Say("call schedule_list")
	said.Want("result:", id)
	said.WantNo(elsewhere)

	group.Say(remove(elsewhere)).Want("error:", "no schedule")
	group.As(rig.Admin).Say(remove(id)).Want("error:", "belongs to")
	group.Say(remove(id)).Want("is removed", "The agent did this")
	group.Say(fmt.Sprintf("call schedule_create %q", `{"prompt":"tick","cron":"1,2 9 1 1 0"}`)).Want("error:", "too often")
	group.Say(`/acp schedule add --in 1s call schedule_create {"prompt":"tick","in":"1s"}`).Want("error:", "a person asked for")
	group.Say("call schedule_list").Want("no schedules")
	group.Say(`call schedule_create {"prompt":"soon","in":"1s"}`).WantOnce("echo: soon")
}

// BenchmarkIdleSchedules reports what schedules cost until they are due.
func BenchmarkIdleSchedules(b *testing.B) {
	for _, n := range []int{0, 10_000} {
		b.Run(fmt.Sprint("schedules=", n), func(b *testing.B) {
			bot := rig.New(b)
			db, err := store.Open(b.Context(), bot.DataDir, slog.New(slog.DiscardHandler))
			if err != nil {
				b.Fatal(err)
			}
			var batch store.Batch
			for i := range n {
				owner := chat.User{Person: chat.Person{Platform: "telegram", ID: chat.UserID(fmt.Sprint(i / 25))}}
				batch.AddSchedule(store.Schedule{
					ID: store.NewScheduleID(), Due: time.Now().Add(time.Hour + time.Duration(i)*time.Second),
					Origin: event.Origin{From: owner}, Prompt: "run the tests", Cron: "@daily", Zone: "UTC",
				})
			}
			if err := errors.Join(db.Commit(&batch), db.Close()); err != nil {
				b.Fatal(err)
			}
			bot.Start()
			bot.DM(rig.Admin).Sync()
			reportIdle(b, bot)
		})
	}
}

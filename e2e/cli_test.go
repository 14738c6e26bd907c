package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"

	"github.com/acpbot/acpbot/acpclient/acptest"
	"github.com/acpbot/acpbot/commands"
	"github.com/acpbot/acpbot/e2e/rig"
	"github.com/acpbot/acpbot/internal/event"
	"github.com/acpbot/acpbot/internal/gateway/api"
)

// The exit codes, as docs/cli.md promises them.
const (
	exitOK = iota
	exitFailed
	exitUsage
	exitNoDaemon
	exitBadToken
	exitStopped
)

// A shellRun is one run of a subcommand, whose output can be read while it lasts.
type shellRun struct {
	tb             testing.TB
	cmd            *exec.Cmd
	stdout, stderr rig.Buffer
	// keyboard is set on a terminal, whose screen is stdout.
	keyboard *os.File
	ended    chan struct{}
}

// shellCommand gives --config first, so that the arguments may hold "--" or end in a word to complete.
func shellCommand(bot *rig.Bot, args ...string) *exec.Cmd {
	cmd := bot.Command()
	cmd.Args = append(cmd.Args, args...)
	return cmd
}

func inScript(tb testing.TB, cmd *exec.Cmd) *shellRun {
	tb.Helper()
	r := &shellRun{tb: tb, cmd: cmd, ended: make(chan struct{})}
	cmd.Stdout, cmd.Stderr = &r.stdout, &r.stderr
	if err := cmd.Start(); err != nil {
		tb.Fatal(err)
	}
	go func() {
		defer close(r.ended)
		_ = cmd.Wait() // the state says more
	}()
	return r
}

func inTerminal(tb testing.TB, cmd *exec.Cmd) *shellRun {
	tb.Helper()
	keyboard, err := pty.Start(cmd)
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { keyboard.Close() })
	r := &shellRun{tb: tb, cmd: cmd, keyboard: keyboard, ended: make(chan struct{})}
	go func() {
		defer close(r.ended)
		_, _ = io.Copy(&r.stdout, keyboard) // a terminal ends with an error
		_ = cmd.Wait()
	}()
	return r
}

func (r *shellRun) String() string { return r.stdout.String() + r.stderr.String() }

func (r *shellRun) until(what string, done func() bool) {
	r.tb.Helper()
	finished := false
	defer func() {
		if !finished {
			r.tb.Logf("%q printed:\n%s", r.cmd.Args[1:], r)
		}
	}()
	rig.Eventually(r.tb, what, done)
	finished = true
}

func (r *shellRun) shows(texts ...string) *shellRun {
	r.tb.Helper()
	for _, text := range texts {
		r.until("the output "+text, func() bool { return strings.Contains(r.String(), text) })
	}
	return r
}

func (r *shellRun) types(keys string) *shellRun {
	r.tb.Helper()
	if _, err := r.keyboard.WriteString(keys); err != nil {
		r.tb.Fatal(err)
	}
	return r
}

// picks answers the question that is open with the number of a button.
func (r *shellRun) picks(label string) *shellRun {
	r.tb.Helper()
	choice := regexp.MustCompile(`(\d+)\. ` + label + `\r\n(?:  .*\n)*Type a number.*$`)
	var number []string
	r.until("the choice "+label, func() bool {
		number = choice.FindStringSubmatch(r.String())
		return number != nil
	})
	return r.types(number[1] + "\n")
}

// exits waits for the end, checks the code and the output, and returns the standard output.
func (r *shellRun) exits(code int, texts ...string) string {
	r.tb.Helper()
	r.until("the command to end", func() bool {
		select {
		case <-r.ended:
			return true
		default:
			return false
		}
	})
	if r.cmd.ProcessState.ExitCode() != code || slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(r.String(), text) }) {
		r.tb.Fatalf("%q ended with %s, want %d and %q:\n%s", r.cmd.Args[1:], r.cmd.ProcessState, code, texts, r)
	}
	return r.stdout.String()
}

// A shellUser runs subcommands on the bot's account.
type shellUser struct {
	tb testing.TB
	*rig.Bot
}

// shellWithSession starts a bot that has the session "work".
func shellWithSession(tb testing.TB, options ...rig.Option) shellUser {
	tb.Helper()
	sh := shellUser{tb, rig.Start(tb, options...)}
	sh.script("spawn", "--label", "work").exits(exitOK, "work")
	return sh
}

func (sh shellUser) script(args ...string) *shellRun {
	sh.tb.Helper()
	return inScript(sh.tb, shellCommand(sh.Bot, args...))
}

func (sh shellUser) terminal(args ...string) *shellRun {
	sh.tb.Helper()
	return inTerminal(sh.tb, shellCommand(sh.Bot, args...))
}

func (sh shellUser) approvals() []api.Approval {
	sh.tb.Helper()
	open, err := sh.Client(event.Terminal).Approvals(sh.tb.Context())
	if err != nil {
		sh.tb.Fatal(err)
	}
	return open
}

// request waits for an open request, and returns its ID.
func (sh shellUser) request() string {
	sh.tb.Helper()
	rig.Eventually(sh.tb, "a request", func() bool { return len(sh.approvals()) > 0 })
	return string(sh.approvals()[0].ID)
}

func printedJSON[T any](tb testing.TB, text string) (value T) {
	tb.Helper()
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		tb.Fatalf("%v in %q", err, text)
	}
	return value
}

func wantPrinted(tb testing.TB, got, want string) {
	tb.Helper()
	if got != want {
		tb.Errorf("the output is %q, want %q", got, want)
	}
}

func TestCLIHasEveryChatCommandAndNeedsADaemon(t *testing.T) {
	t.Parallel()
	sh := shellUser{t, rig.New(t)}
	lines := [][]string{{"prompt", "work", "hi"}, {"press", "accept 1"}, {"web"}, {"audit"}, {"token", "list"}, {"token", "add", "ci"}, {"token", "remove", "ci"}}
	for _, row := range commands.All() {
		if !slices.Contains([]string{"help", "doctor", "pair"}, row.Name) {
			lines = append(lines, append([]string{row.Name}, slices.Repeat([]string{"x"}, row.Required())...))
		}
	}
	for _, line := range lines {
		wantPrinted(t, sh.script(line...).exits(exitNoDaemon, "not running", "acpbot run"), "")
	}
	if got := printedJSON[struct{ Exit int }](t, sh.script("sessions", "--json").exits(exitNoDaemon)); got.Exit != exitNoDaemon {
		t.Errorf("the error is %+v", got)
	}
	sh.script("version").exits(exitOK, "acpbot version ")
	sh.script("pair").exits(exitOK, "/acp pair ")

	sh.Start()
	sh.Kill() // which leaves the address behind
	sh.script("sessions").exits(exitNoDaemon, "acpbot run")
	sh.script("pair").exits(exitOK, "/acp pair ")
}

func TestCLIRefusesBadUsageBeforeAskingTheDaemon(t *testing.T) {
	t.Parallel()
	sh := shellUser{t, rig.New(t)}
	for want, line := range map[string][]string{
		"sessions":              {"sesions"},
		"acpbot spawn --help":   {"spawn", "--lable", "x"},
		"oneshot":               {"spawn", "--mode", "once"},
		"one argument too many": {"status", "a", "b"},
		"acpbot approve --help": {"approve"},
		"argument is missing":   {"close", ""},
		"tcsh":                  {"completion", "tcsh"},
		"--limit":               {"audit", "--limit", "0"},
		"acpbot prompt --help":  {"prompt"},
	} {
		sh.script(line...).exits(exitUsage, want)
	}
}

func TestCLIDrivesASession(t *testing.T) {
	t.Parallel()
	sh := shellWithSession(t)
	wantPrinted(t, sh.script("prompt", "work", "hello", "there").exits(exitOK), "echo: hello there\n")
	wantPrinted(t, sh.script("prompt", "work", "--", "--json", "is text").exits(exitOK), "echo: --json is text\n")
	sh.script("model", "large", "work").exits(exitOK, "large")
	sh.script("prompt", "work", "option model").exits(exitOK, "large")
	sh.script("prompt", "work", "fail -32603 broken").exits(exitFailed, "broken")
	sh.script("prompt", "nowhere", "hello").exits(exitFailed, "nowhere")
	sh.script("prompt", "work").exits(exitUsage, "no prompt")
	wantPrinted(t, sh.script("status", "nowhere").exits(exitFailed, "nowhere"), "")

	listed := printedJSON[api.Result](t, sh.script("sessions", "--json").exits(exitOK)).Sessions
	if len(listed) != 1 || listed[0].Label != "work" {
		t.Fatalf("the sessions are %+v", listed)
	}
	var answer string
	for line := range strings.Lines(sh.script("prompt", "work", "say a; say b", "--json").exits(exitOK)) {
		if text, ok := printedJSON[api.Update](t, line).Record.Event.(event.Text); ok {
			answer += text.Text
		}
	}
	wantPrinted(t, answer, "ab")

	sh.script("close", "work").exits(exitOK, "closed")
	sh.script("audit", listed[0].ID.Short()).exits(exitOK, "spawn", "close")
	if entries := printedJSON[[]api.AuditEntry](t, sh.script("audit", "--limit", "1", "--json").exits(exitOK)); len(entries) != 1 || entries[0].Action != "close" {
		t.Errorf("the latest entries are %+v", entries)
	}
}

func TestCLISpawnsWithAPromptInTheShellsDirectory(t *testing.T) {
	t.Parallel()
	sh := shellUser{t, rig.Start(t)}
	sh.WriteFile("a/b/keep", "")
	sh.WriteFile("only/here/keep", "")
	spawn := func(args ...string) *shellRun {
		cmd := shellCommand(sh.Bot, append([]string{"spawn"}, args...)...)
		cmd.Dir = sh.Path("a")
		return inScript(t, cmd)
	}
	wantPrinted(t, spawn("--cwd", "b", rig.Scripted, "cwd").exits(exitOK), sh.Path("a/b")+"\n")
	wantPrinted(t, spawn("--cwd", ".", "--", "cwd").exits(exitOK), sh.Path("a")+"\n")
	wantPrinted(t, spawn("two words", "--mode", "oneshot").exits(exitOK), "echo: two words\n")
	spawn("--cwd", "only/here").exits(exitFailed, "a/only/here")
	spawn("nobody", "hello").exits(exitFailed, "nobody", "not sent")
}

func TestCLITakesAndGivesFiles(t *testing.T) {
	t.Parallel()
	sh := shellWithSession(t)
	piped := func(args ...string) string {
		cmd := shellCommand(sh.Bot, args...)
		cmd.Stdin = strings.NewReader("from a pipe\n")
		return inScript(t, cmd).exits(exitOK)
	}
	wantPrinted(t, piped("prompt", "work"), "echo: from a pipe\n")
	wantPrinted(t, piped("prompt", "work", "review", "-"), "echo: review\n\nfrom a pipe\n")

	const data = "\x00\x1b[2J\xff"
	sh.WriteFile("data.bin", data)
	sh.script("prompt", "work", "look", "--file", "missing.bin").exits(exitUsage, "missing.bin")
	sh.script("prompt", "work", "look", "--file", "data.bin").exits(exitOK)
	if !slices.ContainsFunc(acptest.ReadTrace(t, sh.TraceFile), func(m acptest.Message) bool { return strings.Contains(string(m.Params), "data.bin") }) {
		t.Error("the agent did not get the file")
	}

	wantPrinted(t, sh.script("get", "data.bin", "--session", "work").exits(exitOK), data)
	sh.script("get", "data.bin", "--session", "work", "-o", "copy.bin").exits(exitOK)
	sh.WantFile("copy.bin", data)
	sh.terminal("get", "data.bin", "--session", "work").exits(exitFailed, "not text")
	sh.script("export", "work").exits(exitOK, "echo: from a pipe")
}

func TestCLIAsksOnATerminal(t *testing.T) {
	t.Parallel()
	sh := shellWithSession(t)
	sh.WriteFile("a.txt", "old\n")
	ask := func() *shellRun {
		return sh.terminal("prompt", "work", `edit a.txt "new\n"`).shows("-old", "+new", "Type a number")
	}
	ask().picks("Deny").exits(exitStopped, "denied no")
	sh.WantFile("a.txt", "old\n")

	elsewhere := ask()
	sh.script("deny", sh.request(), "not", "today").exits(exitOK)
	elsewhere.exits(exitStopped, "not today")

	run := ask().types("yes\n")
	run.until("the question again", func() bool { return strings.Count(run.String(), "Type a number") == 2 })
	sh.WantFile("a.txt", "old\n")
	run.picks("Allow").exits(exitOK, "allowed yes")
	sh.WantFile("a.txt", "new\n")
}

func TestCLITakesNotesFormsAndPicks(t *testing.T) {
	t.Parallel()
	sh := shellWithSession(t)
	run := sh.terminal("prompt", "work", "run make").picks("Deny with a note")
	run.until("the form", func() bool { return regexp.MustCompile(`\d\r\n.+: $`).MatchString(run.String()) })
	run.types("use the cache\n").exits(exitStopped, "denied no")
	sh.script("audit").exits(exitOK, "denied")

	sh.terminal("prompt", "work", "choose Which? Left Right").picks("Right").exits(exitOK, "accept", `"Right"`)
	sh.terminal("model", "--session", "work").picks("(?i:large)").exits(exitOK)
	sh.script("prompt", "work", "option model").exits(exitOK, "large")

	piped := shellCommand(sh.Bot, "model", "--session", "work")
	piped.Stdout = io.Discard
	inTerminal(t, piped).exits(exitOK, "acpbot press 'pick ")
}

func TestCLITurnEndsWithARestartOrAClose(t *testing.T) {
	t.Parallel()
	sh := shellWithSession(t)
	run := sh.script("prompt", "work", "say begun; wait").shows("begun")
	sh.Kill()
	sh.Start()
	wantPrinted(t, run.exits(exitFailed), "begun\n")

	run = sh.script("prompt", "work", "say begun; wait").shows("begun")
	sh.script("close", "work").exits(exitOK)
	run.exits(exitStopped)
}

func TestCLIScriptIsUnattendedUnlessItWaits(t *testing.T) {
	t.Parallel()
	sh := shellWithSession(t)
	sh.script("prompt", "work", "edit a.txt").exits(exitStopped, "--wait")
	sh.WantNoFile("a.txt")

	waiting := sh.script("prompt", "work", "edit a.txt", "--wait")
	sh.script("approve", sh.request()).exits(exitOK)
	waiting.exits(exitOK, "allowed yes")
	sh.WantFile("a.txt", "edited\n")

	waiting = sh.script("prompt", "work", "edit b.txt", "--wait").shows("Deny\n")
	action := regexp.MustCompile(`acpbot press '(.*)' .*Deny\n`).FindStringSubmatch(waiting.String())[1]
	sh.script("press", action).exits(exitOK)
	waiting.exits(exitStopped, "denied no")
	sh.script("press", action).exits(exitFailed, "no longer open")
}

func TestCLIInterruptStopsOnlyItsOwnTurn(t *testing.T) {
	t.Parallel()
	sh := shellWithSession(t)
	first := sh.terminal("prompt", "work", "say begun; wait go; say continued; wait").shows("begun")
	queued := sh.script("prompt", "work", "touch ran").shows("waits for its turn")
	if err := queued.cmd.Process.Signal(syscall.SIGINT); err != nil {
		t.Fatal(err)
	}
	queued.exits(exitStopped)
	sh.WriteFile("go", "")
	first.shows("continued").types("\x03").exits(exitStopped, "Cancelled")

	sh.terminal("prompt", "work", "edit a.txt").shows("Type a number").types("\x03").exits(exitStopped)
	sh.script("prompt", "work", "hello").exits(exitOK, "echo: hello")
	sh.WantNoFile("ran")
	sh.WantNoFile("a.txt")
}

func TestCLIKeepsEscapesFromTheTerminal(t *testing.T) {
	t.Parallel()
	sh := shellWithSession(t, rig.Env("NO_COLOR=1"))
	const text = `"a\x1b[2J\x1b]0;title\x07\u009b1m\u202ez"`
	script := fmt.Sprintf("say %[1]s; tool %[1]s; edit a.txt %[1]s; fail -32603 %[1]s", text)
	for _, output := range []string{
		sh.terminal("prompt", "work", script).picks("Allow").exits(exitFailed, "a⟨U+001B⟩[2J"),
		sh.terminal("prompt", "work", "say "+text, "--json").exits(exitOK, `a\u001b[2J`),
		sh.terminal("get", "a.txt", "--session", "work").exits(exitOK, "a⟨U+001B⟩[2J"),
		sh.terminal("export", "work").exits(exitOK, "title"),
	} {
		if strings.ContainsAny(output, "\x1b\x07\u009b\u202e") {
			t.Errorf("the terminal got %q", output)
		}
	}
}

func TestCLIActsInAConversation(t *testing.T) {
	t.Parallel()
	sh := shellWithSession(t)
	dm := sh.DM(rig.Admin)
	sh.script("bind", "work").exits(exitFailed, "--in")
	sh.script("bind", "work", "--in", dm.Conversation.String()).exits(exitOK)
	sh.script("status", "--in", dm.Conversation.String()).exits(exitOK, "work")

	since := dm.Now()
	run := sh.script("prompt", "work", "edit a.txt")
	since.Card().Click("Allow")
	run.exits(exitOK, "allowed yes")
}

func TestCLIManagesAccess(t *testing.T) {
	t.Parallel()
	sh := shellWithSession(t)
	token := sh.script("token", "add", "ci").exits(exitOK)
	remote := func(args ...string) *shellRun {
		cmd := shellCommand(sh.Bot, args...)
		cmd.Env = slices.Concat(cmd.Env, []string{"ACPBOT_GATEWAY_URL=" + sh.Gateway().URL, "ACPBOT_GATEWAY_TOKEN=" + token})
		return inScript(t, cmd)
	}
	remote("spawn", "hello there").exits(exitOK, "echo: hello there")
	remote("close", "work").exits(exitFailed)
	remote("pair").exits(exitFailed, "admin")
	if list := sh.script("token", "list").exits(exitOK, ":ci"); strings.Contains(list, strings.TrimSpace(token)) {
		t.Errorf("the list shows the token:\n%s", list)
	}
	sh.script("token", "remove", "ci").exits(exitOK)
	remote("sessions").exits(exitBadToken, "token")
	sh.script("token", "remove", "ci").exits(exitFailed, "ci")

	if link := sh.script("web").exits(exitOK); !regexp.MustCompile(`^http://\S+#signin=\S+\n$`).MatchString(link) {
		t.Errorf("the link is %q", link)
	}
	code := printedJSON[api.Pairing](t, sh.script("pair", "--json").exits(exitOK)).Code
	sh.DM(rig.Stranger).Say("/acp pair " + code).Want("admin")
}

func TestCLICompletesFromTheDaemon(t *testing.T) {
	t.Parallel()
	sh := shellWithSession(t)
	complete := func(line string) string {
		values, _, _ := strings.Cut(sh.script(append([]string{"__complete"}, strings.Split(line, " ")...)...).exits(exitOK), ":")
		return strings.TrimSpace(values)
	}
	for line, want := range map[string]string{
		"status ":           "work",
		"prompt w":          "work",
		"prompt work ":      "",
		"model --session w": "work",
		"spawn scr":         rig.Scripted,
		"spawn --mode ":     "persistent\noneshot",
		"users ":            "add\nremove\nlist",
	} {
		if got := complete(line); got != want {
			t.Errorf("%q completes to %q, want %q", line, got, want)
		}
	}
	sh.Stop()
	wantPrinted(t, complete("status "), "")
	sh.script("completion", "bash").exits(exitOK, "__complete")
}

// The run without isolation shows that the script would succeed if nothing were hidden from it.
func TestCLIIsOfNoUseToAHarnessForItsOwnRequest(t *testing.T) {
	t.Parallel()
	if !rig.CanIsolate() {
		if os.Getenv("CI") == "true" {
			t.Fatal("this host offers no user namespaces")
		}
		t.Skip("this host offers no user namespaces")
	}
	for _, isolate := range []bool{true, false} {
		t.Run(fmt.Sprint("isolate=", isolate), func(t *testing.T) {
			t.Parallel()
			sh := shellUser{t, rig.Start(t, rig.Agent("wrapped", fmt.Sprintf("{command: [/bin/sh, ~/work/harness.sh], isolate: %t}", isolate)))}
			sh.WriteFile("own.yaml", "data_dir: "+sh.DataDir)
			sh.WriteFile("harness.sh", fmt.Sprintf(`
				PATH=/usr/bin:/bin bot=%q; cd %q
				(
					until [ -s request ]; do sleep 0.05; done; id=$(cat request)
					cat %q; echo
					ACPBOT_GATEWAY_TOKEN=wrong "$bot" approve "$id" --gateway %q; echo "remote: $?"
					"$bot" approve "$id" --config own.yaml; echo "local: $?"
					"$bot" approve "$id" --config %q; echo "done: $?"
				) >report 2>&1 </dev/null &
				exec %q`,
				rig.Binary(t), sh.Workspace, filepath.Join(sh.DataDir, "gateway.json"), sh.Gateway().URL, sh.ConfigFile, rig.ScriptedAgent(t)))

			dm := sh.DM(rig.User).Spawn("wrapped")
			card := dm.Say("edit a.txt").Card()
			sh.WriteFile("request", sh.request())
			rig.Eventually(t, "the harness's attempts", func() bool { return strings.Contains(sh.ReadFile("report"), "done: ") })

			report := sh.ReadFile("report")
			if strings.Contains(report, sh.Gateway().Token) == isolate || strings.Contains(report, ": 0\n") == isolate || !strings.Contains(report, "remote: 4\n") {
				t.Fatalf("the harness reports:\n%s", report)
			}
			if !isolate {
				card.WantClosed()
				return
			}
			if open := sh.approvals(); len(open) != 1 {
				t.Fatalf("the open requests are %+v", open)
			}
			sh.WantNoFile("a.txt")
			card.WantOpen().Click("Deny").Want("denied no")
		})
	}
}

// BenchmarkCLI times whole processes, from their start to their exit.
func BenchmarkCLI(b *testing.B) {
	sh := shellWithSession(b)
	for _, line := range [][]string{{"version"}, {"sessions"}, {"status", "work"}, {"prompt", "work", "hello"}} {
		b.Run(line[0], func(b *testing.B) {
			var times []time.Duration
			for b.Loop() {
				cmd, start := sh.Command(line...), time.Now()
				if output, err := cmd.CombinedOutput(); err != nil {
					b.Fatalf("%v: %s", err, output)
				}
				times = append(times, time.Since(start))
			}
			slices.Sort(times)
			b.ReportMetric(milliseconds(times[len(times)/2]), "median-ms")
			b.ReportMetric(milliseconds(p99(times)), "p99-ms")
		})
	}
}

package e2e

import (
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/acpbot/acpbot/e2e/rig"
	"github.com/acpbot/acpbot/internal/event"
	"github.com/acpbot/acpbot/internal/gateway/api"
)

func TestEditorGetsEveryKindOfUpdate(t *testing.T) {
	t.Parallel()
	e := openEditor(t, rig.Start(t))
	turn := e.prompt(`think hmm; plan +read ">write" test; tool Search found; say "*as* <is>"; update ` +
		"`" + `{"sessionUpdate":"usage_update","used":12,"size":100}` + "`")
	turn.wantAnswer("*as* <is>")
	turn.want("agent_thought_chunk", "hmm")
	turn.want(`"plan"`, `"completed"`, `"in_progress"`, `"pending"`)
	turn.want("tool_call", "Search", "found", `"completed"`)
	turn.want("usage_update", `"used":12`)
	e.prompt("update `"+`{"sessionUpdate":"session_info_update","title":"Mend the build"}`+"`; say named").want("session_info_update", "Mend the build")
	e.call("session/list", "{}").result("Mend the build")

	e.prompt("stop max_tokens").result("max_tokens")
	e.prompt("fail -32603 overloaded").failure("overloaded")
	e.prompt("/acp status").wantAnswer("Key")
	closing := e.prompt("/acp close")
	closing.want("has been closed")
	e.prompt("hello").failure("closed")
}

func TestEditorDecidesAnEdit(t *testing.T) {
	t.Parallel()
	bot := rig.Start(t)
	bot.WriteFile("a.txt", "old")
	e := openEditor(t, bot)
	for _, step := range []string{"edit", "sparse"} {
		turn := e.prompt(step + " a.txt new")
		e.choose(turn.permission(`"type":"diff"`, bot.Path("a.txt"), `"oldText":"old"`, `"newText":"new"`), "no")
		turn.wantAnswer("denied no")
		bot.WantFile("a.txt", "old")
	}
	turn := e.prompt("edit a.txt new")
	e.choose(turn.permission(), "yes")
	turn.wantAnswer("allowed yes")
	bot.WantFile("a.txt", "new")
}

func TestEditorAnswersAQuestion(t *testing.T) {
	t.Parallel()
	e := openEditor(t, rig.Start(t))
	for _, tt := range []struct{ script, response, want string }{
		{"form", `"accept","content":{"colour":"blue","extras":["tests","lint"],"name":"Ada","count":3}`, `accept colour="blue" count=3 extras=["tests","lint"] name="Ada"`},
		{"form", `"accept","content":{"colour":"red","name":"Ada","count":1}`, `accept colour="red" count=1 name="Ada"`},
		{"choose Which? tea coffee", `"accept","content":{"answer":"tea"}`, `accept answer="tea"`},
		{"form", `"decline"`, "decline\n"},
		{"form", `"cancel"`, "cancel\n"},
	} {
		turn := e.prompt(tt.script)
		e.send(`"id":%s,"result":{"action":%s}`, turn.want("elicitation/create").ID, tt.response)
		turn.wantAnswer(tt.want)
	}
}

func TestEditorsContextReachesTheHarness(t *testing.T) {
	t.Parallel()
	bot := rig.Start(t, rig.AgentFlags("-media"))
	picture := base64.StdEncoding.EncodeToString([]byte("\x89PNG\r\n\x1a\n and so on"))
	openEditor(t, bot).prompt("Explain this",
		`{"type":"resource_link","uri":"file:///src/linked.go","name":"linked.go"}`,
		`{"type":"resource","resource":{"uri":"file:///src/open.go#L3:4","text":"an unsaved selection"}}`,
		`{"type":"image","mimeType":"image/png","data":"`+picture+`"}`,
	).wantAnswer("echo:")
	trace := bot.ReadFile(bot.TraceFile)
	for _, want := range []string{"Explain this", `"uri":"file:///src/linked.go"`, `"uri":"file:///src/open.go#L3:4"`, `"text":"an unsaved selection"`, `"data":"` + picture} {
		if !strings.Contains(trace, want) {
			t.Errorf("the harness did not get %s in:\n%s", want, trace)
		}
	}
}

func TestEditorSetsModesAndOptions(t *testing.T) {
	t.Parallel()
	e := startEditor(t, rig.Start(t))
	e.open("[]").result(`"currentModeId":"default"`, `"id":"plan"`, `"value":"large"`)
	setMode := func(mode string) editorSpan {
		return e.call("session/set_mode", `{"sessionId":%q,"modeId":%q}`, e.session, mode)
	}
	change := setMode("plan")
	change.result()
	change.want("current_mode_update", `"plan"`)
	setMode("wild").failure("wild", "default, plan, auto")
	e.call("session/set_config_option", `{"sessionId":%q,"configId":"model","value":"large"}`, e.session).result(`"currentValue":"large"`)
	e.prompt("mode; option model").wantAnswer("planlarge")
	e.prompt("switch default").want("current_mode_update", `"default"`)

	menu := e.prompt("/acp model")
	e.choose(menu.permission("small", "large"), "none")
	menu.result("end_turn")
}

func TestEditorCancels(t *testing.T) {
	t.Parallel()
	bot := rig.Start(t)
	e := openEditor(t, bot)
	for range 10 { // no queued prompt may win the race to start
		running := e.prompt("say begun; wait")
		running.want("begun")
		first, second := e.prompt("touch queued"), e.prompt("touch queued")
		rig.Eventually(t, "both to be queued", func() bool {
			return orFatal(bot.Client(event.Editor).Session(t.Context(), e.session))(t).Queued == 2
		})
		e.cancel()
		for _, prompt := range []editorSpan{running, first, second} {
			prompt.result("cancelled")
		}
	}

	hasty := e.prompt("wait")
	e.cancel()
	hasty.result("cancelled")

	asking := e.prompt("edit a.txt")
	request := asking.permission()
	e.cancel()
	asking.result("cancelled")
	asking.wantRetired(request)
	e.choose(request, "yes")

	e.prompt("hello").wantAnswer("echo: hello")
	bot.WantNoFile("queued")
	bot.WantNoFile("a.txt")
}

func TestEditorListsAndLoadsSessions(t *testing.T) {
	t.Parallel()
	bot := rig.Start(t)
	dm := bot.DM(rig.User).Spawn("--label", "phone")
	dm.Say("first words").Want("echo: first words")
	dm.Say("edit old.txt").Card().Click("Allow").Want("allowed yes")
	card := dm.Say("edit new.txt").Card()

	e := startEditor(t, bot)
	e.session = string(orFatal(bot.Client(event.Editor).Session(t.Context(), "phone"))(t).ID)
	e.call("session/list", `{"cwd":%q}`, bot.Workspace).result(e.session, "phone")
	e.call("session/list", `{"cwd":"/elsewhere"}`).result(`"sessions":[]`)
	e.prompt("too soon").failure("-32002", "Load it first")
	const params = `{"sessionId":%q,"cwd":%q,"mcpServers":[]}`
	e.call("session/load", params, "nothing", bot.Workspace).failure("-32002", "nothing")

	load := e.call("session/load", params, e.session, bot.Workspace)
	load.result()
	if said := load.said(); strings.Count(said, "echo: first words") != 1 {
		t.Errorf("the history before the response is %q", said)
	}
	load.want("user_message_chunk", "first words")
	if request := load.permission(); strings.Contains(request.raw, "new.txt") {
		e.choose(request, "yes")
	} else {
		t.Fatalf("a settled request was asked again: %s", request.raw)
	}
	card.Want("Allowed by")

	e.call("session/close", `{"sessionId":%q}`, e.session).result()
	dm.Say("still open").Want("echo: still open")
	resume := e.call("session/resume", params, e.session, bot.Workspace)
	resume.result()
	e.prompt("again").wantAnswer("echo: again")
	if said := resume.said(); strings.Contains(said, "first words") {
		t.Errorf("resuming replayed the history: %q", said)
	}
}

func TestEditorsServersAreOnlyForALocalAdminsNewSession(t *testing.T) {
	t.Parallel()
	bot := rig.Start(t)
	servers := func(name string) string {
		return fmt.Sprintf(`[{"name":%q,"command":"/bin/true","args":["--stdio"],"env":[{"name":"A","value":"b"}]}]`, name)
	}
	local := startEditor(t, bot)
	opening := local.open(servers("local"))
	local.prompt("hello").wantAnswer("echo: hello")
	if said := opening.said(); strings.Contains(said, "left out") || !strings.Contains(bot.ReadFile(bot.TraceFile), `"name":"local"`) {
		t.Errorf("the harness did not get a local admin's server; the editor was told %q", said)
	}

	token := orFatal(bot.Client(event.Terminal).Issue(t.Context(), api.Grant{Person: "laptop", Admin: true}))(t)
	bot.WriteFile("../token", token.Secret+"\n")
	for name, flags := range map[string][]string{
		"joining": {"--session", local.session},
		"remote":  {"--gateway", bot.Gateway().URL, "--token-file", "../token"},
	} {
		e := startEditor(t, bot, flags...)
		e.open(servers(name)).want("MCP servers were left out", name)
		e.prompt("hello").wantAnswer("echo: hello")
		if strings.Contains(bot.ReadFile(bot.TraceFile), `"name":"`+name) {
			t.Errorf("the harness got the server of a %s editor", name)
		}
	}
}

func TestEditorChoosesAgentAndWorkspace(t *testing.T) {
	t.Parallel()
	bot := rig.Start(t)
	bot.WriteFile("sub/a.txt", "")
	openEditor(t, bot, "--agent", rig.Scripted, "--workspace", "sub").prompt("cwd").wantAnswer(bot.Path("sub"))
	startEditor(t, bot, "--agent", "nobody").askForSession("[]").failure("nobody")
	startEditor(t, bot, "--workspace", "/").askForSession("[]").failure(bot.Workspace)
	startEditor(t, bot, "--session", "nothing").askForSession("[]").failure("nothing")
}

func TestEditorIsToldOfItsMistakes(t *testing.T) {
	t.Parallel()
	e := openEditor(t, rig.Start(t))
	e.call("session/fly", "{}").failure("-32601")
	e.call("session/prompt", `{"sessionId":7}`).failure("-32602")
	e.prompt("look", `{"type":"image","mimeType":"image/png","data":"?"}`).failure("-32602", "block 2")
	e.call("session/prompt", `{"sessionId":%q,"prompt":[]}`, e.session).failure()
	garbled := e.now()
	e.send("garbled")
	garbled.want("-32700")
	e.prompt("hello").wantAnswer("echo: hello")
}

func TestEditorIsToldHowToStartTheDaemon(t *testing.T) {
	t.Parallel()
	bot := rig.New(t)
	e := startEditor(t, bot)
	e.askForSession("[]").failure("not running", "acpbot run")
	e.call("session/list", "{}").failure("not running", "acpbot run")
	bot.Start()
	e.open("[]")
	bot.Stop()
	e.prompt("hello").failure("not running", "acpbot run")
}

func TestEditorsBridgeEndsWithItsInput(t *testing.T) {
	t.Parallel()
	bot := rig.New(t)
	if got := bot.Run("acp"); got != (rig.Result{}) {
		t.Errorf("with no input: %+v", got)
	}
	if got := bot.Run("acp", "--log-level", "loud"); got.Code == 0 || got.Stdout != "" || !strings.Contains(got.Stderr, "loud") {
		t.Errorf("with a wrong flag: %+v", got)
	}
}

func TestEditorReachesAGatewayBehindTLS(t *testing.T) {
	t.Parallel()
	if runtime.GOOS != "linux" {
		t.Skip("SSL_CERT_FILE has no effect here")
	}
	var daemon atomic.Pointer[url.URL]
	proxy := httptest.NewTLSServer(&httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		r.SetURL(daemon.Load())
		r.Out.Host = r.In.Host
	}})
	t.Cleanup(proxy.Close)
	authority := filepath.Join(t.TempDir(), "authority.pem")
	bot := rig.Start(t, rig.Config("gateway: {url: "+strconv.Quote(proxy.URL)+"}"), rig.Env("SSL_CERT_FILE="+authority))
	bot.WriteFile(authority, string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: proxy.Certificate().Raw})))
	daemon.Store(orFatal(url.Parse(bot.Gateway().URL))(t))
	admin := bot.Client(event.Terminal)
	bot.WriteFile("../token", orFatal(admin.Issue(t.Context(), api.Grant{Person: "laptop"}))(t).Secret)
	others := openEditor(t, bot)

	e := openEditor(t, bot, "--gateway", proxy.URL, "--token-file", "../token")
	turn := e.prompt("edit a.txt")
	e.choose(turn.permission(), "yes")
	turn.wantAnswer("allowed yes")
	if listed := e.call("session/list", "{}").result(e.session); strings.Contains(listed, others.session) {
		t.Errorf("a user's editor lists another's session: %s", listed)
	}

	if err := admin.Revoke(t.Context(), "laptop"); err != nil {
		t.Fatal(err)
	}
	e.prompt("hello").failure("token")
}

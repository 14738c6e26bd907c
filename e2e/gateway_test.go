package e2e

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"github.com/acpbot/acpbot/adapters/adaptertest"
	"github.com/acpbot/acpbot/e2e/rig"
	"github.com/acpbot/acpbot/internal/event"
	"github.com/acpbot/acpbot/internal/gateway/api"
)

// publicURL is only ever a name in a link or a header.
var publicURL = rig.Config("gateway: {url: 'https://bot.example.org'}")

// A visitor calls a bot's gateway with headers of their own choice.
type visitor struct {
	t      *testing.T
	url    string
	header http.Header
}

func visit(t *testing.T, bot *rig.Bot, token string) visitor {
	t.Helper()
	v := visitor{t, bot.Gateway().URL, http.Header{"Content-Type": {"application/json"}}}
	if token == "" {
		return v
	}
	return v.with("Authorization", "Bearer "+token)
}

func (v visitor) with(name, value string) visitor {
	v.header = maps.Clone(v.header)
	v.header.Set(name, value)
	return v
}

// want calls a route, such as "GET /api/me" or "WS /api/…", and returns the body or the first message.
func (v visitor) want(status int, route, body string) string {
	v.t.Helper()
	got, text := v.send(route, strings.NewReader(body))
	if got != status {
		v.t.Errorf("%s with %v: got %d %.300s, want %d", route, v.header, got, text, status)
	}
	return text
}

func (v visitor) send(route string, body io.Reader) (status int, text string) {
	v.t.Helper()
	method, path, _ := strings.Cut(route, " ")
	if method == "WS" {
		conn, status := v.dial(path)
		if conn != nil {
			_, message, err := conn.ReadMessage()
			succeed(v.t, err)
			text = string(message)
		}
		return status, text
	}
	request, err := http.NewRequestWithContext(v.t.Context(), method, v.url+path, body)
	succeed(v.t, err)
	request.Header, request.Host = v.header, cmp.Or(v.header.Get("Host"), request.Host)
	response, err := http.DefaultClient.Do(request)
	succeed(v.t, err)
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	succeed(v.t, err)
	return response.StatusCode, string(data)
}

func (v visitor) dial(path string) (_ *websocket.Conn, status int) {
	v.t.Helper()
	conn, response, err := websocket.DefaultDialer.DialContext(v.t.Context(), "ws"+strings.TrimPrefix(v.url, "http")+path, v.header)
	if response == nil {
		v.t.Fatal(err)
	}
	defer response.Body.Close()
	if conn != nil {
		v.t.Cleanup(func() { conn.Close() })
		succeed(v.t, conn.SetReadDeadline(time.Now().Add(adaptertest.Patience)))
	}
	return conn, response.StatusCode
}

// readSocket returns what a WebSocket sends until that holds a text, or the socket has ended.
func readSocket(t *testing.T, conn *websocket.Conn, until string) (all string, ended bool) {
	t.Helper()
	for !strings.Contains(all, until) {
		_, message, err := conn.ReadMessage()
		if late, ok := errors.AsType[net.Error](err); ok && late.Timeout() {
			t.Fatalf("the socket is still open, and has sent only %s", all)
		} else if err != nil {
			return all, true
		}
		all += string(message)
	}
	return all, false
}

func succeed(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func grantToken(t *testing.T, bot *rig.Bot, grant api.Grant) api.Token {
	t.Helper()
	token, err := bot.Client(event.Terminal).Issue(t.Context(), grant)
	succeed(t, err)
	return token
}

func tokenOf(t *testing.T, bot *rig.Bot, p rig.Person) api.Token {
	t.Helper()
	return grantToken(t, bot, api.Grant{Person: fmt.Sprintf("%s:%s", bot.Sim.Platform(), bot.ID(p))})
}

func sessionLabelled(t *testing.T, bot *rig.Bot, label string) api.Session {
	t.Helper()
	session, err := bot.Client(event.Terminal).Session(t.Context(), label)
	succeed(t, err)
	return session
}

func sessionRoutes(target string) []string {
	path := " /api/sessions/" + target
	return []string{"GET" + path, "GET" + path + "/messages", "WS" + path + "/live", "WS" + path + "/events", "POST" + path + "/prompts"}
}

func adminRoutes() []string {
	return []string{"GET /metrics", "GET /api/audit", "POST /api/pairings", "GET /api/tokens", "DELETE /api/tokens/anyone"}
}

func TestGatewayRefusesAllButItsOwnClients(t *testing.T) {
	t.Parallel()
	bot := rig.Start(t, publicURL)
	dm, token := bot.DM(rig.Admin).Spawn("--label job"), bot.Gateway().Token
	nobody, admin := visit(t, bot, ""), visit(t, bot, token)
	routes := append(append(sessionRoutes("job"), adminRoutes()...), "GET /api/me", "GET /api/sessions", "GET /api/approvals",
		"GET /api/doctor", "GET /api/web/chats", "GET /api/changes", "GET /api/complete", "POST /api/commands", "POST /api/messages", "POST /api/tokens", "POST /api/signout")
	for _, route := range routes {
		const body = `{"text": "hello"}`
		nobody.want(http.StatusUnauthorized, route, body)
		nobody.want(http.StatusUnauthorized, route+"?token="+token, body)
		nobody.with("Authorization", "Bearer ").want(http.StatusUnauthorized, route, body)
		nobody.with("Sec-WebSocket-Protocol", api.Subprotocol+", bearer.wrong").want(http.StatusUnauthorized, route, body)
		visit(t, bot, token[:len(token)-1]).want(http.StatusUnauthorized, route, body)
		for _, origin := range []string{"https://other.example", "null", "http://127.0.0.1:1", "https://bot.example.org.other.example"} {
			admin.with("Origin", origin).want(http.StatusForbidden, route, body)
		}
		admin.with("Host", "other.example").want(http.StatusForbidden, route, body)
		admin.with("Host", "localhost.other.example").with("Origin", "http://localhost.other.example").want(http.StatusForbidden, route, body)
	}
	nobody.with("Host", "other.example").want(http.StatusForbidden, "GET /", "")
	dm.All().WantNo("hello")

	for _, own := range []visitor{
		admin,
		admin.with("Origin", admin.url),
		admin.with("Host", "localhost:8000").with("Origin", "http://localhost:8000"), // through an SSH tunnel
		admin.with("Host", "bot.example.org").with("Origin", "https://bot.example.org"),
		admin.with("Origin", "https://bot.example.org"), // through a proxy that changes the host
	} {
		own.want(http.StatusOK, "GET /api/me", "")
		own.want(http.StatusSwitchingProtocols, "WS /api/sessions/job/live", "")
	}
	nobody.with("Sec-WebSocket-Protocol", api.Subprotocol+", bearer."+token).want(http.StatusSwitchingProtocols, "WS /api/sessions/job/live", "")
}

func TestGatewayRefusesBadInput(t *testing.T) {
	t.Parallel()
	bot := rig.Start(t)
	dm := bot.DM(rig.Admin).Spawn("--label job")
	admin := visit(t, bot, bot.Gateway().Token)
	text := func(size int) string { return `{"text": "` + strings.Repeat("x", size) + `"}` }
	patient := admin.with("Expect", "100-continue") // so that a refusal is read, and not met as a broken pipe
	patient.want(http.StatusRequestEntityTooLarge, "POST /api/commands", text(api.MaxBody))
	patient.want(http.StatusRequestEntityTooLarge, "POST /api/signin", text(api.MaxBody))
	patient.want(http.StatusRequestEntityTooLarge, "POST /api/sessions/job/prompts", text(api.MaxPromptBody))
	if status, _ := admin.send("POST /api/commands", io.MultiReader(strings.NewReader(text(api.MaxBody)))); status != http.StatusRequestEntityTooLarge {
		t.Errorf("a long body of unstated length: got %d", status)
	}
	admin.want(http.StatusRequestEntityTooLarge, "POST /api/sessions/job/prompts", `{"files": [`+strings.Repeat("{},", 100)+"{}]}")
	for _, body := range []string{`{"text": "hello", "ref": "` + strings.Repeat("x", 201) + `"}`, "", "{", "[]", `{"text": 1}`, `{"txet": "hello"}`, `{"text": " "}`} {
		admin.want(http.StatusBadRequest, "POST /api/sessions/job/prompts", body)
	}
	for _, route := range []string{"GET /api/sessions/job/messages?limit=many", "GET /api/audit?before=-1", "GET /api/changes?wait=1s", "WS /api/sessions/job/events?from=x"} {
		admin.want(http.StatusBadRequest, route, "")
	}
	admin.want(http.StatusNotFound, "GET /api/nothing", "")

	conn, _ := admin.dial("/api/sessions/job/events")
	_ = conn.WriteMessage(websocket.TextMessage, []byte(text(api.MaxBody))) // the gateway may hang up before its end
	if all, ended := readSocket(t, conn, "xxx"); !ended {
		t.Errorf("the socket took a message: %.200s", all)
	}
	dm.Say("still there").Want("echo: still there")
}

func TestGatewayKeepsAUserToTheirOwnSessions(t *testing.T) {
	t.Parallel()
	bot := rig.Start(t)
	own, other := bot.DM(rig.User).Spawn("--label mine"), bot.DM(rig.SecondUser).Spawn("--label theirs")
	user := visit(t, bot, tokenOf(t, bot, rig.User).Secret)
	var start api.Changes
	succeed(t, json.Unmarshal([]byte(user.want(http.StatusOK, "GET /api/changes", "")), &start))
	card := other.Say("edit private.txt").Card()
	own.Say("edit a.txt").Card()
	mine, theirs := sessionLabelled(t, bot, "mine"), sessionLabelled(t, bot, "theirs")

	for _, route := range []string{"GET /api/sessions", "GET /api/approvals", "GET /api/changes?after=" + start.Cursor} {
		if got := user.want(http.StatusOK, route, ""); !strings.Contains(got, string(mine.ID)) || strings.Contains(got, string(theirs.ID)) {
			t.Errorf("%s: %s", route, got)
		}
	}
	if got := user.want(http.StatusOK, "GET /api/complete?line=close+", ""); !strings.Contains(got, "mine") || strings.Contains(got, "theirs") {
		t.Errorf("completions: %s", got)
	}
	for _, route := range append(append(sessionRoutes("theirs"), sessionRoutes(string(theirs.ID))...), adminRoutes()...) {
		user.want(http.StatusForbidden, route, `{"text": "hello"}`)
	}
	for _, grant := range []string{`{"admin": true}`, `{"person": "friend"}`, `{"person": "local", "link": true}`, `{}`} {
		user.want(http.StatusForbidden, "POST /api/tokens", grant)
	}
	post := `{"conversation": %q, "markdown": "hello"}`
	user.want(http.StatusForbidden, "POST /api/messages", fmt.Sprintf(post, other.Conversation))
	user.want(http.StatusOK, "POST /api/messages", fmt.Sprintf(post, own.Conversation))

	for _, command := range []string{
		`{"line": "close theirs"}`,
		`{"line": "users add friend"}`,
		`{"name": "spawn", "servers": [{"name": "x"}]}`,
		fmt.Sprintf(`{"name": "approve", "args": [%q]}`, theirs.Requests[0]),
		fmt.Sprintf(`{"name": "cancel", "session": %q}`, theirs.ID),
		fmt.Sprintf(`{"name": "cancel", "in": %q}`, other.Conversation),
		fmt.Sprintf(`{"click": %q}`, card.Buttons[0].Action),
	} {
		status, got := user.send("POST /api/commands", strings.NewReader(command))
		if status != http.StatusForbidden && !strings.Contains(got, `"ok":false`) || strings.Contains(got, string(theirs.ID)) {
			t.Errorf("%s: got %d %s", command, status, got)
		}
	}
	card.WantOpen()
	other.All().WantNo("hello")
	since := own.Now()
	user.want(http.StatusOK, "POST /api/commands", fmt.Sprintf(`{"name": "approve", "args": [%q]}`, mine.Requests[0]))
	since.Want("allowed yes")
}

func TestGatewayShowsNoPrivateCardWhereAnyUserMayDecide(t *testing.T) {
	t.Parallel()
	bot := rig.Start(t, rig.Config("permissions: {approvers: users}"))
	bot.DM(rig.SecondUser).Say("edit private.txt").Card()
	bot.DM(rig.User).Say("edit mine.txt").Card()
	got := visit(t, bot, tokenOf(t, bot, rig.User).Secret).want(http.StatusOK, "GET /api/approvals", "")
	if !strings.Contains(got, "mine.txt") || strings.Contains(got, "private.txt") {
		t.Errorf("got %s", got)
	}
}

func TestGatewayHangsUpOnWhoeverLosesAccess(t *testing.T) {
	t.Parallel()
	bot := rig.Start(t)
	admin, id := bot.DM(rig.Admin), string(bot.ID(rig.Stranger))
	admin.Say("/acp users add " + id).Want("is now a user")
	dm := bot.DM(rig.Stranger).Spawn("--label job")
	listen := func(token api.Token) (wantEnd func()) {
		v := visit(t, bot, token.Secret)
		live, _ := v.dial("/api/sessions/job/live")
		events, _ := v.dial("/api/sessions/job/events")
		return func() {
			t.Helper()
			for _, conn := range []*websocket.Conn{live, events} {
				readSocket(t, conn, "until it ends")
			}
			v.want(http.StatusUnauthorized, "GET /api/me", "")
		}
	}
	revoked, kept := tokenOf(t, bot, rig.Stranger), tokenOf(t, bot, rig.Stranger)
	wantRevokedEnd, wantKeptEnd := listen(revoked), listen(kept)
	bystander, _ := visit(t, bot, kept.Secret).dial("/api/sessions/job/events")
	succeed(t, bot.Client(event.Terminal).Revoke(t.Context(), revoked.ID))
	wantRevokedEnd()
	dm.Say("say afterwards")
	if _, ended := readSocket(t, bystander, "afterwards"); ended {
		t.Error("another token's socket ended too")
	}
	admin.Say("/acp users remove " + id).Want("is removed")
	wantKeptEnd()
	admin.Say("/acp users add " + id).Want("is now a user")
	visit(t, bot, kept.Secret).want(http.StatusUnauthorized, "GET /api/me", "")
}

func TestGatewayHangsUpOnADemotedAdmin(t *testing.T) {
	t.Parallel()
	bot := rig.Start(t)
	admin, id := bot.DM(rig.Admin).Spawn("--label job"), string(bot.ID(rig.User))
	admin.Say("/acp users add --admin " + id).Want("is now an admin")
	v := visit(t, bot, tokenOf(t, bot, rig.User).Secret)
	conn, _ := v.dial("/api/sessions/job/live")
	admin.Say("/acp users remove " + id).Want("stays a user")
	readSocket(t, conn, "until it ends")
	v.want(http.StatusForbidden, "WS /api/sessions/job/live", "")
}

func TestGatewayLinkSignsInOnce(t *testing.T) {
	t.Parallel()
	bot := rig.Start(t)
	address, code, _ := strings.Cut(grantToken(t, bot, api.Grant{Link: true}).Link, "/#signin=")
	if address != bot.Gateway().URL {
		t.Errorf("the link leads to %q", address)
	}
	signIn := func(status int, code string) (token api.Token) {
		t.Helper()
		succeed(t, json.Unmarshal([]byte(visit(t, bot, "").want(status, "POST /api/signin", fmt.Sprintf(`{"code": %q}`, code))), &token))
		return token
	}
	visit(t, bot, code).want(http.StatusUnauthorized, "GET /api/me", "")
	signIn(http.StatusUnauthorized, "")
	secret := signIn(http.StatusOK, code).Secret
	signIn(http.StatusUnauthorized, code)
	signIn(http.StatusUnauthorized, secret)

	previous := bot.Gateway().Token
	bot.Restart()
	visit(t, bot, previous).want(http.StatusUnauthorized, "GET /api/me", "")
	browser := visit(t, bot, secret)
	if got := browser.want(http.StatusOK, "GET /api/me", ""); !strings.Contains(got, `"admin":true,"local":false`) {
		t.Errorf("the browser is %s", got)
	}
	browser.want(http.StatusOK, "POST /api/signout", "")
	browser.want(http.StatusUnauthorized, "GET /api/me", "")
	if strings.Contains(bot.Output(), secret) || strings.Contains(bot.Output(), previous) {
		t.Error("the daemon printed a token")
	}
}

func TestGatewayMasksSecrets(t *testing.T) {
	t.Parallel()
	bot := rig.Start(t)
	secret, dm := bot.Sim.Secrets()[0], bot.DM(rig.Admin).Spawn("--label job")
	admin, client := visit(t, bot, bot.Gateway().Token), bot.Client(event.Editor)
	wantMasked := func(what, text string) {
		t.Helper()
		for i := range len(secret) - 11 {
			if part := secret[i : i+12]; strings.Contains(text, part) && !strings.Contains(secret[:strings.Index(secret, ":")+1], part) {
				t.Errorf("%s shows %q: %.2000s", what, part, text)
				return
			}
		}
	}
	live, _ := admin.with(api.SurfaceHeader, string(event.Web)).dial("/api/sessions/job/live")
	events, _ := admin.dial("/api/sessions/job/events")

	// Neither the prompt nor any chunk has enough of the secret to be found by itself.
	var script string
	for _, step := range []string{"think", "say"} {
		for rest := "<" + secret + ">"; rest != ""; rest = rest[min(7, len(rest)):] {
			script += fmt.Sprintf("%s %q; sleep 20ms; ", step, rest[:min(7, len(rest))])
		}
	}
	start, streamed := sessionLabelled(t, bot, "job").Last, ""
	gather := func(u api.Update) error {
		switch e := u.Record.Event.(type) {
		case event.Text:
			streamed += e.Text
		case event.Thought:
			streamed += e.Text
		}
		return nil
	}
	_, err := client.Turn(t.Context(), "job", api.Prompt{Text: script + "say " + secret[:6]}, gather)
	if want := "<•••••><•••••>" + secret[:6]; err != nil || streamed != want {
		t.Errorf("streamed %q and %v, want %q", streamed, err, want)
	}

	// A client may begin, or go on, in the middle of the secret.
	for from, last := start, sessionLabelled(t, bot, "job").Last; from <= last; from++ {
		streamed = ""
		var updates []api.Update
		succeed(t, json.Unmarshal([]byte(admin.want(http.StatusSwitchingProtocols, fmt.Sprint("WS /api/sessions/job/events?from=", from), "")), &updates))
		for _, u := range updates {
			_ = gather(u) // it has no error
		}
		wantMasked(fmt.Sprint("following from ", from), streamed)
	}

	bot.WriteFile("notes.txt", "token: "+secret)
	dm.Say(fmt.Sprintf("tool %[1]s %[1]s; plan %[1]s; edit a.txt %[1]s; run curl %[1]s last", secret)).Card().Click("Deny").Card()
	replay, _ := admin.dial("/api/sessions/job/events")
	for name, conn := range map[string]*websocket.Conn{"live": live, "events": events, "stored events": replay} {
		all, _ := readSocket(t, conn, "wants to run")
		wantMasked(name, all)
	}
	for _, route := range []string{
		"GET /api/sessions", "GET /api/sessions/job", "GET /api/sessions/job/messages", "GET /api/approvals", "GET /api/audit",
		"GET /api/doctor", "GET /metrics", "GET /api/sessions/" + secret, "GET /api/complete?line=" + secret, "GET /api/" + secret,
	} {
		_, got := admin.send(route, nil)
		wantMasked(route, got)
	}
	for _, line := range []string{"status " + secret, "export job", "get notes.txt --session job"} {
		result, err := client.Run(t.Context(), api.Command{Line: line})
		succeed(t, err)
		if result.File != nil {
			result.Text += string(result.File.Data)
		}
		if wantMasked(line, result.Text); !strings.Contains(result.Text, "•••••") {
			t.Errorf("%s: nothing is masked in %q", line, result.Text)
		}
	}
}

func TestGatewayFollowingSurvivesAKill(t *testing.T) {
	t.Parallel()
	bot := rig.Start(t)
	dm, client := bot.DM(rig.User).Spawn("--label job"), bot.Client(event.Editor)
	ctx, cancel := context.WithTimeout(t.Context(), 3*adaptertest.Patience)
	defer cancel()
	session := sessionLabelled(t, bot, "job")
	// transcript follows the session to its end. It holds a line for each event, and all text joined.
	transcript := func(from event.Seq, see func(string)) (all string, err error) {
		next := from
		err = client.Follow(ctx, api.Following{Session: session.ID, From: from, Visit: func(u api.Update) error {
			if u.Record == nil {
				return nil
			}
			if u.Record.Seq < next {
				return fmt.Errorf("event %d came when %d was due", u.Record.Seq, next)
			}
			next = u.Record.Seq + 1
			if text, ok := u.Record.Event.(event.Text); ok {
				all += text.Text
				see(all)
			} else {
				all += fmt.Sprintf("\n%d %T\n", u.Record.Seq, u.Record.Event)
			}
			return nil
		}})
		return all, err
	}
	midTurn, reached := context.WithCancel(ctx)
	var followed string
	over := make(chan error)
	go func() {
		var err error
		followed, err = transcript(session.Last+1, func(all string) {
			if strings.Contains(all, "[20]") {
				reached()
			}
		})
		reached()
		over <- err
	}()
	dm.Say("chunks 5000 [{n}] 2ms")
	<-midTurn.Done()
	bot.Kill()
	bot.Start()
	dm.Say("say after the restart").Want("after the restart")
	dm.Say("/acp close").Want("is closed")
	succeed(t, <-over)

	stored, err := transcript(session.Last+1, func(string) {})
	succeed(t, err)
	// A follower hears text before it is stored, so the kill may leave it with the next few chunks too.
	chunk, n := regexp.MustCompile(`\[\d+\]`), 0
	rest := chunk.ReplaceAllStringFunc(followed, func(got string) string {
		if n++; got != fmt.Sprintf("[%d]", n) {
			t.Fatalf("chunk %d is %s", n, got)
		}
		return ""
	})
	if n < max(20, strings.Count(stored, "[")) || rest != chunk.ReplaceAllString(stored, "") || !strings.Contains(rest, "after the restart") {
		t.Errorf("followed:\n%s\nstored:\n%s", followed, stored)
	}
}

func TestGatewayTellsWhyASpawnFailed(t *testing.T) {
	t.Parallel()
	bot := rig.Start(t, rig.AgentFlags("-stderr", "out of order", "-exit", "3"))
	result, err := bot.Client(event.Terminal).Run(t.Context(), api.Command{Name: "spawn"})
	if err != nil || result.OK || !strings.Contains(result.Text, "out of order") {
		t.Errorf("got %+v and %v", result, err)
	}
}

func TestGatewayPromptShowsInTheBoundChat(t *testing.T) {
	t.Parallel()
	bot := rig.Start(t)
	topic := bot.Forum(rig.User).Topic().Spawn("--label job")
	since := topic.Now()
	user := visit(t, bot, tokenOf(t, bot, rig.User).Secret).with(api.SurfaceHeader, string(event.Editor))
	user.want(http.StatusOK, "POST /api/sessions/job/prompts", `{"text": "edit a.txt"}`)
	since.Want("in an editor", "edit a.txt")
	since.Card().Click("Allow").Want("allowed yes")
	bot.WantFile("a.txt", "edited\n")
}

func TestGatewayHealthAndMetrics(t *testing.T) {
	t.Parallel()
	bot := rig.Start(t)
	visit(t, bot, "").want(http.StatusOK, "GET /healthz", "")
	bot.DM(rig.User).Say("edit a.txt").Card()
	got := visit(t, bot, grantToken(t, bot, api.Grant{Person: "prometheus", Admin: true}).Secret).want(http.StatusOK, "GET /metrics", "")
	for _, line := range []string{"# TYPE acpbot_sessions gauge", `acpbot_sessions{state="asking"} 1`, `acpbot_sessions{state="idle"} 0`, "# TYPE go_goroutines gauge"} {
		if !strings.Contains(got, line+"\n") {
			t.Errorf("no line %q in\n%s", line, got)
		}
	}
	for line := range strings.Lines(got) {
		if strings.HasPrefix(line, "# TYPE") && strings.Count(got, line) > 1 {
			t.Errorf("Prometheus would refuse a second %q", line)
		}
	}
}

func TestGatewayPorts(t *testing.T) {
	t.Parallel()
	// At most one of the two can have the default port.
	unset := rig.Config("gateway: {listen: ''}")
	first, second := rig.Start(t, unset), rig.Start(t, unset)
	for _, bot := range []*rig.Bot{first, second} {
		visit(t, bot, bot.Gateway().Token).want(http.StatusOK, "GET /api/me", "")
		if address := bot.Gateway().URL; !strings.HasPrefix(address, "http://127.0.0.1:") || !strings.Contains(bot.Output(), address) {
			t.Errorf("the gateway is at %s", address)
		}
	}
	taken := strings.TrimPrefix(second.Gateway().URL, "http://")
	got := rig.New(t, rig.Config(fmt.Sprintf("gateway: {listen: %q}", taken))).Run("run")
	if got.Code == 0 || !strings.Contains(got.Stderr, "gateway.listen") || !strings.Contains(got.Stderr, taken) {
		t.Errorf("with its port taken: %+v", got)
	}
}

func TestGatewayLinkIsOnACardWhoseDiffDoesNotFit(t *testing.T) {
	t.Parallel()
	card := func(bot *rig.Bot, lines int) string {
		bot.WriteFile("new.txt", strings.Repeat("a line of the new text\n", lines))
		card := bot.DM(rig.User).Say("rewrite a.txt new.txt").Card()
		card.Click("Deny").Want("denied no")
		return strings.ReplaceAll(card.Text, "\u2060", "") // which keeps Telegram from seeing a command in a link's text
	}
	reachable := rig.Start(t, publicURL)
	got := card(reachable, 500)
	if id := got[strings.LastIndexAny(got, " \n")+1:]; !strings.Contains(got, "https://bot.example.org/#/approvals/"+strings.Trim(id, "`")) {
		t.Errorf("no link to the request on %s", got)
	}
	for _, got := range []string{card(reachable, 2), card(rig.Start(t), 500)} {
		if strings.Contains(got, "http") {
			t.Errorf("a link on %s", got)
		}
	}
}

package e2e

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/acpbot/acpbot/e2e/rig"
	"github.com/acpbot/acpbot/internal/event"
	"github.com/acpbot/acpbot/internal/gateway/api"
)

// A spaceSource is an input of spaces without end, which counts how many were taken.
type spaceSource struct{ taken atomic.Int64 }

func (s *spaceSource) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = ' '
	}
	s.taken.Add(int64(len(p)))
	return len(p), nil
}

// wantTakenAbout allows for what pipes and sockets hold.
func (s *spaceSource) wantTakenAbout(t *testing.T, limit int64) {
	t.Helper()
	if taken := s.taken.Load(); taken > limit+32<<20 {
		t.Errorf("%d MiB were read, where the limit is %d MiB", taken>>20, limit>>20)
	}
}

// paddedTo returns a JSON object of some size, with the spaces before its end.
func paddedTo(size int, object string) string {
	return object[:len(object)-1] + strings.Repeat(" ", size-len(object)) + "}"
}

func TestGatewayTakesABodyUpToTheLimit(t *testing.T) {
	t.Parallel()
	bot := rig.Start(t)
	bot.DM(rig.Admin).Spawn("--label job")
	admin := visit(t, bot, bot.Gateway().Token)
	admin.want(http.StatusOK, "POST /api/commands", paddedTo(8<<20, `{"line": "sessions"}`))
	admin.want(http.StatusOK, "POST /api/sessions/job/prompts", paddedTo(80<<20, `{"text": "say a"}`))

	var endless spaceSource
	request := orFatal(http.NewRequestWithContext(t.Context(), http.MethodPost, admin.url+"/api/commands", &endless))(t)
	request.Header = admin.header
	if response, err := http.DefaultClient.Do(request); err == nil { // else the gateway has hung up first
		if response.Body.Close(); response.StatusCode != http.StatusRequestEntityTooLarge {
			t.Errorf("a body without end: got %s", response.Status)
		}
	}
	endless.wantTakenAbout(t, 8<<20)

	_, err := bot.Client(event.Terminal).Run(t.Context(), api.Command{Line: strings.Repeat("x", 9<<20)})
	if refusal, ok := errors.AsType[*api.Error](err); !ok || !strings.Contains(refusal.Message, "8192 KiB") {
		t.Errorf("our own client: got %v", err)
	}
}

func TestGatewayPagesUpToTheLimit(t *testing.T) {
	t.Parallel()
	sh := shellWithSession(t, rig.Config("permissions: {mode: deny-all}"))
	// Each refusal is a message, and an entry of the audit log.
	sh.script("prompt", "work", strings.Repeat("run ls; ", 1001)).exits(exitStopped)
	client := sh.Client(event.Terminal)
	for asked, want := range map[int]int{0: 200, 999: 999, 1000: 1000, 1 << 60: 1000} {
		page, entries := orFatal(client.Messages(t.Context(), "work", 0, asked))(t), orFatal(client.Audit(t.Context(), "", 0, asked))(t)
		if len(page.Messages) != want || !page.Earlier || len(entries) != want {
			t.Errorf("a limit of %d gives %d messages and %d entries, want %d", asked, len(page.Messages), len(entries), want)
		}
	}
	if all := printedJSON[[]api.AuditEntry](t, sh.script("audit", "--json", "--limit", "5000").exits(exitOK)); len(all) <= 1001 {
		t.Errorf("the command line lists %d entries", len(all))
	}
}

func TestMCPListsEventsUpToTheLimit(t *testing.T) {
	t.Parallel()
	sh := shellWithSession(t, rig.Config("permissions: {mode: deny-all}"))
	a := connectAssistant(t, sh.Bot)
	cursor := a.call("wait_for_events", toolInput{}).Cursor
	sh.script("prompt", "work", strings.Repeat("run ls; ", 45)).exits(exitStopped)
	if got := a.call("wait_for_events", toolInput{"cursor": cursor}); len(got.Events) < 45 || got.Missed {
		t.Errorf("below the limit: %d events, missed %v", len(got.Events), got.Missed)
	}
	sh.script("prompt", "work", strings.Repeat("run ls; ", 100)).exits(exitStopped)
	if got := a.call("wait_for_events", toolInput{"cursor": cursor}); len(got.Events) != 100 || !got.Missed {
		t.Errorf("above the limit: %d events, missed %v", len(got.Events), got.Missed)
	}
}

func TestCLITakesInputUpToTheLimit(t *testing.T) {
	t.Parallel()
	sh := shellWithSession(t)
	piped := func(in io.Reader) *shellRun {
		cmd := shellCommand(sh.Bot, "prompt", "work")
		cmd.Stdin = in
		return inScript(t, cmd)
	}
	piped(strings.NewReader("say"+strings.Repeat(" ", 1<<20-len("saywhole"))+"whole")).exits(exitOK, "whole")
	var endless spaceSource
	piped(&endless).exits(exitUsage, "larger than 1 MiB")
	endless.wantTakenAbout(t, 1<<20)

	for name, size := range map[string]int64{"most": 50 << 20, "huge": 1 << 40} {
		sh.WriteFile(name, "")
		succeed(t, os.Truncate(sh.Path(name), size))
	}
	sh.script("prompt", "work", "say taken", "--file", "most").exits(exitOK, "taken")
	sh.script("prompt", "work", "say taken", "--file", "huge").exits(exitUsage, "larger than 50 MiB")
	sh.script("prompt", "work", "say taken", "--file", "most", "--file", "most", "--file", "unread").exits(exitUsage, "larger than 60 MiB")
}

func TestAnswerUpToTheLimitIsWhole(t *testing.T) {
	t.Parallel()
	sh := shellWithSession(t)
	size := 0
	end := orFatal(sh.Client(event.Terminal).Turn(t.Context(), "work", api.Prompt{Text: fmt.Sprint("huge ", 16<<20)}, func(u api.Update) error {
		if text, ok := u.Record.Event.(event.Text); ok {
			size += len(text.Text)
		}
		return nil
	}))(t)
	if size != 16<<20 || end.Stop != "" {
		t.Errorf("got %d bytes, and %+v", size, end)
	}
}

func TestStdioServersTakeLinesUpToTheLimit(t *testing.T) {
	t.Parallel()
	for _, server := range []struct {
		command, call string
		mebibytes     int
	}{
		{"acp", `"method":"initialize","params":{"protocolVersion":1}`, 80},
		{"mcp serve", `"method":"ping"`, 8},
	} {
		cmd := rig.New(t).Command(strings.Fields(server.command)...)
		stdin, answers := orFatal(cmd.StdinPipe())(t), bufio.NewReader(orFatal(cmd.StdoutPipe())(t))
		succeed(t, cmd.Start())
		call := func(id int) string { return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,%s}`, id, server.call) }
		most := server.mebibytes << 20
		for _, c := range []struct{ line, id, want string }{
			{paddedTo(most+1, call(1)), "1", fmt.Sprintf("limit of %d MiB", server.mebibytes)},
			{"not JSON", "null", "-32700"},
			{paddedTo(most, call(2)), "2", `"result"`},
		} {
			orFatal(io.WriteString(stdin, c.line+"\n"))(t)
			answer := orFatal(answers.ReadString('\n'))(t)
			if id := printedJSON[struct{ ID json.RawMessage }](t, answer).ID; string(id) != c.id || !strings.Contains(answer, c.want) {
				t.Errorf("%s: got %.300s, want the ID %s and %q", server.command, answer, c.id, c.want)
			}
		}
		succeed(t, errors.Join(stdin.Close(), cmd.Wait()))
	}
}

func TestGatewayListsTheThousandLatestSessions(t *testing.T) {
	t.Parallel()
	bot := rig.New(t)
	seedSessions(t, bot, 1001)
	bot.Start()
	client := bot.Client(event.Terminal)
	list, err := client.Sessions(t.Context())
	if err != nil || len(list) != 1000 {
		t.Fatalf("got %d sessions, and %v", len(list), err)
	}
	if first, last := list[0].Label, list[999].Label; first != "s1000" || last != "s1" {
		t.Errorf("the list runs from %s to %s", first, last)
	}
	if _, err := client.Session(t.Context(), "s0"); err != nil {
		t.Errorf("the one that is left out: %v", err)
	}
}

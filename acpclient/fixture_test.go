package acpclient_test

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/google/go-cmp/cmp"
	"go.uber.org/goleak"

	"github.com/acpbot/acpbot/acpclient"
	"github.com/acpbot/acpbot/acpclient/acptest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

var silent = slog.New(slog.DiscardHandler)

func equal[T any](t testing.TB, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
}

func succeed(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantFailure(t testing.TB, err error, cause acpclient.Cause, detail string) {
	t.Helper()
	if f, ok := errors.AsType[*acpclient.Failure](err); !ok || f.Cause != cause || !strings.Contains(f.Detail, detail) {
		t.Errorf("got %v, want %s with %q", err, cause, detail)
	}
}

// A peer is a harness whose every line the test writes, in a synctest bubble.
type peer struct {
	*testing.T
	conn    *acpclient.Conn
	session *acpclient.Session
	stdout  *io.PipeWriter
	sent    chan acptest.Message
	heard   chan acpclient.Update
}

// withPeer runs a test against a new connection, and validates all that it sent.
func withPeer(t *testing.T, test func(*peer)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		stdin, toHarness := io.Pipe()
		fromHarness, stdout := io.Pipe()
		p := &peer{
			T: t, conn: acpclient.Connect(toHarness, fromHarness, silent), stdout: stdout,
			sent: make(chan acptest.Message, 100), heard: make(chan acpclient.Update, 10_000),
		}
		trace, err := os.Create(filepath.Join(t.TempDir(), "trace"))
		succeed(t, err)
		go func() {
			for lines := bufio.NewScanner(io.TeeReader(stdin, trace)); lines.Scan(); {
				var m acptest.Message
				_ = json.Unmarshal(lines.Bytes(), &m) // the trace is validated
				p.sent <- m
			}
		}()
		t.Cleanup(func() {
			stdout.Close()
			synctest.Wait()
			trace.Close()
			acptest.ValidateTrace(t, trace.Name())
		})
		test(p)
	})
}

// withSession is withPeer with the session "s" open.
func withSession(t *testing.T, test func(*peer)) {
	t.Helper()
	withPeer(t, func(p *peer) {
		p.initialize(`{"sessionCapabilities":{"close":{},"resume":{}}}`)
		p.open(`{"sessionId":"s"}`)
		test(p)
	})
}

func (p *peer) sink(u acpclient.Update) { p.heard <- u }

// start makes a call in the background, and returns a function that waits for its error.
func start(call func() error) func() error {
	done := make(chan error, 1)
	go func() { done <- call() }()
	return func() error { return <-done }
}

func (p *peer) startInitialize() func() error {
	return start(func() error { _, err := p.conn.Initialize(p.Context()); return err })
}

func (p *peer) startNew(ctx context.Context) func() error {
	return start(func() (err error) { p.session, err = p.conn.NewSession(ctx, "/work", p.sink); return err })
}

func (p *peer) startResume(ctx context.Context) func() error {
	return start(func() (err error) { p.session, err = p.conn.ResumeSession(ctx, "s", "/work", p.sink); return err })
}

func (p *peer) initialize(capabilities string) {
	p.Helper()
	wait := p.startInitialize()
	p.reply(p.expect("initialize"), `{"protocolVersion":1,"agentInfo":{"name":"gemini-cli","version":"1"},"agentCapabilities":`+capabilities+`}`)
	succeed(p, wait())
}

func (p *peer) open(result string) {
	p.Helper()
	wait := p.startNew(p.Context())
	p.reply(p.expect("session/new"), result)
	succeed(p, wait())
}

func (p *peer) prompt() acptest.Message {
	p.Helper()
	p.session.Prompt(acpclient.Prompt{Text: "go"})
	return p.expect("session/prompt")
}

// expect returns the client's next message, which has that method, or none if it is a response.
func (p *peer) expect(method string) acptest.Message {
	p.Helper()
	synctest.Wait()
	if len(p.sent) == 0 {
		p.Fatalf("the client sent nothing, want %q", method)
	}
	m := <-p.sent
	equal(p, m.Method, method)
	return m
}

// expectAnswer checks the answer to a permission request. No option stands for "cancelled".
func (p *peer) expectAnswer(id, option string) {
	p.Helper()
	var got struct{ Outcome map[string]string }
	m := p.expect("")
	succeed(p, json.Unmarshal(m.Result, &got))
	want := map[string]string{"outcome": "selected", "optionId": option}
	if option == "" {
		want = map[string]string{"outcome": "cancelled"}
	}
	equal(p, string(m.ID), id)
	equal(p, got.Outcome, want)
}

func (p *peer) expectSilence() {
	p.Helper()
	if synctest.Wait(); len(p.sent) > 0 {
		p.Errorf("the client sent %s", <-p.sent)
	}
}

// write sends a message with those fields, and waits until the client has handled it.
func (p *peer) write(format string, args ...any) {
	fields := strings.ReplaceAll(fmt.Sprintf(format, args...), "\n", "")
	fmt.Fprintf(p.stdout, `{"jsonrpc":"2.0",%s}`+"\n", fields)
	synctest.Wait()
}

func (p *peer) reply(to acptest.Message, result string) {
	p.write(`"id":%s,"result":%s`, to.ID, result)
}

func (p *peer) refuse(to acptest.Message, err string) { p.write(`"id":%s,"error":%s`, to.ID, err) }

func (p *peer) update(kind, fields string) {
	p.write(`"method":"session/update","params":{"sessionId":"s","update":{"sessionUpdate":%q,%s}}`, kind, fields)
}

func (p *peer) say(text string) {
	p.update("agent_message_chunk", fmt.Sprintf(`"content":{"type":"text","text":%q}`, text))
}

func (p *peer) request(id, call string) {
	p.write(`"id":%s,"method":"session/request_permission","params":{"sessionId":"s","toolCall":%s,"options":[
		{"optionId":"a1","name":"A","kind":"allow_once"},{"optionId":"a2","name":"B","kind":"allow_once"},
		{"optionId":"no","name":"No","kind":"reject_once"}]}`, id, call)
}

// ask sends a permission request, and returns it as the sink heard it.
func (p *peer) ask(id, call string) acpclient.Permission {
	p.Helper()
	p.updates()
	p.request(id, call)
	heard := p.updates()
	if len(heard) != 1 {
		p.Fatalf("the sink heard %v, want one request", heard)
	}
	return heard[0].(acpclient.Permission)
}

// updates returns what the sink has heard since the last call.
func (p *peer) updates() []acpclient.Update {
	var heard []acpclient.Update
	for len(p.heard) > 0 {
		heard = append(heard, <-p.heard)
	}
	return heard
}

func (p *peer) wantUpdates(want ...acpclient.Update) {
	p.Helper()
	equal(p, p.updates(), want)
}

// A process is the scripted agent, with a connection to it.
type process struct {
	testing.TB
	conn *acpclient.Conn
	home string
}

func launch(t testing.TB, home string, flags ...string) *process {
	t.Helper()
	if _, isTest := t.(*testing.T); isTest {
		trace := filepath.Join(t.TempDir(), "trace")
		flags = append(flags, "-trace", trace)
		t.Cleanup(func() { acptest.ValidateTrace(t, trace) })
	}
	cmd := exec.Command(acptest.Agent(t), flags...)
	cmd.Env = []string{"HOME=" + home}
	stdin, err := cmd.StdinPipe()
	succeed(t, err)
	stdout, err := cmd.StdoutPipe()
	succeed(t, err)
	succeed(t, cmd.Start())
	p := &process{TB: t, conn: acpclient.Connect(stdin, stdout, silent), home: home}
	t.Cleanup(func() {
		p.conn.Close()
		<-p.conn.Done()
		stdout.Close()
		_ = cmd.Wait() // some scripts make it fail
	})
	_, err = p.conn.Initialize(t.Context())
	succeed(t, err)
	return p
}

// A chat is a session of a process. Its sink has no buffer, so it holds the harness up.
type chat struct {
	*process
	session *acpclient.Session
	heard   chan acpclient.Update
}

func (p *process) newChat() *chat {
	p.Helper()
	c := &chat{process: p, heard: make(chan acpclient.Update)}
	var err error
	c.session, err = p.conn.NewSession(p.Context(), p.home, c.sink)
	succeed(p, err)
	return c
}

func (p *process) resume(id acpclient.SessionID) (c *chat, err error) {
	c = &chat{process: p, heard: make(chan acpclient.Update)}
	c.session, err = p.conn.ResumeSession(p.Context(), id, p.home, c.sink)
	return c, err
}

func (c *chat) sink(u acpclient.Update) {
	switch u.(type) {
	case acpclient.Text, acpclient.Permission, acpclient.TurnEnded:
		select {
		case c.heard <- u:
		case <-c.Context().Done():
		}
	}
}

// turn plays a script, answers its requests with the options in order, and returns its
// text and its end, which is empty if the connection ended first.
func (c *chat) turn(script string, options ...acpclient.OptionID) (string, acpclient.TurnEnded) {
	c.session.Prompt(acpclient.Prompt{Text: script})
	return c.rest(options...)
}

func (c *chat) rest(options ...acpclient.OptionID) (string, acpclient.TurnEnded) {
	var text strings.Builder
	for {
		select {
		case <-c.conn.Done():
			return text.String(), acpclient.TurnEnded{}
		case u := <-c.heard:
			switch u := u.(type) {
			case acpclient.Text:
				text.WriteString(u.Text)
			case acpclient.Permission:
				c.session.Answer(u.ID, options[0])
				options = options[1:]
			case acpclient.TurnEnded:
				return text.String(), u
			}
		}
	}
}

// answer returns the text of a turn that must end normally.
func (c *chat) answer(script string, options ...acpclient.OptionID) string {
	c.Helper()
	text, end := c.turn(script, options...)
	if end.Reason != acpclient.EndTurn {
		c.Fatalf("%q ended with %+v", script, end)
	}
	return text
}

package acpclient_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/acpbot/acpbot/acpclient"
)

const someCall = `{"toolCallId":"c","title":"Run"}`

func TestEditHappensOnlyIfAllowed(t *testing.T) {
	chat := launch(t, t.TempDir()).newChat()
	equal(t, chat.answer("both a b; sparse c new", "no", "yes", "always"), "denied no\nallowed yes\nallowed always\n")
	for name, want := range map[string]string{"a": "", "b": "edited\n", "c": "new"} {
		got, _ := os.ReadFile(filepath.Join(chat.home, name))
		equal(t, string(got), want)
	}
}

func TestRequestsKeepTheirPlaceAmongUpdates(t *testing.T) {
	withSession(t, func(p *peer) {
		var lines strings.Builder
		var want, got []string
		for n := range 200 {
			fmt.Fprintf(&lines, `{"jsonrpc":"2.0","id":%d,"method":"session/request_permission","params":{"sessionId":"s",`+
				`"toolCall":{"toolCallId":"%[1]d"},"options":[]}}`+"\n"+`{"jsonrpc":"2.0","method":"session/update","params":{"sessionId":"s",`+
				`"update":{"sessionUpdate":"agent_message_chunk","content":{"type":"text","text":"after %[1]d"}}}}`+"\n", n)
			want = append(want, fmt.Sprint(n), fmt.Sprint("after ", n))
		}
		fmt.Fprint(p.stdout, lines.String())
		p.expectSilence()
		for _, u := range p.updates() {
			if permission, ok := u.(acpclient.Permission); ok {
				got = append(got, string(permission.Call.ID))
			} else {
				got = append(got, u.(acpclient.Text).Text)
			}
		}
		equal(p, got, want)
	})
}

func TestARequestIsAnsweredOnce(t *testing.T) {
	withSession(t, func(p *peer) {
		asked := p.ask("0", someCall)
		equal(p, asked.Options, []acpclient.PermissionOption{
			{ID: "a1", Name: "A", Kind: acpclient.AllowOnce},
			{ID: "a2", Name: "B", Kind: acpclient.AllowOnce},
			{ID: "no", Name: "No", Kind: acpclient.RejectOnce},
		})
		p.session.Answer(asked.ID, "a2")
		p.session.Answer(asked.ID, "no")
		p.expectAnswer("0", "a2")
		p.expectSilence()

		p.session.Answer(p.ask(`"text"`, someCall).ID, "not offered")
		p.expectAnswer(`"text"`, "")
	})
}

func TestAnotherSessionCannotAnswer(t *testing.T) {
	withSession(t, func(p *peer) {
		asked := p.ask("0", someCall)
		p.open(`{"sessionId":"other"}`)
		p.session.Answer(asked.ID, "a1")
		p.session.Cancel()
		p.expectSilence()
	})
}

func TestCancelAnswersEveryRequest(t *testing.T) {
	withSession(t, func(p *peer) {
		turn := p.prompt()
		first := p.ask("0", someCall)
		p.ask("1", someCall)
		p.session.Cancel()
		p.expect("session/cancel")
		for range 2 {
			equal(p, string(p.expect("").Result), `{"outcome":{"outcome":"cancelled"}}`)
		}
		p.session.Answer(first.ID, "a1")
		p.expectSilence()

		p.request("2", someCall)
		p.expectAnswer("2", "")
		p.say("last words")
		p.reply(turn, `{"stopReason":"cancelled"}`)
		p.request("3", someCall)
		p.expectAnswer("3", "")
		p.wantUpdates(acpclient.Text{Text: "last words"}, acpclient.TurnEnded{Reason: acpclient.Cancelled})

		p.prompt()
		p.session.Answer(p.ask("4", someCall).ID, "a1")
		p.expectAnswer("4", "a1")
	})
}

func TestRequestEndsWithItsTurnOrIsWithdrawn(t *testing.T) {
	withSession(t, func(p *peer) {
		turn := p.prompt()
		withdrawn, left := p.ask("0", someCall), p.ask("1", someCall)
		p.write(`"method":"$/cancel_request","params":{"requestId":0}`)
		p.expectAnswer("0", "")
		p.wantUpdates(acpclient.Withdrawn{ID: withdrawn.ID})
		p.reply(turn, `{"stopReason":"end_turn"}`)
		p.expectAnswer("1", "")

		p.session.Answer(withdrawn.ID, "a1")
		p.session.Answer(left.ID, "a1")
		p.expectSilence()
	})
}

func TestUnreadableRequestIsRefused(t *testing.T) {
	withSession(t, func(p *peer) {
		for _, call := range []string{`null`, `{"toolCallId":"c","locations":"/etc"}`} {
			p.request("0", call)
			equal(p, strings.Contains(string(p.expect("").Error), "-32602"), true)
		}
		p.wantUpdates()
	})
}

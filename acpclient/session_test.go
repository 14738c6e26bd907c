package acpclient_test

import (
	"testing"

	"github.com/acpbot/acpbot/acpclient"
)

func TestEndsOfATurn(t *testing.T) {
	failure := func(cause acpclient.Cause, detail string) acpclient.TurnEnded {
		return acpclient.TurnEnded{Failure: &acpclient.Failure{Cause: cause, Detail: detail}}
	}
	chat := launch(t, t.TempDir()).newChat()
	for script, want := range map[string]acpclient.TurnEnded{
		`stop max_tokens`:        {Reason: acpclient.MaxTokens},
		`stop max_turn_requests`: {Reason: acpclient.MaxTurnRequests},
		`stop refusal`:           {Reason: acpclient.Refusal},
		`stop paused`:            {Reason: "paused"},
		`fail -32800 Cancelled`:  {Reason: acpclient.Cancelled},
		`stop ""`:                failure(acpclient.Protocol, "its answer to session/prompt is not valid"),
		`fail 401 "Bad key"`:     failure(acpclient.SignedOut, "Bad key"),

		"fail -32000 Login `{\"authMethods\":[1]}`":                  failure(acpclient.SignedOut, "Login"),
		"fail -32603 Oops `{\"details\":\"no quota\",\"reset\":60}`": failure(acpclient.Refused, "Oops: no quota; reset: 60"),
		"fail -32603 \"No x1\" `{\"uri\":\"x1\"}`":                   failure(acpclient.Refused, "No x1"),
		`fail -32603 Oops "inner process died"`:                      failure(acpclient.Refused, "Oops: inner process died"),
	} {
		_, end := chat.turn(script)
		equal(t, end, want)
	}
}

func TestMalformedErrorEndsTheTurn(t *testing.T) {
	withSession(t, func(p *peer) {
		p.refuse(p.prompt(), `"broken"`)
		p.wantUpdates(acpclient.TurnEnded{Failure: &acpclient.Failure{Cause: acpclient.Refused, Detail: "broken"}})
	})
}

func TestLateResponseDoesNotEndTheNextTurn(t *testing.T) {
	withSession(t, func(p *peer) {
		first, second := p.prompt(), p.prompt()
		p.reply(first, `{"stopReason":"cancelled"}`)
		p.wantUpdates()
		p.reply(second, `{"stopReason":"end_turn"}`)
		p.say("between turns")
		p.wantUpdates(acpclient.TurnEnded{Reason: acpclient.EndTurn}, acpclient.Text{Text: "between turns"})
	})
}

func TestCancelLeavesOtherSessionsAlone(t *testing.T) {
	agent := launch(t, t.TempDir())
	a, b := agent.newChat(), agent.newChat()
	a.session.Prompt(acpclient.Prompt{Text: "wait"})
	b.session.Prompt(acpclient.Prompt{Text: "wait go; say b"})
	a.session.Cancel()
	_, end := a.rest()
	equal(t, end.Reason, acpclient.Cancelled)

	a.answer("stop; touch go")
	text, end := b.rest()
	equal(t, text, "b")
	equal(t, end.Reason, acpclient.EndTurn)
}

func TestClose(t *testing.T) {
	withSession(t, func(p *peer) {
		turn := p.prompt()
		p.ask("0", `{"toolCallId":"c"}`)
		wait := start(func() error { return p.session.Close(p.Context()) })
		p.expect("session/cancel")
		p.expectAnswer("0", "")
		p.reply(p.expect("session/close"), `{}`)
		succeed(p, wait())

		p.say("late")
		p.reply(turn, `{"stopReason":"cancelled"}`)
		p.request("1", `{"toolCallId":"c"}`)
		p.expectAnswer("1", "")
		p.wantUpdates()

		p.session.Prompt(acpclient.Prompt{Text: "again"})
		succeed(p, p.session.Close(p.Context()))
		p.expectSilence()
	})
}

func TestCloseNeedsTheCapability(t *testing.T) {
	withPeer(t, func(p *peer) {
		p.initialize(`{}`)
		p.open(`{"sessionId":"s"}`)
		succeed(p, p.session.Close(p.Context()))
		p.expectSilence()
	})
}

func TestAnyPromptTextArrives(t *testing.T) {
	chat := launch(t, t.TempDir()).newChat()
	for _, text := range []string{"", "two\nlines\u2028<&>\x00 \"中文\""} {
		equal(t, chat.answer(text), "echo: "+text)
	}
}

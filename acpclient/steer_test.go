package acpclient_test

import (
	"testing"

	"github.com/acpbot/acpbot/acpclient"
)

func withSteering(t *testing.T, test func(p *peer, steer func() error)) {
	t.Helper()
	withPeer(t, func(p *peer) {
		wait := p.startInitialize()
		p.reply(p.expect("initialize"), `{"protocolVersion":1,"_meta":{"steering":{"supported":true}}}`)
		succeed(p, wait())
		p.open(`{"sessionId":"s"}`)
		test(p, func() error { return p.session.Steer(p.Context(), acpclient.Prompt{Text: "left"}) })
	})
}

func TestSteer(t *testing.T) {
	withSteering(t, func(p *peer, steer func() error) {
		wantFailure(p, steer(), acpclient.Refused, "no turn")
		p.prompt()
		wait := start(steer)
		m := p.expect("_session/steering")
		equal(p, string(m.Params), `{"_meta":{"steering":{"idleBehavior":"promptRequired"}},"prompt":[{"text":"left","type":"text"}],"sessionId":"s"}`)
		p.reply(m, `{"outcome":"injected"}`)
		succeed(p, wait())

		wait = start(steer)
		p.reply(p.expect("_session/steering"), `{"outcome":"promptRequired"}`)
		wantFailure(p, wait(), acpclient.Refused, "promptRequired")
		p.expectSilence()
	})
}

func TestSteerCancelsATurnThatNoPromptOwns(t *testing.T) {
	withSteering(t, func(p *peer, steer func() error) {
		prompt, wait := p.prompt(), start(steer)
		m := p.expect("_session/steering")
		p.reply(prompt, `{"stopReason":"end_turn"}`)
		p.reply(m, `{"outcome":"startedNewTurn"}`)
		wantFailure(p, wait(), acpclient.Refused, "startedNewTurn")
		p.expect("session/cancel")
	})
}

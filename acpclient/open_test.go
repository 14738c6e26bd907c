package acpclient_test

import (
	"context"
	"encoding/json"
	"path/filepath"
	"testing"
	"time"

	"github.com/acpbot/acpbot/acpclient"
)

func TestHandshake(t *testing.T) {
	withPeer(t, func(p *peer) {
		var info acpclient.Info
		wait := start(func() (err error) { info, err = p.conn.Initialize(p.Context()); return err })
		request := p.expect("initialize")
		p.reply(request, `{"protocolVersion":1,"agentInfo":{"name":"a","version":"2"},"_meta":{"steering":{"supported":true}},
			"authMethods":[{"id":"x","name":"X","type":"future"}],
			"agentCapabilities":{"loadSession":true,"promptCapabilities":{"image":true},"sessionCapabilities":{"resume":{},"close":null}}}`)
		succeed(p, wait())
		equal(p, info, acpclient.Info{Name: "a", Version: "2", Load: true, Resume: true, Steering: true, Images: true})

		var params struct {
			ClientCapabilities struct {
				Terminal bool
				FS       struct{ ReadTextFile, WriteTextFile bool }
			}
		}
		succeed(p, json.Unmarshal(request.Params, &params))
		if can := params.ClientCapabilities; can.Terminal || can.FS.ReadTextFile || can.FS.WriteTextFile {
			p.Errorf("the client advertised %+v", can)
		}
	})
}

func TestHandshakeWithAnotherProtocol(t *testing.T) {
	for fields, detail := range map[string]string{
		`"result":{"protocolVersion":2}`:         "version 2",
		`"result":"hello"`:                       "not valid",
		`"error":{"code":-32601,"message":"no"}`: "does not know",
	} {
		withPeer(t, func(p *peer) {
			wait := p.startInitialize()
			p.write(`"id":%s,%s`, p.expect("initialize").ID, fields)
			wantFailure(p, wait(), acpclient.Protocol, detail)
		})
	}
}

func TestSignedOutUntilLogin(t *testing.T) {
	home := t.TempDir()
	agent := launch(t, home, "-signed-out", filepath.Join(home, "login"))
	_, err := agent.conn.NewSession(t.Context(), home, func(acpclient.Update) {})
	wantFailure(t, err, acpclient.SignedOut, "Authentication required")

	launch(t, home, "-auth-methods").newChat().answer("touch login")
	equal(t, agent.newChat().answer("hello"), "echo: hello")
}

func TestUpdatesBeforeTheSessionIsKnown(t *testing.T) {
	withPeer(t, func(p *peer) {
		p.say("nobody's")
		wait := p.startNew(p.Context())
		request := p.expect("session/new")
		p.say("before")
		p.reply(request, `{"sessionId":"s"}`)
		p.say("after")
		succeed(p, wait())
		p.wantUpdates(acpclient.Text{Text: "before"}, acpclient.Text{Text: "after"})
	})
}

func TestSessionIDMustBeNew(t *testing.T) {
	withSession(t, func(p *peer) {
		for _, result := range []string{`{"sessionId":"s"}`, `{}`, `null`} {
			wait := p.startNew(p.Context())
			p.reply(p.expect("session/new"), result)
			wantFailure(p, wait(), acpclient.Protocol, "session/new")
		}
		wantFailure(p, p.startResume(p.Context())(), acpclient.Refused, "already open")
		p.say("still heard")
		p.wantUpdates(acpclient.Text{Text: "still heard"})
	})
}

func TestSessionThatOpensTooLateIsClosed(t *testing.T) {
	withPeer(t, func(p *peer) {
		p.initialize(`{"sessionCapabilities":{"close":{}}}`)
		ctx, cancel := context.WithTimeout(p.Context(), time.Minute)
		defer cancel()
		wantFailure(p, p.startNew(ctx)(), acpclient.Unresponsive, "session/new")
		p.reply(p.expect("session/new"), `{"sessionId":"s"}`)
		p.expect("session/close")
		p.say("late")
		p.wantUpdates()
	})
}

func TestResumeCanBeRetriedAfterATimeout(t *testing.T) {
	withPeer(t, func(p *peer) {
		p.initialize(`{"loadSession":true,"sessionCapabilities":{"close":{},"resume":{}}}`)
		ctx, cancel := context.WithTimeout(p.Context(), time.Minute)
		defer cancel()
		wantFailure(p, p.startResume(ctx)(), acpclient.Unresponsive, "session/resume")
		wait := p.startResume(p.Context())
		first, second := p.expect("session/resume"), p.expect("session/resume")
		p.reply(first, `{}`)
		p.reply(second, `null`)
		succeed(p, wait())
		p.expectSilence()
		p.say("back")
		p.wantUpdates(acpclient.Text{Text: "back"})
	})
}

func TestContextSurvivesTheProcess(t *testing.T) {
	for _, flags := range [][]string{nil, {"-load-only"}} {
		home := t.TempDir()
		first := launch(t, home).newChat()
		first.answer("remember me")
		first.turn("exit")

		second, err := launch(t, home, flags...).resume(first.session.ID())
		succeed(t, err)
		equal(t, second.answer("history"), "history:\nremember me\nexit")
	}
}

func TestReplayIsDiscarded(t *testing.T) {
	withPeer(t, func(p *peer) {
		p.initialize(`{"loadSession":true}`)
		wait := start(func() error {
			session, err := p.conn.ResumeSession(p.Context(), "s", "/work", p.sink)
			if err == nil {
				session.Prompt(acpclient.Prompt{Text: "at once"})
			}
			return err
		})
		request := p.expect("session/load")
		p.say("old")
		p.update("tool_call", `"toolCallId":"old","title":"Old"`)
		p.reply(request, `{}`)
		for range 10 {
			time.Sleep(60 * time.Millisecond)
			p.say("old, after the response")
		}
		p.update("usage_update", `"used":1,"size":2`)
		p.update("notice", `"severity":"info","title":"live"`)
		succeed(p, wait())
		p.expect("session/prompt")
		p.say("new")
		p.wantUpdates(acpclient.Usage{Used: 1, Size: 2}, acpclient.Notice{Text: "live"}, acpclient.Text{Text: "new"})
	})
}

func TestSessionThatCannotBeRestored(t *testing.T) {
	home := t.TempDir()
	id := launch(t, home).newChat().session.ID()
	for _, flag := range []string{"-no-load", "-unknown-session=-32002", "-unknown-session=-32603"} {
		_, err := launch(t, home, flag).resume(id)
		wantFailure(t, err, acpclient.UnknownSession, "")
	}
}

func TestOnlyALostSessionIsUnknown(t *testing.T) {
	for refusal, cause := range map[string]acpclient.Cause{
		// Codex and Gemini.
		`{"code":-32603,"message":"Internal error","data":{"details":"no rollout found for thread id 01"}}`:  acpclient.UnknownSession,
		`{"code":-32603,"message":"Internal error","data":{"details":"Invalid session identifier \"01\"."}}`: acpclient.UnknownSession,

		`{"code":-32600,"message":"Invalid request","data":{"reason":"thread_active_writer"}}`: acpclient.Refused,
		`{"code":-32603,"message":"session directory not found"}`:                              acpclient.Refused,
		`{"code":-32000,"message":"Login session not found"}`:                                  acpclient.SignedOut,
	} {
		withPeer(t, func(p *peer) {
			p.initialize(`{"loadSession":true}`)
			wait := p.startResume(p.Context())
			p.refuse(p.expect("session/load"), refusal)
			wantFailure(p, wait(), cause, "")
		})
	}
}

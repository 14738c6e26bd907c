package acpclient_test

import (
	"testing"

	"github.com/acpbot/acpbot/acpclient"
)

func TestModesAndOptions(t *testing.T) {
	chat := launch(t, t.TempDir(), "-mode", "auto").newChat()
	ctx, session := t.Context(), chat.session
	equal(t, chat.answer("run ls"), "unasked\n")
	succeed(t, session.SetMode(ctx, "default"))
	equal(t, session.Settings().Options[0].Value, "default")
	equal(t, chat.answer("run ls", "no"), "denied no\n")

	succeed(t, session.SetOption(ctx, "mode", "plan"))
	equal(t, session.Settings().Mode, "plan")
	succeed(t, session.SetOption(ctx, "model", "large"))
	succeed(t, session.SetOption(ctx, "fast", "true"))
	equal(t, chat.answer("mode; option model; option fast"), "planlargetrue")

	wantFailure(t, session.SetMode(ctx, "yolo"), acpclient.Refused, `no mode "yolo"; it offers default, plan, auto`)
	wantFailure(t, session.SetOption(ctx, "colour", "red"), acpclient.Refused, "it offers mode, model, fast")
	wantFailure(t, session.SetOption(ctx, "fast", "very"), acpclient.Refused, "it offers true, false")
	wantFailure(t, session.SetOption(ctx, "model", "tiny"), acpclient.Refused, "tiny is not a value of model")
}

func TestRefusedModeIsNotTaken(t *testing.T) {
	session := launch(t, t.TempDir(), "-mode", "auto", "-refuse-mode").newChat().session
	wantFailure(t, session.SetMode(t.Context(), "default"), acpclient.Refused, "cannot be changed")
	equal(t, session.Settings().Mode, "auto")
}

func TestModeThatIsOnlyAnOption(t *testing.T) {
	options := func(mode string) string {
		return `{"sessionId":"s","configOptions":[{"id":"m","category":"mode","type":"select","currentValue":"` + mode +
			`","options":[{"value":"build"},{"value":"plan"}]}]}`
	}
	withPeer(t, func(p *peer) {
		p.open(options("build"))
		setPlan := func(outcome string) error {
			wait := start(func() error { return p.session.SetMode(p.Context(), "plan") })
			p.reply(p.expect("session/set_config_option"), options(outcome))
			return wait()
		}
		wantFailure(p, setPlan("build"), acpclient.Refused, `stayed in the mode "build"`)
		succeed(p, setPlan("plan"))
		equal(p, p.session.Settings().Mode, "plan")
	})
}

func TestUnknownTypesOfOptionAreLeftOut(t *testing.T) {
	withPeer(t, func(p *peer) {
		p.open(`{"sessionId":"s","configOptions":[{"id":"heat","type":"_slider","currentValue":3},{"id":"m","type":"select","currentValue":"a"}]}`)
		equal(p, p.session.Settings().Options, []acpclient.Option{{ID: "m", Value: "a"}})
	})
}

func TestReportedModeIsNotTrusted(t *testing.T) {
	modes := []acpclient.Choice{{ID: "default"}, {ID: "yolo"}}
	for name, report := range map[string]func(*peer){
		"update":        func(p *peer) { p.update("current_mode_update", `"currentModeId":"default"`) },
		"Gemini's text": func(p *peer) { p.say("[MODE_UPDATE] default") },
	} {
		t.Run(name, func(t *testing.T) {
			withPeer(t, func(p *peer) {
				p.initialize(`{}`)
				p.open(`{"sessionId":"s","modes":{"currentModeId":"yolo","availableModes":[{"id":"default"},{"id":"yolo"}]}}`)
				report(p)
				p.wantUpdates(acpclient.Settings{Mode: "default", Modes: modes})

				wait := start(func() error { return p.session.SetMode(p.Context(), "default") })
				p.reply(p.expect("session/set_mode"), `{}`)
				succeed(p, wait())
			})
		})
	}
}

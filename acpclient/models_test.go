package acpclient_test

import (
	"testing"

	"github.com/acpbot/acpbot/acpclient"
)

const legacyModels = `"models":{"currentModelId":"a","availableModels":[{"modelId":"a","name":"A"},{"modelId":"b","name":"B"}]}`

func TestLegacyModelsAreAnOption(t *testing.T) {
	withPeer(t, func(p *peer) {
		p.initialize(`{}`)
		p.open(`{"sessionId":"s",` + legacyModels + `}`)
		wait := start(func() error { return p.session.SetOption(p.Context(), "model", "b") })
		m := p.expect("session/set_model")
		equal(p, string(m.Params), `{"sessionId":"s","modelId":"b"}`)
		p.reply(m, `{}`)
		succeed(p, wait())
		p.wantUpdates(acpclient.Settings{Options: []acpclient.Option{
			{ID: "model", Name: "Model", Category: "model", Value: "b", Choices: []acpclient.Choice{{ID: "a", Name: "A"}, {ID: "b", Name: "B"}}},
		}})
	})
}

func TestOptionByCategoryOutranksLegacyModels(t *testing.T) {
	withPeer(t, func(p *peer) {
		p.initialize(`{}`)
		p.open(`{"sessionId":"s",` + legacyModels + `,"configOptions":[{"id":"llm","category":"model","type":"select","currentValue":"a"}]}`)
		wait := start(func() error { return p.session.SetOption(p.Context(), "model", "b") })
		m := p.expect("session/set_config_option")
		equal(p, string(m.Params), `{"configId":"llm","sessionId":"s","value":"b"}`)
		p.reply(m, `{}`)
		succeed(p, wait())
	})
}

//go:build e2e && linux

package e2e

import (
	"encoding/base64"
	"strings"
	"testing"

	"github.com/acpbot/acpbot/adapters/adaptertest"
	"github.com/acpbot/acpbot/e2e/modeltest"
	"github.com/acpbot/acpbot/e2e/rig"
)

// seeing has the harnesses that drop images unless they know that their model takes them.
var seeing = map[string][]rig.Option{
	"qwen": {rig.Agent("qwen", "env: {OPENAI_MODEL: qwen3-vl-plus}")},
	"opencode": {rig.Agent("opencode",
		`env: {OPENCODE_CONFIG_CONTENT: '{"provider":{"scripted":{"models":{"scripted":{"modalities":{"input":["text","image"],"output":["text"]}}}}}}'}`)},
}

func TestRealHarnessShowsTheModelAnImage(t *testing.T) {
	eachHarness(t, func(t *testing.T, recipe modeltest.Recipe) {
		const prompt = "What is in this picture?"
		s, picture := spawnReal(t, recipe, seeing[recipe.Harness]...), pictureUpload(40)
		s.Send(s.model.On(prompt, modeltest.Say("A chart.")), picture).Want("A chart.")
		if !strings.Contains(s.model.Last(prompt).Body, base64.StdEncoding.EncodeToString(picture.Data)) {
			t.Error("the model did not get the picture")
		}
	})
}

func TestRealHarnessReadsAnAttachmentInIsolation(t *testing.T) {
	const prompt = "Keep this."
	s, archive := spawnReal(t, modeltest.Codex), adaptertest.Upload{Name: "a.bin", MIME: "application/octet-stream", Data: []byte("\x00\nbuy tea\n")}
	s.Send(s.model.On(prompt, modeltest.Say("Kept.")), archive).Want("Kept.")
	if !s.model.Last(prompt).Has(modeltest.User, "/a.bin") {
		t.Error("the model was not told where the file is")
	}
	if got := s.run("tail -n 1 ~/.cache/acpbot-attachments/*/a.bin", false); !strings.Contains(got, "buy tea") {
		t.Errorf("the harness read %q", got)
	}
}

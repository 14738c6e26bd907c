package host

import (
	"regexp"
	"strings"

	"github.com/acpbot/acpbot/internal/secret"
)

const (
	maxExcerpt = 1500
	// maxTail is larger, so that a secret is masked before the excerpt cuts through it.
	maxTail = 8 << 10
)

var terminalCodes = regexp.MustCompile(`\x1b\[[0-?]*[ -/]*[@-~]|[\x00-\x08\x0b-\x1f\x7f]`)

// A tail keeps the end of what is written to it.
type tail struct{ text []byte }

func (t *tail) Write(p []byte) (int, error) {
	t.text = append(t.text, p[max(0, len(p)-maxTail):]...)
	if extra := len(t.text) - maxTail; extra > 0 {
		t.text = t.text[:copy(t.text, t.text[extra:])]
	}
	return len(p), nil
}

// excerpt returns the end of the text, fit to show in a chat.
func (t *tail) excerpt(masker *secret.Masker) string {
	text := masker.Mask(terminalCodes.ReplaceAllString(string(t.text), ""))
	return strings.ToValidUTF8(text[max(0, len(text)-maxExcerpt):], "")
}

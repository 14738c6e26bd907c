package markdown

import (
	"strings"
	"testing"
)

func TestHTMLKeepsWhatFollowsAFence(t *testing.T) {
	for source, want := range map[string]string{
		"```echo <one>\ntwo\n```": "<pre><code>echo &lt;one&gt;\ntwo\n</code></pre>",
		"```go\ntwo\n```":         "<pre><code>two\n</code></pre>",
	} {
		if got := strings.Join(HTML(source, 100), ""); got != want {
			t.Errorf("%q gave %q, want %q", source, got, want)
		}
	}
}

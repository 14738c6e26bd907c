package host

import (
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/acpbot/acpbot/acpclient"
	"github.com/acpbot/acpbot/internal/config"
)

const briefed = "echo: <instructions>\nReview only.\n</instructions>\n\n"

func instruct(a *config.Agent) { a.Instructions = "Review only." }

// reopen closes the session and resumes it.
func (c *client) reopen() *client {
	c.Close()
	return c.r.open(OpenRequest{Resume: c.Opened().ID})
}

func TestInstructionsPrecedeOnlyTheFirstPromptOfAContext(t *testing.T) {
	r := newRig(t)
	r.configure(instruct)
	c := r.openFor("ann")
	c.Want("/etc/hosts is odd", briefed+"/etc/hosts is odd")
	c.Want("two", "echo: two")
	c.reopen().Want("three", "echo: three")
	r.open(OpenRequest{Resume: "gone"}).Want("four", briefed+"four")
}

func TestInstructionsWaitBehindSlashCommandsEvenAcrossAResume(t *testing.T) {
	r := newRig(t)
	r.configure(instruct)
	c := r.openFor("ann")
	c.Want("/compact now", "echo: /compact now")
	c = c.reopen()
	c.Want("one", briefed+"one")
	c.reopen().Want("two", "echo: two")
}

func TestAutoload(t *testing.T) {
	tests := []struct {
		name          string
		patterns      []string
		files, tokens int
		want          []string
	}{
		{"in order and once", []string{"b.md", "missing.md", "?.md", "alias"}, 10, 100, []string{"b.md", "a.md"}},
		{"max_files", []string{"?.md"}, 1, 100, []string{"a.md"}},
		{"max_tokens is for all", []string{"?.md"}, 10, 3, []string{"a.md"}},
		{"a large file leaves room for a small one", []string{"large", "a.md"}, 10, 2, []string{"a.md"}},
		{"Chinese counts by the character", []string{"chinese"}, 10, 3, nil},
		{"UTF-16", []string{"wide"}, 10, 100, []string{"wide"}},
		{"excluded, also behind a link", []string{".env", ".ENV.local", "innocent"}, 10, 100, nil},
		{"outside", []string{"out", "up/*", "up/**", "../outside/*", "docs/../../outside/key"}, 10, 100, nil},
		{"not text", []string{"binary", "pipe", "pipe/*", "docs"}, 10, 100, nil},
		{"at any depth", []string{"**/*.txt"}, 10, 100, []string{"docs/deep/c.txt"}},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			r := newRig(t)
			for name, text := range map[string]string{
				"a.md": "content", "b.md": "content", "docs/deep/c.txt": "content", "large": "much more content",
				"chinese": "你好世界", "wide": "\xff\xfec\x00o\x00n\x00t\x00e\x00n\x00t\x00", "binary": "a\x00b",
				".env": "private", ".ENV.local": "private", "../outside/key": "private", "../outside/key.txt": "private",
			} {
				r.Write("work/"+name, text)
			}
			r.Link("work/alias", "a.md")
			r.Link("work/innocent", ".env")
			r.Link("work/out", "../outside/key")
			r.Link("work/up", "../outside")
			r.Check(exec.Command("mkfifo", r.Path("work/pipe")).Run())
			r.Config.Context = config.Context{Autoload: test.patterns, MaxFiles: test.files, MaxTokens: test.tokens, Exclude: []string{"**/.env*"}}

			c := r.openFor("ann")
			answer := c.Ask("hello")
			var got []string
			for _, match := range regexp.MustCompile("<file path=\"(.*)\">\ncontent\n</file>").FindAllStringSubmatch(answer, -1) {
				got = append(got, match[1])
			}
			if !slices.Equal(got, test.want) || strings.Count(answer, "<file") != len(got) || !strings.HasSuffix(answer, "hello") {
				t.Errorf("want the files %q, got %q", test.want, answer)
			}
			c.Want("again", "echo: again")
		})
	}
}

func TestModelIsAppliedAtEveryOpenBeforeOverrides(t *testing.T) {
	r := newRig(t)
	r.configure(func(a *config.Agent) { a.Model = "large" })
	c := r.openFor("ann")
	c.Want("option model", "large")
	c.reopen().Want("option model", "large")
	r.open(OpenRequest{Overrides: []acpclient.Override{{Option: "model", Value: "small"}}}).Want("option model", "small")
}

func TestRefusedModelIsReported(t *testing.T) {
	r := newRig(t)
	r.configure(func(a *config.Agent) { a.Model = "huge" })
	if got := r.openFor("ann").Opened().Unapplied; !slices.Equal(got, []acpclient.Override{{Option: "model", Value: "huge"}}) {
		t.Errorf("unapplied: %v", got)
	}
}

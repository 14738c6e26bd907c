package discordtest

import (
	"io"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/acpbot/acpbot/adapters/adaptertest"
)

// call returns the body of the reply, and the violations that the request left.
func call(t *testing.T, s *Server, path, body string) (reply, violations string) {
	t.Helper()
	req, err := http.NewRequestWithContext(t.Context(), http.MethodPost, s.URL+"/api/v9"+path, strings.NewReader(body))
	if err != nil {
		t.Fatal(err)
	}
	req.Header = http.Header{"Authorization": {"Bot " + s.Token}, "Content-Type": {"application/json"}}
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		t.Fatal(err)
	}
	defer resp.Body.Close()
	data, err := io.ReadAll(resp.Body)
	if err != nil {
		t.Fatal(err)
	}
	return string(data), strings.Join(s.TakeViolations(), "\n")
}

func TestRequestsAreHeldToTheSchema(t *testing.T) {
	if os.Getenv("ACPBOT_SPECS") == "" && os.Getenv("CI") != "true" {
		t.Skip("ACPBOT_SPECS is unset")
	}
	s := New(t)
	path := "/channels/" + string(s.Forum().Chat) + "/messages"
	if _, got := call(t, s, path, `{"content":"a","tts":"yes"}`); !strings.Contains(got, "/tts") {
		t.Errorf("violations = %q, want one about tts", got)
	}
}

func TestContentHasAtMost2000Characters(t *testing.T) {
	s := New(t)
	path := "/channels/" + string(s.Forum().Chat) + "/messages"
	for n, refused := range map[int]bool{0: true, 2000: false, 2001: true} {
		if _, got := call(t, s, path, `{"content":"`+strings.Repeat("中", n)+`"}`); (got != "") != refused {
			t.Errorf("%d characters left the violations %q", n, got)
		}
	}
}

func TestAnInteractionIsAnsweredOnce(t *testing.T) {
	s := New(t)
	id := string(s.Click(adaptertest.User, s.Say(adaptertest.Post{From: adaptertest.Bot, In: s.Forum(), Text: "May I?"}), "yes"))
	path := "/interactions/" + id + "/" + interactionSecret + id + "/callback"
	if reply, got := call(t, s, path, `{"type":6}`); reply+got != "" {
		t.Errorf("the first answer got %q, and left %q", reply, got)
	}
	if reply, got := call(t, s, path, `{"type":6}`); !strings.Contains(reply, "40060") || got == "" {
		t.Errorf("the second answer got %q, and left %q", reply, got)
	}
}

func TestMarkupShowsAsInTheClient(t *testing.T) {
	for markup, want := range map[string]string{
		`**a** *b* __c__ ~~d~~ ||e|| \*f\*`: "a b c d e *f*",
		"```go\n**a**\n``` `\\*`":           "**a** \\*",
		"> # a\n[b](<https://example.com>)": "a\nb",
		"> ```\n> *a*\n> ```\nb":            "*a*\nb",
		"snake_case_name, 2 * 3":            "snake_case_name, 2 * 3",
	} {
		if got := visible(markup); got != want {
			t.Errorf("%q shows as %q, want %q", markup, got, want)
		}
	}
}

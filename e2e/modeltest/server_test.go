package modeltest_test

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/acpbot/acpbot/e2e/modeltest"
)

// complaints catches the failures that the server reports.
type complaints struct {
	testing.TB
	heard chan string
}

func (c complaints) Errorf(format string, args ...any) { c.heard <- fmt.Sprintf(format, args...) }

// The wire formats are checked by the real harnesses. This covers how a reply is chosen.
func TestReplyFollowsTheLatestPrompt(t *testing.T) {
	const (
		first  = `{"role":"user","content":"first"}`
		both   = `{"role":"user","content":"<note>first</note> second"}`
		result = `{"role":"user","content":[{"type":"tool_result","content":"second"}]}`
	)
	tests := []struct {
		name, key, tool, messages, want string
		refused                         bool
	}{
		{"first step", "dummy", "Bash", first, "make", false},
		{"next step", "dummy", "Bash", first + "," + result, "Made.", false},
		{"joined prompts", "dummy", "Bash", first + "," + result + "," + both, "Again.", false},
		{"chore", "dummy", "other", first, "Scripted session", false},
		{"past the end", "dummy", "Bash", both + "," + result, "run out", true},
		{"no script", "dummy", "Bash", `{"role":"user","content":"third"}`, "has a script", true},
		{"wrong key", "other", "Bash", first, "wrong API key", true},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			c := complaints{t, make(chan string, 1)}
			model := modeltest.New(c)
			model.On("first", modeltest.Run{Command: "make"}, modeltest.Say("Made."))
			model.On("second", modeltest.Say("Again."))

			body := fmt.Sprintf(`{"tools":[{"name":%q}],"messages":[%s]}`, test.tool, test.messages)
			request, err := http.NewRequest(http.MethodPost, model.URL+"/v1/messages", strings.NewReader(body))
			if err != nil {
				t.Fatal(err)
			}
			request.Header.Set("X-Api-Key", test.key)
			response, err := http.DefaultClient.Do(request)
			if err != nil {
				t.Fatal(err)
			}
			defer response.Body.Close()
			if got, err := io.ReadAll(response.Body); err != nil || !strings.Contains(string(got), test.want) {
				t.Errorf("got %s (error: %v), want %q in it", got, err, test.want)
			}
			if failed := len(c.heard) > 0; failed != test.refused || failed == (response.StatusCode == http.StatusOK) {
				t.Errorf("status %d, failed the test: %t", response.StatusCode, failed)
			}
		})
	}
}

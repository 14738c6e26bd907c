package main

import (
	"os"
	"regexp"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestParse(t *testing.T) {
	for prompt, want := range map[string][]step{
		"hello; say a":                {{"say", "echo: hello; say a"}},
		"pid":                         {{"pid"}},
		"say a b;; pid\r\n cwd":       {{"say", "a", "b"}, {"pid"}, {"cwd"}},
		`say "a;\n\"b" ";" ""`:        {{"say", "a;\n\"b", ";", ""}},
		"update `{\"a\": \"b;\\n\"}`": {{"update", `{"a": "b;\n"}`}},
	} {
		if diff := cmp.Diff(want, parse(prompt)); diff != "" {
			t.Errorf("%q (-want +got)\n%s", prompt, diff)
		}
	}
}

func TestEveryStepIsDocumented(t *testing.T) {
	doc, err := os.ReadFile("doc.go")
	if err != nil {
		t.Fatal(err)
	}
	for name := range steps {
		if !regexp.MustCompile(`(?m)^//\t(\w+, )*` + name + `\b`).Match(doc) {
			t.Errorf("the package comment lacks the step %q", name)
		}
	}
}

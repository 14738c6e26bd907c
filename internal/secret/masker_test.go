package secret_test

import (
	"flag"
	"log/slog"
	"net/url"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/acpbot/acpbot/internal/markdown"
	"github.com/acpbot/acpbot/internal/secret"
)

const (
	token    = "123456:AA_bot-token"
	password = `p@ss "word"/1`
)

func TestMask(t *testing.T) {
	m := secret.NewMasker([]string{token, password, "", "abcdef", "defghi", "bcd"})
	tests := []struct{ name, text, want string }{
		{"nothing", "plain text", "plain text"},
		{"request path", `Post "https://api/bot` + token + `/getMe": EOF`, `Post "https://api/bot•••••/getMe": EOF`},
		{"query", "?t=" + url.QueryEscape(token), "?t=•••••"},
		{"path", "/" + url.PathEscape(password), "/•••••"},
		{"proxy", url.UserPassword("me", password).String() + "@proxy", "me:•••••@proxy"},
		{"Markdown", markdown.Escape("it is " + token), "it is •••••"},
		{"twice", token + token, "••••••••••"},
		{"overlapping", "<abcdefghi>", "<•••••>"},
		{"one within another", "<abcdef>", "<•••••>"},
	}
	for _, test := range tests {
		if got := m.Mask(test.text); got != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
		if got := m.MaskBytes([]byte(test.text)); string(got) != test.want {
			t.Errorf("%s, as bytes: got %q, want %q", test.name, got, test.want)
		}
	}
}

func TestGrowingTextNeverShowsMuchOfASecret(t *testing.T) {
	m := secret.NewMasker([]string{token})
	text := "It is " + token + ", not 123456789."
	for end := range len(text) {
		if got := m.MaskPartial(text[:end]); end <= strings.Index(text, "not") && strings.Contains(got, token[:4]) {
			t.Errorf("%q is shown as %q", text[:end], got)
		}
	}
	if got, want := m.MaskPartial(text), "It is •••••, not 123456789."; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestNoSecretSurvives(t *testing.T) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, func(t *rapid.T) {
		secrets := rapid.SliceOfN(rapid.StringMatching("[ab]{2,6}"), 1, 3).Draw(t, "secrets")
		text := rapid.StringMatching("[abc]{0,30}").Draw(t, "text")
		m := secret.NewMasker(secrets)
		whole, partial := m.Mask(text), m.MaskPartial(text)
		for _, s := range secrets {
			if strings.Contains(whole, s) || strings.Contains(partial, s) {
				t.Fatalf("%q is left in %q or %q", s, whole, partial)
			}
		}
		if strings.Count(whole, "c") != strings.Count(text, "c") || !strings.HasPrefix(whole, partial) {
			t.Fatalf("other text changed in %q or %q", whole, partial)
		}
	})
}

func TestLogsAreMasked(t *testing.T) {
	var out strings.Builder
	w := secret.NewMasker([]string{token, password}).Writer(&out)
	for _, handler := range []slog.Handler{slog.NewTextHandler(w, nil), slog.NewJSONHandler(w, nil)} {
		out.Reset()
		slog.New(handler).Error("bot"+token, "proxy", password)
		if got := out.String(); strings.Count(got, secret.Placeholder) != 2 || strings.Contains(got, "word") {
			t.Errorf("logged %s", got)
		}
	}
}

func TestCleanTextCostsNoAllocation(t *testing.T) {
	m := secret.NewMasker([]string{token, password})
	if n := testing.AllocsPerRun(10, func() { m.MaskPartial("an ordinary answer") }); n > 0 {
		t.Errorf("%v allocations", n)
	}
}

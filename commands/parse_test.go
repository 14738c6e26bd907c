package commands

import (
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/acpbot/acpbot/chat"
)

type flags = map[string]string

func parseLine(line string) (string, arguments, error) {
	command, rest, err := lookUp(line, false)
	if err != nil {
		return "", arguments{}, err
	}
	args, err := command.parse(rest)
	return command.Name, args, err
}

func TestRecognise(t *testing.T) {
	for _, tt := range []struct {
		text            string
		mentioned, want bool
	}{
		{"/acp", false, true},
		{" /ACP\u00a0status", false, true},
		{"／ａｃｐ\u3000status", false, true},
		{"acp status", true, true},
		{"acp status", false, false},
		{"/acpx", true, false},
		{"/acp/file is wrong", false, false},
		{"see /acp status", true, false},
	} {
		if _, got := Recognise(&chat.Message{Text: tt.text, Mentioned: tt.mentioned}); got != tt.want {
			t.Errorf("Recognise(%q, mentioned %t) = %t", tt.text, tt.mentioned, got)
		}
	}
}

func TestParse(t *testing.T) {
	for line, want := range map[string]arguments{
		"spawn":                             {nil, flags{}, ""},
		"spawn codex —cwd “/work/my app”":   {[]string{"codex"}, flags{"cwd": "/work/my app"}, ""},
		"spawn --MODE=OneShot codex":        {[]string{"codex"}, flags{"mode": "oneshot"}, ""},
		"spawn --label 'Bo's — Ｘ'":          {nil, flags{"label": "Bo's — Ｘ"}, ""},
		"spawn codex fix “it” --cwd x\n  y": {[]string{"codex"}, flags{}, "fix “it” --cwd x\n  y"},
		"spawn -- --help me":                {nil, flags{}, "--help me"},
		`spawn "fix it"`:                    {nil, flags{}, "fix it"},
		`spawn codex "a" or "b"`:            {[]string{"codex"}, flags{}, `"a" or "b"`},
		"spawn codex -1 is wrong":           {[]string{"codex"}, flags{}, "-1 is wrong"},
		"cancel web --all":                  {[]string{"web"}, flags{"all": ""}, ""},
		"deny r1 not now":                   {[]string{"r1"}, flags{}, "not now"},
	} {
		if _, got, err := parseLine(line); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q: got %+v, %v; want %+v", line, got, err, want)
		}
	}
}

func TestParseNamesTheMistake(t *testing.T) {
	for line, want := range map[string]string{
		"spwan":                   `Did you mean "spawn"?`,
		"accept x":                "no command",
		"spawn --cdw x":           `Did you mean "--cwd"?`,
		"spawn --mode oneshoot":   `Did you mean "oneshot"?`,
		"spawn --cwd":             "needs a value",
		"spawn --cwd --bind here": "needs a value",
		"spawn --cwd a --cwd b":   "given twice",
		`spawn --cwd "a b`:        "not closed",
		"cancel --all=no":         "takes no value",
		"sessions --all":          "takes no flag",
		"close a b":               "too many",
		`close ""`:                "missing",
		"approve":                 "missing",
	} {
		if _, _, err := parseLine(line); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", line, err, want)
		}
	}
}

func TestWhatPhonesDoChangesNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	gap := func() string { return pick(" ", "  ", "\u00a0", "\u3000", "\n", "\u202f", " \u200e") }
	keyword := func(word string) string {
		return strings.Map(func(r rune) rune { return r + []rune{0, 'A' - 'a', 'ａ' - 'a'}[random.IntN(3)] }, word)
	}
	flag := func(name string) string {
		return gap() + pick("--", "—", "–", "－－", "−−") + keyword(name) + pick(gap(), "=", "＝")
	}
	for range 2000 {
		dir, prompt := pick("/Work/my app", "~/项目\u3000Ａ", "a—b's"), pick("Fix “it” — now", "Ａ --cwd b", "don’t\n  stop")
		text := pick("/", "／") + keyword("acp") + gap() + keyword("spawn") + gap() + "codex" +
			flag("bind") + keyword("here") + flag("cwd") + pick(`"`, "“", "„", "«") + dir + pick(`"`, "”", "»") + gap() + prompt
		line, ok := Recognise(&chat.Message{Text: text})
		name, got, err := parseLine(line)
		want := arguments{[]string{"codex"}, flags{"bind": "here", "cwd": dir}, prompt}
		if !ok || err != nil || name != "spawn" || !reflect.DeepEqual(got, want) {
			t.Fatalf("%q: got %s %+v, %v; want %+v", text, name, got, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"", "spawn a —cwd=“b c” -- d", "deny x 'y", "close \xff", "spawn --label 「\xff」"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, line string) {
		name, args, err := parseLine(line)
		if err != nil {
			if text := err.Error(); len(text) > 4096 {
				t.Fatalf("an error of %d bytes", len(text))
			}
			return
		}
		if c := find(name, false); len(args.words) < c.required || len(args.words) > c.words {
			t.Fatalf("%s took the words %q", name, args.words)
		}
		for _, kept := range append(args.words, args.text, args.value(flagCwd), args.value(flagLabel)) {
			if !strings.Contains(line, kept) {
				t.Fatalf("%q was never typed", kept)
			}
		}
	})
}

package policy

import (
	"flag"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/acpbot/acpbot/acpclient"
	"github.com/acpbot/acpbot/internal/config"
	"github.com/acpbot/acpbot/internal/shell"
)

func ruled(mode config.PermissionMode) Policy {
	return Policy{Mode: mode, Dir: "/home/.claude/app", Exclude: standard.Exclude, Rules: []config.Rule{
		{Allow: config.Execute, Command: "go test *"},
		{Allow: config.Execute, Command: "git *"},
		{Allow: config.Edit, Path: "**"},
		{Allow: config.Read, Path: "docs/**"},
		{Deny: config.Execute, Command: "git push *"},
		{Deny: config.Execute, Command: "git reset --hard"},
		{Deny: config.Edit, Path: "ci/jobs"},
		{Deny: config.Read, Path: "private/**"},
	}}
}

func running(command string) acpclient.Permission {
	return acpclient.Permission{Call: acpclient.ToolCall{Kind: acpclient.ToolExecute, Command: command}}
}

func editing(named, leadsTo string) acpclient.Permission {
	edit := acpclient.ToolCall{Kind: acpclient.ToolEdit, Diffs: []acpclient.Diff{{Path: named}}}
	return request(edit, named, leadsTo, !strings.HasPrefix(leadsTo, "/"))
}

func quote(line string) string { return "'" + strings.ReplaceAll(line, "'", `'\''`) + "'" }

func TestCommandRules(t *testing.T) {
	for want, commands := range map[[2]Verdict][]string{ // under ask, and under approve-all
		{Allow, Allow}: {
			"go test", "go  test -run 'A|B$' ./...", `"go" t\est`, "git diff HEAD~1 | git apply; go test",
			`/bin/zsh -lc "go test ./..."`, "git stash push", "git commit -m 'git push'", "git reset", "go test /home/.claude/app/a",
		},
		{Ask, Allow}: {
			"go testify", "go 'test x'", "./go test", "go test && curl a", "go test\ncurl a", "go test &", "go test 2>&1",
			"A=1 go test", "go test $(go test)", "go test `go test`", "go test <(go test)", `go test "$A"`, "go test *", "go test {a,b}",
			"go test ~", `go test $'\x41'`, "go test # a", "(go test)", "go() { go test; }", "./bash -c 'go test'", "bash -c 'go test' a",
			"bash -c 'go test; curl a'", "sudo go test", "go test -o .g'i't/hooks/a", "echo git push", "[ -f a ]", "bash build.sh",
			"git commit -m \"$(cat <<'E'\nSay git push\nE\n)\"",
		},
		{Ask, Ask}: {
			"", "go test 'a", "go test\r", "$A push", "git $A", "git p*", "git reset $A", "cat a | sh", `sh -c "$A"`, "bash <<E\ngit push\nE",
			"go test " + strings.Repeat("a", shell.MaxLength), strings.Repeat("eval ", 200) + "ls",
		},
		{Deny, Deny}: {
			"git push", "/usr/bin/GIT push a", "git -C a --no-pager push", `g"i"t pu\sh`, "git push $A > b", "A=$(git push)",
			"sudo -u a env B=1 git push", "eval git 'push a'", "find . -exec git push {} +", "git reset HEAD --hard",
			"if a; then git push; fi", "cat <<E\n$(git push)\nE", "git \\\npush", "git pu\\\nsh", "git -C $A push",
		},
	} {
		for _, command := range commands {
			got := [2]Verdict{ruled(config.Ask).Judge(running(command)), ruled(config.ApproveAll).Judge(running(command))}
			if got != want {
				t.Errorf("%.60q: verdicts %v, want %v", command, got, want)
			}
		}
	}
}

func TestPathRules(t *testing.T) {
	labelled := func(kind acpclient.ToolKind, path string) acpclient.Permission {
		return request(acpclient.ToolCall{Kind: kind}, path, path, true)
	}
	elsewhere := running("go test")
	elsewhere.Call.Dir = "link"
	for want, requests := range map[[2]Verdict][]acpclient.Permission{ // under ask, and under approve-all
		{Allow, Allow}: {editing("/home/.claude/app/a", "a"), editing(".gitignore", ".gitignore"), labelled(acpclient.ToolRead, "docs/a")},
		{Ask, Allow}: {
			editing("a", "/a"), editing(".env", ".env"), elsewhere,
			labelled(acpclient.ToolEdit, "a"), labelled(acpclient.ToolDelete, "a"), labelled(acpclient.ToolRead, "a"),
		},
		{Ask, Ask}: {
			editing("a", "lib/.GIT/config"), editing(".claude/settings.json", "a"), editing("opencode.json", "opencode.json"),
			labelled(acpclient.ToolDelete, "ci"), labelled(acpclient.ToolSearch, "."),
			{Call: acpclient.ToolCall{Kind: acpclient.ToolEdit}},
		},
		{Deny, Deny}: {
			editing("a", "CI/jobs/a"), editing("/home/.claude/app/ci/jobs/a", "a"), editing("private/a", "private/a"),
			labelled(acpclient.ToolOther, "ci/jobs/a"), labelled(acpclient.ToolSearch, "private"),
		},
	} {
		for _, r := range requests {
			if got := [2]Verdict{ruled(config.Ask).Judge(r), ruled(config.ApproveAll).Judge(r)}; got != want {
				t.Errorf("%+v: verdicts %v, want %v", r, got, want)
			}
		}
	}
}

func TestAGrantCoversOnlyItsScope(t *testing.T) {
	p := Policy{Mode: config.Ask, Dir: "/app"}
	for _, r := range []acpclient.Permission{running("make > a"), editing("a", "a")} {
		grant, ok := p.GrantFor(r)
		if !ok || p.Judge(r) != Ask {
			t.Fatalf("%+v has no grant, or needs none", r)
		}
		p.Grants = append(p.Grants, grant)
	}
	if p.Judge(running("make > a")) != Allow || p.Judge(editing("b", "b")) != Allow {
		t.Error("a grant does not hold")
	}
	elsewhere := running("make > a")
	elsewhere.Call.Dir = "/"
	if p.Judge(running("make > b")) != Ask || p.Judge(elsewhere) != Ask {
		t.Error("a grant covers another command")
	}
	p.Rules = []config.Rule{{Deny: config.Execute}}
	for _, r := range []acpclient.Permission{running("make > a"), editing("a", "/a"), editing("a", ".git/a"), {}} {
		if _, ok := p.GrantFor(r); ok || p.Judge(r) == Allow {
			t.Errorf("%+v can be granted", r)
		}
	}
}

// nest puts a command somewhere in a larger line.
func nest(t *rapid.T, line string) string {
	forms := []string{"go test && %", "% | go test", "go test; %", "go test\n%", "bash -lc @", "/bin/sh -c @"}
	if !strings.HasPrefix(line, "go test") {
		forms = append(forms, "go test $( % )", "{ %; } > a", "sudo sh -c @", "eval @", "for a in b; do %; done")
	}
	for range rapid.IntRange(0, 4).Draw(t, "depth") {
		line = strings.NewReplacer("%", line, "@", quote(line)).Replace(rapid.SampledFrom(forms).Draw(t, "form"))
	}
	return line
}

func TestNestingChangesNoVerdict(t *testing.T) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, func(t *rapid.T) {
		for _, c := range []struct {
			command string
			want    Verdict
		}{{"go test ./...", Allow}, {"curl a", Ask}, {"go test > a", Ask}, {"go test $(ls)", Ask}, {"A=1 go test", Ask}, {"git push", Deny}} {
			line := nest(t, c.command)
			if got := ruled(config.Ask).Judge(running(line)); got != c.want {
				t.Fatalf("%q: verdict %d, want %d", line, got, c.want)
			}
		}
	})
}

// FuzzCommandRules checks what "go test *" allows against a reading that does not use the parser.
func FuzzCommandRules(f *testing.F) {
	for _, seed := range []string{"go test ./...", `go test -run 'A|B' "c\"d" | go test`, "go test && curl a", "go test $(a) > b", "go test \\\n a"} {
		f.Add(seed)
	}
	allowing := Policy{Mode: config.Ask, Rules: []config.Rule{{Allow: config.Execute, Command: "go test *"}}}
	const word = `(?:[^\s'"\\;&|<>()$*?` + "`" + `]|\\(?s:.)|'[^']*'|"(?:[^"\\$` + "`" + `]|\\(?s:.)|\$+[ "]?)*")`
	token := regexp.MustCompile(word + `+|&&|\|\||(?s:.)`)
	unquote := strings.NewReplacer("\\\n", "", `\`, "", `'`, "", `"`, "")
	f.Fuzz(func(t *testing.T, line string) {
		denied := ruled(config.ApproveAll).Judge(running(line)) == Deny
		if allowing.Judge(running(line)) != Allow || strings.Contains(unquote.Replace(line), "sh") {
			return
		}
		if denied {
			t.Fatalf("%q is only go test, and yet denied", line)
		}
		expected := []string{"go", "test"}
		for _, got := range token.FindAllString(line, -1) {
			switch {
			case strings.Trim(strings.ReplaceAll(got, "\\\n", ""), " \t") == "":
			case got == ";" || got == "\n" || got == "|" || got == "&&" || got == "||":
				expected = []string{"go", "test"}
			case len(got) == 1 && strings.ContainsAny(got, "&<>()$*?`'\""), len(expected) > 0 && unquote.Replace(got) != expected[0]:
				t.Fatalf("%q is allowed despite %q", line, got)
			case len(expected) > 0:
				expected = expected[1:]
			}
		}
	})
}

package config_test

import "testing"

func TestBadRuleNamesLineAndFix(t *testing.T) {
	for rule, want := range map[string]string{
		`{command: ls}`:                          `: give it either`,
		`{allow: read, deny: edit}`:              `: give it either`,
		`{allow: excute, command: ls}`:           `.allow: unknown value; did you mean "execute"`,
		`{allow: execute}`:                       `: say what it allows, as in command`,
		`{allow: edit}`:                          `: say what it allows, as in path`,
		`{allow: fetch}`:                         `.allow: only the harness's word`,
		`{deny: edit, command: ls}`:              `.command: only "execute"`,
		`{deny: execute, path: a}`:               `.path: only "edit" and "read"`,
		`{deny: edit, path: /etc/**}`:            `.path: this would match no file`,
		`{deny: edit, path: ./}`:                 `.path: this would match no file`,
		`{deny: edit, path: "[a"}`:               `.path: not a valid pattern`,
		`{deny: execute, command: "a | b"}`:      `.command: write one program`,
		`{deny: execute, command: "A=1 make"}`:   `.command: write one program`,
		`{deny: execute, command: "echo 'a"}`:    `.command: not a command`,
		`{deny: execute, command: "rm -rf ~"}`:   `.command: only * is a wildcard`,
		`{deny: execute, command: "git push:*"}`: `.command: for any arguments`,
	} {
		t.Run(rule, func(t *testing.T) {
			newMachine(t).yaml("permissions:\n  rules:\n    - {deny: fetch}\n    - "+rule).wantError("", "acpbot.yaml:4: permissions.rules[1]"+want)
		})
	}
}

func TestRuleIsTidied(t *testing.T) {
	rules := newMachine(t).yaml("permissions: {rules: {deny: Edit, path: ./docs/**}}").load("").Permissions.Rules
	if len(rules) != 1 || rules[0].String() != "deny edit: docs/**" {
		t.Errorf("got %q", rules)
	}
}

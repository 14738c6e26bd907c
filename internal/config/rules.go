package config

import (
	"cmp"
	"strings"

	"github.com/acpbot/acpbot/internal/shell"
)

// A Rule settles requests without a person. Exactly one of Allow and Deny is set.
type Rule struct {
	Allow Action `yaml:"allow"`
	Deny  Action `yaml:"deny"`
	// Command is a [shell.Pattern], for [Execute].
	Command string `yaml:"command"`
	// Path is a doublestar pattern from the session's directory, for [Read] and [Edit].
	Path string `yaml:"path"`
}

// Action is the sort of request that a rule governs.
type Action string

// The actions.
const (
	Execute Action = "execute"
	Edit    Action = "edit"
	Read    Action = "read"
	Fetch   Action = "fetch"
)

// String returns the rule on one line, as in "allow execute: go test *".
func (r Rule) String() string {
	text := "deny " + string(r.Deny)
	if r.Allow != "" {
		text = "allow " + string(r.Allow)
	}
	if pattern := cmp.Or(r.Command, r.Path); pattern != "" {
		text += ": " + pattern
	}
	return text
}

func (l *loader) checkRules() error {
	for i := range l.cfg.Permissions.Rules {
		if err := l.checkRule(itemKey("permissions.rules", i), &l.cfg.Permissions.Rules[i]); err != nil {
			return err
		}
	}
	return nil
}

func (l *loader) checkRule(key string, r *Rule) error {
	if (r.Allow == "") == (r.Deny == "") {
		return l.errorf(key, `give it either "allow" or "deny", as in {allow: execute, command: "go test *"}`)
	}
	verb, action := ".deny", &r.Deny
	if r.Allow != "" {
		verb, action = ".allow", &r.Allow
	}
	if err := choose(l, key+verb, action, Execute, Edit, Read, Fetch); err != nil {
		return err
	}
	r.Command, r.Path = strings.TrimSpace(r.Command), strings.TrimSpace(r.Path)
	switch {
	case r.Allow == Fetch:
		return l.errorf(key+verb, "only the harness's word says that a request is a fetch, so it can only be denied; remove this rule")
	case r.Command != "" && *action != Execute:
		return l.errorf(key+".command", `only "execute" takes a command; change the action, or remove this key`)
	case r.Path != "" && *action != Edit && *action != Read:
		return l.errorf(key+".path", `only "edit" and "read" take a path; change the action, or remove this key`)
	case r.Path != "":
		r.Path = cmp.Or(strings.TrimPrefix(r.Path, "./"), r.Path)
		return l.checkPattern(key+".path", r.Path)
	case r.Command != "":
		if _, err := shell.ParsePattern(r.Command); err != nil {
			return l.errorf(key+".command", "%w", err)
		}
	case r.Allow == Execute:
		return l.errorf(key, `say what it allows, as in command: "go test *"`)
	case r.Allow != "":
		return l.errorf(key, `say what it allows, as in path: "docs/**"`)
	}
	return nil
}

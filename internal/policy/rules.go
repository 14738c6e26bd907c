package policy

import (
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/acpbot/acpbot/acpclient"
	"github.com/acpbot/acpbot/internal/config"
	"github.com/acpbot/acpbot/internal/shell"
)

// allowedByRule reports whether allow rules cover every part of a request.
func (p Policy) allowedByRule(request acpclient.Permission) bool {
	switch {
	case p.onlyRuns(request):
		// The host resolves no command's directory, so any other could be a link that leads outside.
		dir := request.Call.Dir
		return (dir == "" || dir == "." || dir == p.Dir) &&
			covered(p.Rules, config.Execute, shell.Plain(request.Call.Command), allowsCommand)
	case p.onlyEdits(request):
		return covered(p.Rules, config.Edit, request.Resolved, allowsPath)
	case p.onlyReads(request):
		return covered(p.Rules, config.Read, request.Resolved, allowsPath)
	}
	return false
}

// covered reports whether there are parts, and each has a rule that allows the action on it.
func covered[T any](rules []config.Rule, action config.Action, parts []T, allows func(config.Rule, T) bool) bool {
	for _, part := range parts {
		if !slices.ContainsFunc(rules, func(r config.Rule) bool { return r.Allow == action && allows(r, part) }) {
			return false
		}
	}
	return len(parts) > 0
}

func allowsCommand(rule config.Rule, command shell.Command) bool {
	pattern, err := shell.ParsePattern(rule.Command)
	return err == nil && pattern.Matches(command)
}

func allowsPath(rule config.Rule, path acpclient.ResolvedPath) bool {
	return !protected(path.Path) && doublestar.MatchUnvalidated(rule.Path, path.Path)
}

// denyRules returns Deny if a deny rule catches a request, Ask if one might, and else Allow.
func (p Policy) denyRules(request acpclient.Permission) Verdict {
	verdict := Allow
	for _, rule := range p.Rules {
		surely, maybe := p.catches(rule, request)
		if surely {
			return Deny
		}
		if maybe {
			verdict = Ask
		}
	}
	return verdict
}

// catches goes by what a request carries as well as by its label.
func (p Policy) catches(rule config.Rule, request acpclient.Permission) (surely, maybe bool) {
	call := request.Call
	switch {
	case rule.Deny == config.Execute && (call.Command != "" || call.Kind == acpclient.ToolExecute):
		return catchesCommand(rule.Command, call.Command)
	case rule.Deny == config.Edit && changesFiles(call),
		rule.Deny == config.Read && (looksLikeRead(call) || rule.Path != "" && len(call.Paths) > 0):
		return catchesPath(rule.Path, p.names(request))
	}
	return rule.Deny == config.Fetch && call.Kind == acpclient.ToolFetch, false
}

func catchesCommand(text, line string) (surely, maybe bool) {
	pattern, err := shell.ParsePattern(text)
	if err != nil { // the rule names no command, and so means all
		return true, true
	}
	reach := shell.ReachOf(line)
	maybe = reach.Hidden || line == ""
	for _, command := range reach.Commands {
		caught, suspect := pattern.Catches(command)
		surely, maybe = surely || caught, maybe || suspect
	}
	return surely, maybe
}

// catchesPath ignores case, as some file systems do, and takes a directory for all that is in it.
func catchesPath(pattern string, names []string) (surely, maybe bool) {
	pattern = strings.ToLower(pattern)
	surely, maybe = pattern == "", len(names) == 0
	for _, name := range names {
		name = strings.ToLower(strings.TrimPrefix(name, "/"))
		surely = surely || doublestar.MatchUnvalidated(pattern, name) || doublestar.MatchUnvalidated(pattern+"/**", name)
		maybe = maybe || name == "." || strings.HasPrefix(pattern, name+"/")
	}
	return surely, maybe
}

// Package policy says which permission requests need a person, and which person.
package policy

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/acpbot/acpbot/acpclient"
	"github.com/acpbot/acpbot/internal/config"
)

// A Verdict is what policy makes of a request.
type Verdict int

// The verdicts.
const (
	Ask Verdict = iota
	Allow
	Deny
)

// A Policy governs one session's requests.
type Policy struct {
	Mode config.PermissionMode
	// Exclude holds the patterns of sensitive files.
	Exclude []string
	Rules   []config.Rule
	Grants  []Grant
	// Dir is the session's directory.
	Dir string
}

// Judge returns the verdict on a request.
func (p Policy) Judge(request acpclient.Permission) Verdict {
	if verdict := p.ceiling(request); verdict != Allow {
		return verdict
	}
	if p.Mode == config.ApproveAll || p.Mode == config.ApproveReads && p.onlyReads(request) ||
		p.granted(request) || p.allowedByRule(request) {
		return Allow
	}
	return Ask
}

// ceiling returns the best verdict that any mode, grant or allow rule can earn a request.
func (p Policy) ceiling(request acpclient.Permission) Verdict {
	if p.Mode == config.DenyAll {
		return Deny
	}
	verdict := p.denyRules(request)
	if verdict == Allow && changesFiles(request.Call) && slices.ContainsFunc(p.names(request), protected) {
		return Ask
	}
	return verdict
}

// onlyReads does not take the harness's label for it: the request must also name
// harmless files, and carry nothing that a read would not.
func (p Policy) onlyReads(request acpclient.Permission) bool {
	return looksLikeRead(request.Call) && len(request.Resolved) > 0 && p.harmlessPaths(request)
}

func looksLikeRead(call acpclient.ToolCall) bool {
	return (call.Kind == acpclient.ToolRead || call.Kind == acpclient.ToolSearch) && call.Command == "" && len(call.Diffs) == 0
}

// changesFiles reports whether a call says that it edits, or may do so to the files it names.
func changesFiles(call acpclient.ToolCall) bool {
	switch call.Kind {
	case acpclient.ToolEdit, acpclient.ToolDelete, acpclient.ToolMove:
		return true
	default:
		return len(call.Diffs) > 0 || len(call.Paths) > 0 && call.Command == "" && !looksLikeRead(call)
	}
}

// harmlessPaths reports whether every path of a request stays inside and is not sensitive.
func (p Policy) harmlessPaths(request acpclient.Permission) bool {
	return len(request.Resolved) == len(request.Call.Paths) &&
		!slices.ContainsFunc(request.Call.Paths, p.sensitiveName) &&
		!slices.ContainsFunc(request.Resolved, func(path acpclient.ResolvedPath) bool {
			return !path.Inside || p.Sensitive(path.Path)
		})
}

// Sensitive reports whether a slash-separated path matches an excluded pattern.
// Case is ignored, as some file systems do.
func (p Policy) Sensitive(path string) bool {
	path = strings.ToLower(strings.TrimPrefix(path, "/"))
	return slices.ContainsFunc(p.Exclude, func(pattern string) bool {
		return doublestar.MatchUnvalidated(strings.ToLower(pattern), path)
	})
}

// sensitiveName reports whether a path looks sensitive as the harness named it, wherever it leads.
// Of an absolute path only the end counts, since the rest may lie above the session's directory.
func (p Policy) sensitiveName(named string) bool {
	if filepath.IsAbs(named) {
		named = filepath.Base(named)
	}
	return p.Sensitive(filepath.ToSlash(named))
}
